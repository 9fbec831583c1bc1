"""Tensors of integers with the real numbers that they mean, and the arithmetic that takes one meaning to another."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from tfx_opt.dialects.hlo.rules.building import (
    broadcast,
    constant,
    convert,
    full_like,
    highest,
    hlo,
    rank_of,
    require,
    scalar,
    shape_of,
    sizes_of,
)
from tfx_opt.dialects.quant.types import UniformType, full_range
from tfx_opt.ir import DYNAMIC, F32, F64, I32, Type, Value

_SAME_SCALE = 1e-6
"""Scales this near are one: they differ by having been rounded to `f32`."""


class Stored(NamedTuple):
    """Means `(value - zero_point) * scale`. With an `axis`, each index along it has its own pair of those."""

    value: Value
    scales: Sequence[float]
    zero_points: Sequence[int]
    axis: int | None

    @staticmethod
    def of(value: Value, type: UniformType) -> Stored:
        return Stored(value, type.scales, type.zero_points, type.axis)

    def steps(self, element: Type) -> Value:
        """How far each element is from its zero point."""
        return along("subtract", convert(self.value, element), self.zero_points, self.axis)

    def ratios_to(self, type: UniformType) -> tuple[list[float], int | None] | None:
        """The scales in units of the type's, with their axis. None if the two vary along different axes."""
        if None not in (self.axis, type.axis) and (self.axis, len(self.scales)) != (type.axis, len(type.scales)):
            return None
        count = max(len(self.scales), len(type.scales))
        own, other = [list(scales) * (count // len(scales)) for scales in (self.scales, type.scales)]
        return [a / b for a, b in zip(own, other)], type.axis if self.axis is None else self.axis

    def has_steps_of(self, type: UniformType) -> bool:
        """Whether it has the type's scales, and `i32` can count the steps of both."""
        if max(highest(self.value.type.element), highest(type.storage)) > highest(I32):
            return False
        found = self.ratios_to(type)
        return found is not None and all(math.isclose(ratio, 1, rel_tol=_SAME_SCALE) for ratio in found[0])


def along(name: str, x: Value, numbers: Sequence[float], axis: int | None) -> Value:
    """Add, subtract, multiply or divide by one number, or by one for each index along `axis`."""
    if set(numbers) == {0 if name in ("add", "subtract") else 1}:
        return x
    if axis is None or len(set(numbers)) == 1:
        return hlo[name](x, full_like(x, numbers[0]))
    fits = axis < rank_of(x) and shape_of(x)[axis] in (DYNAMIC, len(numbers))
    require(fits, f"'{x.type}' does not have {len(numbers)} elements along axis {axis}")
    return hlo[name](x, broadcast(constant(numbers, x.type.element), sizes_of(x), [axis]))


def dequantize(x: Stored, element: Type) -> Value:
    return convert(along("multiply", x.steps(_working_float(element)), x.scales, x.axis), element)


def quantize(x: Value, type: UniformType) -> Value:
    return _rounded(along("divide", convert(x, _working_float(type.expressed)), type.scales, type.axis), type)


def requantize(x: Stored, type: UniformType) -> Value:
    if x.has_steps_of(type):
        return from_steps(x.steps(I32), type)
    element = _working_float(type.expressed)
    if (ratios := x.ratios_to(type)) is None:
        return quantize(dequantize(x, element), type)
    return _rounded(along("multiply", x.steps(element), *ratios), type)


def from_steps(steps: Value, type: UniformType) -> Value:
    """What the type stores for values that lie so many whole steps from its zero point."""
    shifted = along("add", steps, type.zero_points, type.axis)
    return convert(shifted if type.limits == full_range(I32) else _clamped(shifted, type), type.storage)


def _rounded(steps: Value, type: UniformType) -> Value:
    shifted = along("add", steps, type.zero_points, type.axis)
    return convert(hlo.round_nearest_even(_clamped(shifted, type)), type.storage)


def _clamped(x: Value, type: UniformType) -> Value:
    least, greatest = [scalar(limit, x.type.element) for limit in type.limits]
    return hlo.clamp(least, x, greatest)


def _working_float(expressed: Type) -> Type:
    """Narrower floats could not tell the stored values apart."""
    return F64 if expressed is F64 else F32
