from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops import tf_saved_model as sm
from tfx_opt.dialects.tf.ops.entry_function import entry_names, set_entry_names
from tfx_opt.dialects.tf.transforms.ports import input_keys, output_keys
from tfx_opt.ir import erase_all
from tfx_opt.ir.symbols import set_visibility
from tfx_opt.pipeline import module_pass
from tfx_opt.support.naming import UniqueNames


@module_pass("tfl-name-entries")
def name_entries(module: Module, *, signatures: bool = True) -> None:
    """Make each signature an entry of a TFLite model, whose tensors bear its keys unless they have names already.

    `serving_default` comes first, since an interpreter that is told no signature runs the first. Initializers, which
    `tfl-insert-call-once-op` must have attached, become private. Without `signatures`, only the tensors' names stay.
    """
    entries = sm.signatures(module)
    for initializer in sm.initializers(module):
        if initializer.type.inputs:
            raise initializer.plain_error("an initializer that takes arguments cannot become private").hint(
                "TFLite calls it with none, so its bound variables must be lowered first"
            )
        initializer.remove_attr(sm.EXPORTED_NAMES)
        initializer.remove_attr(sm.INITIALIZER_TYPE)
        set_visibility(initializer, "private")
    erase_all([op for op in module.body.ops if op.name == sm.SESSION_INITIALIZER])
    names = UniqueNames()
    for function in entries:
        _name_tensors(function, names)
        if "serving_default" in sm.exported_names(function) and function is not entries[0]:
            function.move_before(entries[0])
    if not signatures:
        module.remove_attr(sm.SEMANTICS)
        for function in entries:
            _drop_keys(function)


def _name_tensors(function: Func, names: UniqueNames) -> None:
    for side, keys in (("inputs", input_keys(function)), ("outputs", output_keys(function))):
        if len(entry_names(function, side)) != len(keys) or not keys:
            set_entry_names(function, **{side: [names.claim(key.replace(",", "_"), "_") for key in keys]})


def _drop_keys(function: Func) -> None:
    function.remove_attr(sm.EXPORTED_NAMES)
    arguments, results = function.argument_attrs(), function.result_attrs()
    for attributes in (*arguments, *results):
        attributes.pop(sm.INDEX_PATH, None)
    function.set_argument_attrs(arguments)
    function.set_result_attrs(results)
