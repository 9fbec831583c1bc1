"""Stores as int8 the weights of the ops that go on computing in floats."""

from __future__ import annotations

from tfx_opt.dialects.quant.marks import is_kept_float
from tfx_opt.dialects.quant.record import record_quantized
from tfx_opt.dialects.tf.transforms.quantization.preparing import type_constant
from tfx_opt.dialects.tf.transforms.quantization.target import TENSORFLOW
from tfx_opt.ir import Operation

_WEIGHTS = {
    "tf.Conv2D": -1, "tf.Conv3D": -1, "tf.DepthwiseConv2dNative": -2, "tf.Conv2DBackpropInput": -2,
    "tf.Conv3DBackpropInputV2": -2, "tf.MatMul": -1, "tf.BatchMatMulV2": -1, "tf.BatchMatMulV3": -1, "tf.Einsum": -1,
}  # fmt: skip
"""The axis of the channels of each op's second operand."""
_TAKE_EITHER_SIDE = "tf.MatMul", "tf.BatchMatMulV2", "tf.BatchMatMulV3", "tf.Einsum"


def type_other_weights(function: Operation, min_elements: int, *, per_channel: bool) -> None:
    for op in function.walk():
        if op.name not in _WEIGHTS or is_kept_float(op):
            continue
        for index, weights in list(enumerate(op.operands[:2]))[op.name not in _TAKE_EITHER_SIDE :]:
            if (weights.type.size or 0) >= max(min_elements, 1):
                type_constant(op, index, _axis(op, index) if per_channel else None, TENSORFLOW)
            if TENSORFLOW.source_of(op.operands[index]):
                record_quantized(op)


def _axis(op: Operation, index: int) -> int | None:
    """Any axis would be right, as the weights are dequantized whole. That of the result's channels is most exact."""
    rank = op.operands[index].type.rank or 0
    is_transposed = any(map(op.get_flag, ("transpose_b", "adj_y") if index else ("transpose_a", "adj_x")))
    axis = -2 if is_transposed == bool(index) else _WEIGHTS[op.name]
    return rank + axis if rank >= 2 else None
