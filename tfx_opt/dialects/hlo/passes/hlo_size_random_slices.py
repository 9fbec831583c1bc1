from __future__ import annotations

import math

from tfx_opt.analysis.constants import constant_ints, constant_tensor
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.rules.lowering.steps import shaped
from tfx_opt.ir import DYNAMIC, F32, F64, I32, I64, Operation, Value
from tfx_opt.pipeline import function_pass

_FRACTIONS = ("tf.RandomUniform", "tf.StatelessRandomUniform", "tf.StatelessRandomUniformV2")
_INTEGERS = ("tf.RandomUniformInt", "tf.StatelessRandomUniformInt", "tf.StatelessRandomUniformIntV2")


@function_pass("hlo-size-random-slices")
def size_random_slices(function: Func) -> None:
    """Give a fixed size to `x[start : start + size]`, if `start` is drawn so that the slice never passes an end.

    A random crop is such a slice. Shape inference cannot size it, as a `tf.StridedSlice` stops at the end of an axis.
    """
    for op in function.walk("tf.StridedSlice"):
        x, begin, end, strides = op.operands
        whole, shape = x.type.shape, op.result.type.shape
        starts, stops = begin.defined_by("tf.Pack"), end.defined_by("tf.Pack")
        changes_rank = any(op.get_int(f"{mask}_mask") for mask in ("ellipsis", "new_axis", "shrink_axis"))
        if not (whole and shape and starts and stops) or changes_rank or len(whole) != len(shape):
            continue
        sizes, masked = list(shape), (op.get_int("begin_mask") or 0) | (op.get_int("end_mask") or 0)
        bounds = zip(starts.operands, stops.operands, constant_ints(strides) or (), whole)
        for axis, (start, stop, step, length) in enumerate(bounds):
            if sizes[axis] == DYNAMIC and length != DYNAMIC and step == 1 and not masked >> axis & 1:
                sizes[axis] = _size(start, stop, length)
        if tuple(sizes) != shape:
            op.result.set_type(shaped(sizes, x))


def _size(start: Value, stop: Value, length: int) -> int:
    for first, size in _either_way(stop.defined_by("tf.AddV2", "tf.Add")):
        if first is start and (sizes := constant_ints(size)) and sizes[0] >= 0:
            limit = _limit(start)
            if limit is not None and limit - 1 + sizes[0] <= min(length, 2**31 - 1):
                return sizes[0]
    return DYNAMIC


def _limit(start: Value) -> int | None:
    """A number that it is always below, if it is also never negative."""
    if draw := start.defined_by(*_INTEGERS):
        low, high = map(constant_ints, draw.operands[-2:])
        return high[0] if low and high and 0 <= low[0] < high[0] else None
    cast = start.defined_by("tf.Cast")
    if cast and start.type.element in (I32, I64) and cast.operands[0].type.element in (F32, F64):
        for fraction, factor in _either_way(cast.operands[0].defined_by("tf.Mul")):
            if fraction.defined_by(*_FRACTIONS) and (constant := constant_tensor(factor)):
                from tfx_opt.numerics.constants import to_array

                # A fraction is a whole step below 1, so the product does not round up to the scale.
                scale = to_array(constant).item()
                return math.ceil(scale) if 1 <= scale < math.inf else None
    return None


def _either_way(op: Operation | None) -> list[tuple[Value, Value]]:
    return [(op.operands[0], op.operands[1]), (op.operands[1], op.operands[0])] if op else []
