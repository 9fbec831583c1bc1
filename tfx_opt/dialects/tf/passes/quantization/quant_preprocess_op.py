from __future__ import annotations

from typing import Literal

from tfx_opt.analysis.constants import constant_of
from tfx_opt.dialects.arith import ARITH
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.constants import build_constant
from tfx_opt.dialects.tf.transforms.quantization.lifted_calls import call_a_copy, quantizable_calls
from tfx_opt.dialects.tf.transforms.quantization.spots import OpSet
from tfx_opt.ir import Builder, DenseElementsAttr, Operation, SymbolTable, TensorType
from tfx_opt.ir.hazards import take_hazard
from tfx_opt.pipeline import module_pass


@module_pass("quant-preprocess-op")
def preprocess(
    module: Module,
    *,
    target_opset: OpSet = "UNIFORM_QUANTIZED",
    quantization_method: Literal["ptq", "drq", "weight_only"] = "ptq",
    enable_per_channel_quantization: bool = False,
) -> None:
    """Reshape the filter of each lifted depthwise convolution from `[H, W, C, M]` to `[H, W, 1, C * M]`.

    Its channels then lie along one axis, as `UNIFORM_QUANTIZED` needs, and `XLA` for weights alone by channel. The
    call gets a copy of its function that takes this shape. Every `tf.Const` becomes an `arith.constant`.
    """
    by_channel = target_opset == "XLA" and quantization_method == "weight_only" and enable_per_channel_quantization
    if by_channel or target_opset == "UNIFORM_QUANTIZED":
        table = SymbolTable(module)
        for call, name in quantizable_calls(module):
            if "depthwise_conv2d" in name and isinstance(callee := table.get(name), Func):
                _merge_channels(call, callee, table)
    for op in module.walk("tf.Const"):
        value = op.attributes["value"]
        if constant := ARITH.constant_op(value, op.result.type):
            op.replace_with(Builder.before(op)(constant, like=op, value=value))


def _merge_channels(call: Operation, callee: Func, table: SymbolTable) -> None:
    old = call.operands[1] if len(call.operands) > 1 and not callee.is_declaration else None
    filter = constant_of(old) if old else None
    if old is None or old.op is None or not isinstance(filter, DenseElementsAttr) or filter.type.rank != 4:
        return
    height, width, channels, multiplier = shape = filter.type.shape or ()
    if channels == 1:
        return
    type = TensorType((height, width, 1, channels * multiplier), filter.type.element)
    call.set_operand(1, build_constant(Builder.before(old.op), DenseElementsAttr(type, filter.data)))
    if not old.is_used:
        old.op.erase()

    copy = call_a_copy(call, callee, table)
    argument = copy.arguments[1]
    argument.set_type(type)
    copy.update_type()
    if not take_hazard(call, "this depthwise convolution cannot run on its reshaped filter until it is quantized"):
        build = Builder(copy.body, copy.body.first, call.location)
        restored = build("tf.Reshape", argument, build_constant(build, shape), type=filter.type)
        argument.replace_uses(restored, where=lambda user: user is not restored.op)
