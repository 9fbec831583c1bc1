from __future__ import annotations

from tfx_opt.analysis.nodes import is_optional_feed, is_placeholder, name_of
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.entry_function import FEED_DEFAULTS
from tfx_opt.dialects.tf.ops.tf_saved_model import EXPORTED_NAMES, exported_names, signatures
from tfx_opt.dialects.tf.transforms.ports import (
    DEFAULT_SIGNATURE,
    KERAS_COPY,
    add_input,
    has_keras_copy,
    input_keys,
    require_signatures,
    unknown_name,
)
from tfx_opt.ir import DictAttr, erase_all
from tfx_opt.pipeline import module_pass


@module_pass("tf-select-signatures")
def select_signatures(
    module: Module, *, names: tuple[str, ...] = (), single: bool = False, keras_copy: bool = True
) -> None:
    """Keep the signatures in `names`, or all, and make any Placeholder in them an input.

    With `single`, just one stays: the one named, the only one, or `serving_default`. Without `keras-copy`, a
    `serve` that has the inputs and outputs of `serving_default`, as Keras exports it, goes unless it is named.
    """
    functions = require_signatures(module, one_block=False)
    known = [name for function in functions for name in exported_names(function)]
    if not (keras_copy or names) and has_keras_copy(functions):
        known.remove(KERAS_COPY)
    chosen = _choose(module, known, list(dict.fromkeys(names)), single)
    for function in functions:
        if kept := [name for name in exported_names(function) if name in chosen]:
            function.set_attr(EXPORTED_NAMES, kept)
            _feed_placeholders(function)
        else:
            function.erase()
    if defaults := module.get_attr(FEED_DEFAULTS, DictAttr):
        staying = {function.symbol for function in signatures(module)}
        module.set_attr(FEED_DEFAULTS, {name: own for name, own in defaults.entries if name in staying})


def _choose(module: Module, known: list[str], names: list[str], single: bool) -> list[str]:
    for name in names:
        if name not in known:
            raise unknown_name(module, "signature", name, known)
    chosen = names or ([DEFAULT_SIGNATURE] if single and DEFAULT_SIGNATURE in known else known)
    if single and len(chosen) > 1:
        error = module.plain_error(f"this target holds one signature, not {len(chosen)}: {', '.join(chosen)}")
        raise error.hint("choose one with --signature, or write a SavedModel with -o FOLDER/")
    return chosen


def _feed_placeholders(function: Func) -> None:
    placeholders = [op for op in function.walk() if is_placeholder(op) and not is_optional_feed(op)]
    for op in placeholders:
        add_input(function, name_of(op) or f"input_{len(input_keys(function))}", op.result)
    erase_all(placeholders)
