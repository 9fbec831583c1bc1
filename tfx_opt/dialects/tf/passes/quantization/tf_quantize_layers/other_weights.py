"""Stores as int8 the weights of the ops that go on computing in floats."""

from __future__ import annotations

from tfx_opt.dialects.quant.constants import real_constant
from tfx_opt.dialects.quant.marks import is_kept_float
from tfx_opt.dialects.quant.parameters import type_for_constant
from tfx_opt.dialects.quant.record import record_quantized
from tfx_opt.dialects.quant.target import build_after, uniform_type_of
from tfx_opt.dialects.tf.transforms.quantization.preparing import type_constant
from tfx_opt.dialects.tf.transforms.quantization.target import TENSORFLOW
from tfx_opt.dialects.tf.transforms.quantization.weight_uses import layers_using
from tfx_opt.ir import Operation, SymbolTables, Value

_WEIGHTS = {
    "tf.Conv2D": -1, "tf.Conv3D": -1, "tf.DepthwiseConv2dNative": -2, "tf.Conv2DBackpropInput": -2,
    "tf.Conv3DBackpropInputV2": -2, "tf.MatMul": -1, "tf.BatchMatMulV2": -1, "tf.BatchMatMulV3": -1, "tf.Einsum": -1,
}  # fmt: skip
"""The axis of the channels of each op's second operand."""
_TAKE_EITHER_SIDE = "tf.MatMul", "tf.BatchMatMulV2", "tf.BatchMatMulV3", "tf.Einsum"


def type_shared_weights(module: Operation, min_elements: int, *, per_channel: bool) -> set[Operation]:
    """Weights that are passed on, as into a loop, are dequantized once for all their users. Return those."""
    symbols, served = SymbolTables(), set[Operation]()
    for constant in module.walk("tf.Const"):
        weights, values = constant.result, real_constant(constant.result)
        layers = [] if values is None or values.size < min_elements else layers_using(weights, symbols)
        if values is None or all(weights in layer.operands for layer in layers) or any(map(is_kept_float, layers)):
            continue
        if type := type_for_constant(values, axis=values.ndim - 1 if per_channel and values.ndim > 1 else None):
            TENSORFLOW.annotate(build_after(weights), weights, type, volatile=False)
            served.update(layers)
            for layer in layers:
                record_quantized(layer)
    return served


def type_other_weights(function: Operation, min_elements: int, *, per_channel: bool) -> None:
    for op in function.walk():
        if op.name not in _WEIGHTS or is_kept_float(op):
            continue
        for index, weights in list(enumerate(op.operands[:2]))[op.name not in _TAKE_EITHER_SIDE :]:
            if (weights.type.size or 0) >= max(min_elements, 1):
                has_axis = per_channel and not _is_stored_with_one_scale(weights)
                type_constant(op, index, _axis(op, index) if has_axis else None, TENSORFLOW)
            if TENSORFLOW.source_of(op.operands[index]):
                record_quantized(op)


def _is_stored_with_one_scale(weights: Value) -> bool:
    """As a table is. Then the two can share their int8."""
    types = [uniform_type_of(user.result) for user in weights.users if user.name == TENSORFLOW.quantize]
    return any(type and type.axis is None for type in types)


def _axis(op: Operation, index: int) -> int | None:
    """Any axis would be right, as the weights are dequantized whole. That of the result's channels is most exact."""
    rank = op.operands[index].type.rank or 0
    is_transposed = any(map(op.get_flag, ("transpose_b", "adj_y") if index else ("transpose_a", "adj_x")))
    axis = -2 if is_transposed == bool(index) else _WEIGHTS[op.name]
    return rank + axis if rank >= 2 else None
