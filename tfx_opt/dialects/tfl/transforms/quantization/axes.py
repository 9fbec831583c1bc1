"""Follows the axis along which a type has its scales through a transpose or a reshape."""

from __future__ import annotations

import math

from tfx_opt.analysis.constants import constant_ints
from tfx_opt.dialects.quant.target import build_after
from tfx_opt.dialects.quant.types import UniformType
from tfx_opt.dialects.tfl.transforms.quantization.target import LITE
from tfx_opt.ir import Operation


def moved_axis(op: Operation, axis: int) -> int | None:
    """Where an axis of the operand is in the result. None if it is split or merged, or for another op."""
    source, result = op.operands[0].type, op.results[0].type
    if op.name == "tfl.transpose":
        order = [each % len(order) for each in order] if (order := constant_ints(op.operands[1])) else []
        return order.index(axis) if axis in order else None
    if op.name != "tfl.reshape" or not (source.has_static_shape and result.has_static_shape):
        return None
    old, new = source.shape or (), result.shape or ()
    if axis >= len(old):
        return None
    outer = math.prod(old[:axis])
    return next((at for at, size in enumerate(new) if size == old[axis] and math.prod(new[:at]) == outer), None)


def carry_axis(op: Operation) -> None:
    """If the op rearranges a value with scales along an axis, give its result the same scales."""
    if op.name not in ("tfl.transpose", "tfl.reshape") or LITE.sink_of(op.result):
        return
    type = LITE.stated_type(op.operands[0])
    if type and type.axis is not None and (axis := moved_axis(op, type.axis)) is not None:
        moved = UniformType(type.storage, type.expressed, type.scales, type.zero_points, axis, type.limits)
        LITE.annotate(build_after(op.result), op.result, moved, volatile=False)
