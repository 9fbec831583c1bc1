"""The inputs and outputs of signatures, by their keys."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from itertools import chain

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.analysis.signature_keys import argument_keys, result_keys
from tfx_opt.dialects.tf.ops.entry_function import FEED_DEFAULTS, entry_names, set_entry_names
from tfx_opt.dialects.tf.ops.tf_saved_model import INDEX_PATH, exported_names, signatures
from tfx_opt.ir import DiagnosticError, DictAttr, Operation, Value
from tfx_opt.ir.attributes import to_attribute
from tfx_opt.support.naming import UniqueNames

_MOST_LISTED = 12

DEFAULT_SIGNATURE = "serving_default"
KERAS_COPY = "serve"


def input_keys(function: Func) -> list[str]:
    """Of the first arguments. The others are bound to variables and assets."""
    return [key for key in argument_keys(function) if key is not None]


def output_keys(function: Func) -> list[str]:
    return [key or "" for key in result_keys(function)]


def inputs_of(function: Func) -> dict[str, Value]:
    return dict(zip(input_keys(function), function.arguments))


def signature_name(function: Func) -> str:
    return exported_names(function)[0]


def require_signatures(module: Operation, *, one_block: bool = True) -> list[Func]:
    if not (found := signatures(module)):
        raise module.plain_error("the module has no signature").hint("tf-saved-model-declare-signatures makes some")
    for function in found:
        if one_block and len(function.regions[0].blocks) != 1:
            raise function.plain_error(f"the signature '{signature_name(function)}' must be a single block")
    return found


def assignments(module: Operation, items: Iterable[str], example: str) -> dict[str, str]:
    """Options of the form `KEY=TEXT`."""
    found: dict[str, str] = {}
    for item in items:
        key, equals, text = item.partition("=")
        if not equals:
            raise module.plain_error(f"expected a key, '=' and a value, as in {example}, but found '{item}'")
        if found.setdefault(key, text) != text:
            raise module.plain_error(f"'{key}' is given twice: as {found[key]} and as {text}")
    return found


def unknown_name(module: Operation, kind: str, name: str, known: Collection[str]) -> DiagnosticError:
    """The error lists all the names if they are few, and else the nearest."""
    from difflib import get_close_matches

    names = list(dict.fromkeys(known))
    if len(names) > _MOST_LISTED:
        advice = f"did you mean {_listed(get_close_matches(name, names, n=3, cutoff=0))}?"
    else:
        advice = f"there is only {_listed(names)}" if names else "there is none"
    return module.plain_error(f"no {kind} is named '{name}'; {advice}")


def _listed(names: list[str]) -> str:
    *most, last = [f"'{name}'" for name in names]
    return f"{', '.join(most)} or {last}" if most else last


def add_input(function: Func, key: str, value: Value) -> None:
    """A new argument takes the place of `value`."""
    keys, attributes, arguments = input_keys(function), function.argument_attrs(), list(function.arguments)
    if key in keys:
        raise function.plain_error(f"the signature '{signature_name(function)}' already has an input '{key}'")
    feeds = feeds_of(function)
    taken = UniqueNames([name.partition(":")[0] for name in chain(feeds, entry_names(function, "outputs"))])
    argument = function.body.add_argument(value.type, (value.op or function).location)
    value.replace_uses(argument)
    arguments.insert(len(keys), argument)
    attributes.insert(len(keys), {INDEX_PATH: to_attribute([key])})
    function.body.set_arguments(arguments)
    function.update_type()
    function.set_argument_attrs(attributes)
    set_entry_names(function, inputs=[*feeds, taken.claim(node_name_for(key), "_")])


def remove_inputs(function: Func, indices: Collection[int]) -> None:
    """They must have no uses."""
    feeds = feeds_of(function)
    rename_defaults(function, {feed: feed for index, feed in enumerate(feeds) if index not in indices})
    set_entry_names(function, inputs=[feed for index, feed in enumerate(feeds) if index not in indices])
    function.erase_arguments(indices)


def feeds_of(function: Func) -> list[str]:
    """The tensor of the graph that each input stands for."""
    keys, feeds = input_keys(function), entry_names(function, "inputs")
    return feeds[: len(keys)] if len(feeds) >= len(keys) else list(map(node_name_for, keys))


def rename_defaults(function: Func, feeds: Mapping[str, str]) -> None:
    """Let the defaults of optional inputs follow their feeds' names. Those of feeds that are not listed go."""
    module = function.parent
    defaults = module.get_attr(FEED_DEFAULTS, DictAttr) if module else None
    own = defaults.get(function.symbol) if defaults else None
    if module and defaults and isinstance(own, DictAttr):
        nodes = {old.removesuffix(":0"): new.removesuffix(":0") for old, new in feeds.items()}
        kept = {nodes[name]: value for name, value in own.entries if name in nodes}
        module.set_attr(FEED_DEFAULTS, {**defaults.to_dict(), function.symbol: kept})


def node_name_for(key: str) -> str:
    """The nearest name that TensorFlow accepts for a node."""
    name = "".join([each if each.isascii() and (each.isalnum() or each in "._/-") else "_" for each in key])
    return name if name[:1].isalnum() or name.startswith(".") else f"x{name}"


def has_keras_copy(functions: list[Func]) -> bool:
    """Whether `serve` has the inputs and outputs of `serving_default`, as Keras exports it."""
    ports = {
        name: (input_keys(each), output_keys(each), each.type) for each in functions for name in exported_names(each)
    }
    return KERAS_COPY in ports and ports[KERAS_COPY] == ports.get(DEFAULT_SIGNATURE)
