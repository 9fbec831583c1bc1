from __future__ import annotations

from tfx_opt.analysis.calls import CallGraph
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func, functions_in
from tfx_opt.dialects.tf.transforms.quantization.dequantizing import has_one_scale
from tfx_opt.dialects.tf.transforms.reshaping import only_user
from tfx_opt.ir import Operation, TensorType
from tfx_opt.ir.spec import TERMINATOR
from tfx_opt.pipeline import module_pass

_MOVERS = ("tf.XlaGather", "tf.XlaSharding", "tf.Gather", "tf.GatherV2")
_PRODUCTS = ("tf.XlaDotV2", "tf.XlaConvV2")


@module_pass("quant-propagate-quantize-type")
def propagate_quantized_type(module: Module) -> None:
    """Dequantize after a gather, a sharding, a `tf.XlaDotV2` or a `tf.XlaConvV2`, which then takes the `i8` weights.

    This follows `quant-quantize-weights`. The weights must have one scale and one user, whose result is not returned.
    """
    graph = CallGraph(module)
    for function in filter(has_one_scale, functions_in(module)):
        calls = graph.users(function)
        for call in calls:
            if call.name == "tf.PartitionedCall":
                _sink(call, function, owns_function=len(calls) == 1 and not function.is_public)


def _sink(call: Operation, function: Func, *, owns_function: bool) -> None:
    stored = call.operands[0].type.element
    while (user := only_user(call.result)) and not any(TERMINATOR in each.spec.traits for each in user.users):
        if user.name in _MOVERS and user.operands[0] is call.result:
            _swap(call, user)
            user.result.set_type(TensorType(user.result.type.shape, stored))
        elif user.name in _PRODUCTS and owns_function and user.result.type.element is call.result.type.element:
            _swap(call, user)
            function.arguments[0].set_type(TensorType(None, user.result.type.element))
            function.update_type()
            return
        else:
            return


def _swap(call: Operation, user: Operation) -> None:
    call.result.replace_uses(call.operands[0])
    call.move_after(user)
    call.result.set_type(user.result.type)
    user.result.replace_uses(call.result)
    call.set_operand(0, user.result)
