from __future__ import annotations

from tfx_opt.analysis.calls import CallGraph
from tfx_opt.analysis.nodes import is_optional_feed, is_placeholder, name_of
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.analysis.node_names import argument_names, signature_names
from tfx_opt.dialects.tf.ops.entry_function import FEED_DEFAULTS, set_entry_names
from tfx_opt.dialects.tf.ops.tf_saved_model import EXPORTED_NAMES, INDEX_PATH, SEMANTICS, exported_names, signatures
from tfx_opt.dialects.tf.transforms.ports import add_input, node_name_for, unknown_name
from tfx_opt.ir import UNIT, DictAttr, SymbolTable, erase_all
from tfx_opt.pipeline import module_pass
from tfx_opt.support.naming import UniqueNames

_DEFAULT = "serving_default"


@module_pass("tf-select-signatures")
def select_signatures(module: Module, *, names: tuple[str, ...] = (), single: bool = False) -> None:
    """Give any module signatures with keys, as a SavedModel has, and keep those in `names`.

    In a module that has none, each public function that nothing calls becomes one, and its Placeholders become
    inputs. The keys are the names of its feeds and fetches, or else `in0` and `out0` and so on. `@main`, or the only
    such function, is `serving_default`.

    By default all signatures stay. With `single`, one does: the one named, the only one, or `serving_default`.
    """
    if SEMANTICS not in module.attributes:
        _export_functions(module)
    symbols = UniqueNames(SymbolTable(module).symbols)
    for function in signatures(module):
        if function.symbol == "main":  # An export takes a function of this name for the whole graph.
            function.set_attr("sym_name", symbols.claim(_DEFAULT, "_"))
    known = {name: function for function in signatures(module) for name in exported_names(function)}
    if not known:
        raise module.plain_error("there is nothing to convert: the module has no public function")
    if "main" in known and _DEFAULT not in known and "main" not in names:
        known = {_DEFAULT if name == "main" else name: function for name, function in known.items()}
    chosen = _choose(module, list(known), list(dict.fromkeys(names)), single)
    for function in dict.fromkeys(known.values()):
        if kept := [name for name in chosen if known[name] is function]:
            function.set_attr(EXPORTED_NAMES, kept)
        else:
            function.erase()
    if defaults := module.get_attr(FEED_DEFAULTS, DictAttr):
        staying = {function.symbol for function in signatures(module)}
        module.set_attr(FEED_DEFAULTS, {name: own for name, own in defaults.entries if name in staying})


def _choose(module: Module, known: list[str], names: list[str], single: bool) -> list[str]:
    for name in names:
        if name not in known:
            raise unknown_name(module, "signature", name, known)
    chosen = names or ([_DEFAULT] if single and _DEFAULT in known else known)
    if single and len(chosen) > 1:
        error = module.plain_error(f"this target holds one signature, not {len(chosen)}: {', '.join(chosen)}")
        raise error.hint("choose one with --signature, or write a SavedModel with -o FOLDER/")
    return chosen


def _export_functions(module: Module) -> None:
    calls = CallGraph(module)
    public = [function for function in calls.functions if function.is_public]
    entries = [function for function in public if not function.is_declaration and not calls.users(function)]
    module.set_attr(SEMANTICS, UNIT)
    for function in public:
        if function in entries:
            function.set_attr(EXPORTED_NAMES, [_DEFAULT if len(entries) == 1 else function.symbol])
            _add_keys(function)
            _feed_placeholders(function)
        else:
            function.set_attr("sym_visibility", "private")


def _add_keys(function: Func) -> None:
    fetches = dict(enumerate(signature_names(function, "outputs")))
    inputs = _keys([name or f"in{index}" for index, name in enumerate(argument_names(function))])
    outputs = _keys([fetches.get(index, f"out{index}") for index in range(len(function.type.results))])
    function.set_argument_attrs([{**own, INDEX_PATH: [key]} for own, key in zip(function.argument_attrs(), inputs)])
    function.set_result_attrs([{**own, INDEX_PATH: [key]} for own, key in zip(function.result_attrs(), outputs)])
    for side, keys in (("inputs", inputs), ("outputs", outputs)):
        if len(signature_names(function, side)) != len(keys):
            set_entry_names(function, **{side: map(node_name_for, keys)})


def _keys(names: list[str]) -> list[str]:
    unique = UniqueNames()
    return [unique.claim(name.removesuffix(":0"), "_") for name in names]


def _feed_placeholders(function: Func) -> None:
    placeholders = [op for op in function.walk() if is_placeholder(op) and not is_optional_feed(op)]
    for op in placeholders:
        add_input(function, name_of(op) or f"in{len(function.arguments)}", op.result)
    erase_all(placeholders)
