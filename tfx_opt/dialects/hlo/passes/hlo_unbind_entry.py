from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.analysis.obstacles import obstacles_to_freezing, refusal
from tfx_opt.dialects.tf.ops import tf_saved_model as sm
from tfx_opt.dialects.tf.ops.entry_function import ENTRY_FUNCTION
from tfx_opt.dialects.tf.transforms.exports import strip_signature
from tfx_opt.dialects.tf.transforms.ports import input_keys, output_keys, require_signatures
from tfx_opt.ir import to_attribute
from tfx_opt.ir.symbols import symbol_name
from tfx_opt.pipeline import module_pass


@module_pass("hlo-unbind-entry")
def unbind_entry(module: Module) -> None:
    """Turn a SavedModel into plain functions, which take the variables that they write from their caller.

    Such an argument is named by `tf.resource_name`, and `tf.entry_function` lists the keys of the inputs and outputs.
    The initializers and the stored values go. Any other state, such as a table, is an error.
    """
    functions = require_signatures(module)
    if obstacles := obstacles_to_freezing(module, may_write=True):
        raise refusal(module, obstacles)
    bound = {argument: symbol_name(symbol) or "" for argument, symbol in sm.bound_inputs(module).items()}
    for function in functions:
        keys = {"inputs": input_keys(function), "outputs": output_keys(function)}
        attributes = function.argument_attrs()
        for argument in function.arguments:
            if argument in bound:
                attributes[argument.index][sm.RESOURCE_NAME] = to_attribute(bound[argument])
        function.set_argument_attrs(attributes)
        function.erase_arguments([each.index for each in function.arguments if each in bound and not each.is_used])
        function.set_attr(ENTRY_FUNCTION, {side: ",".join(map(_without_commas, own)) for side, own in keys.items()})
        strip_signature(function)
    for op in [*sm.initializers(module), *[op for op in module.body.ops if not isinstance(op, Func)]]:
        op.erase()
    for function in functions:
        function.remove_attr(sm.EXPORTED_NAMES)
    module.remove_attr(sm.SEMANTICS)


def _without_commas(key: str) -> str:
    return key.replace(",", "_")
