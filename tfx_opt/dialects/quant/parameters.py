"""Chooses scales and zero points, for a range, for a constant and for a bias, and quantizes constants."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tfx_opt.dialects.quant.types import Limits, UniformType, full_range
from tfx_opt.ir import F32, ElementsAttr, FloatType, IntegerType
from tfx_opt.ir.storage import Quantized
from tfx_opt.numerics.arrays import Array, compact, round_half_away
from tfx_opt.numerics.constants import to_constant
from tfx_opt.numerics.dtypes import dtype_of
from tfx_opt.numerics.fake_quantization import level_of_zero
from tfx_opt.numerics.quantization import quantize

NARROWEST_RANGE = 1e-6
"""A narrower range is widened. Its scale would make biases and multipliers overflow."""

_ELEMENTS_AT_ONCE = 1 << 16


class Scheme(NamedTuple):
    """All that decides a quantized type, but the range."""

    bits: int = 8
    signed: bool = True
    narrow: bool = False
    """The least value of the storage type is not used."""
    symmetric: bool = False
    """The range is widened to reach equally far on both sides of 0."""
    float_scale: bool = False
    """Scales are worked out in float32, as a file holds them. TensorFlow calls this the legacy float scale."""

    @property
    def storage(self) -> IntegerType:
        width = next(width for width in (4, 8, 16, 32) if width >= self.bits)
        return IntegerType(width, "i" if self.signed else "ui")

    @property
    def limits(self) -> Limits:
        least, greatest = full_range(self.storage)
        return least + self.narrow, greatest


WEIGHTS = Scheme(narrow=True, symmetric=True)


def type_for_range(
    low: ArrayLike, high: ArrayLike, scheme: Scheme, axis: int | None = None, expressed: FloatType = F32
) -> UniformType:
    """The type for finite values from `low` to `high`, and 0. With an `axis`, each has a number for each index."""
    lows = np.minimum(np.asarray(low, np.float64).reshape(-1), 0)
    highs = np.maximum(np.asarray(high, np.float64).reshape(-1), 0)
    if scheme.symmetric:
        highs = np.maximum(highs, -lows)
        lows = -highs
    is_tiny = highs - lows <= NARROWEST_RANGE
    lows = np.where(is_tiny, np.minimum(lows, -NARROWEST_RANGE / 2), lows)
    highs = np.where(is_tiny, np.maximum(highs, NARROWEST_RANGE / 2), highs)

    least, greatest = scheme.limits
    if scheme.float_scale:
        # Halved first, since the width of a range may be beyond float32.
        half_widths = highs.astype(np.float32) / 2 - lows.astype(np.float32) / 2
        scales = (half_widths / np.float32((greatest - least) / 2)).astype(np.float64)
        zero_points = (least - lows / scales).astype(np.float32)
    else:
        scales = (highs - lows) / (greatest - least)
        is_nearer_low = abs(least) - lows / scales < abs(greatest) + highs / scales
        zero_points = np.where(is_nearer_low, least - lows / scales, greatest - highs / scales)
    zero_points = np.clip(round_half_away(zero_points), least, greatest)
    return UniformType(
        scheme.storage, expressed, tuple(scales.tolist()), tuple(map(int, zero_points)), axis, scheme.limits
    )


def type_for_fake_quantization(low: Array, high: Array, scheme: Scheme, axis: int | None = None) -> UniformType:
    """The type with just the levels of a fake quantization to `scheme.bits`, which need not fill its storage.

    Such an op moves its float32 range, and does not widen it, to make 0 a level.
    """
    is_tiny = high - low <= NARROWEST_RANGE
    lows = np.where(is_tiny, np.float32(-NARROWEST_RANGE / 2), low).reshape(-1)
    highs = np.where(is_tiny, np.float32(NARROWEST_RANGE / 2), high).reshape(-1)
    first, last = int(scheme.narrow), 2**scheme.bits - 1
    scales = tuple(((highs.astype(np.float64) - lows) / (last - first)).tolist())
    offset = 2 ** (scheme.bits - 1) if scheme.signed else 0
    zero_points = tuple(int(level) - offset for level in level_of_zero(lows, highs, first, last))
    return UniformType(scheme.storage, F32, scales, zero_points, axis, (first - offset, last - offset))


def type_for_constant(
    values: Array, scheme: Scheme = WEIGHTS, axis: int | None = None, expressed: FloatType = F32
) -> UniformType | None:
    """The type that just holds `values`, or each of their slices along `axis`. None if they are empty or not finite."""
    if values.size == 0:
        return None
    others = tuple(index for index in range(values.ndim) if index != axis)
    stored = compact(values)
    low, high = stored.min(others).astype(np.float64), stored.max(others).astype(np.float64)
    if not (np.isfinite(low).all() and np.isfinite(high).all()):
        return None
    count = 1 if axis is None else values.shape[axis]
    return type_for_range(np.broadcast_to(low, count), np.broadcast_to(high, count), scheme, axis, expressed)


def type_for_bias(
    factors: Sequence[UniformType], axis: int = 0, *, bits: int = 32, float_scale: bool = False
) -> UniformType | None:
    """The type in which products of `factors` are summed. `axis` counts only if a factor has several scales.

    None if their counts of scales differ, or if the product is too small or too large for a scale.
    """
    if len({len(factor.scales) for factor in factors if factor.axis is not None}) > 1:
        return None
    scales = np.ones(1)
    for factor in factors:
        scales = scales * np.array(factor.scales)
    least, greatest = factors[0].expressed.format.positive_range
    if not ((least <= scales) & (scales <= greatest)).all():
        return None
    if float_scale:
        scales = scales.astype(np.float32)
    has_axis = scales.size > 1
    return UniformType(
        IntegerType(bits), factors[0].expressed, tuple(scales.tolist()), (0,) * scales.size, axis if has_axis else None
    )


def with_scales(type: UniformType, scales: ArrayLike) -> UniformType:
    numbers = tuple(np.asarray(scales, np.float64).reshape(-1).tolist())
    return UniformType(type.storage, type.expressed, numbers, type.zero_points, type.axis, type.limits)


def as_signed(type: UniformType) -> UniformType:
    """The signed type with the same real values."""
    if not type.storage.is_unsigned:
        return type
    offset = 1 << (type.storage.width - 1)
    zero_points = tuple(zero_point - offset for zero_point in type.zero_points)
    limits = type.limits[0] - offset, type.limits[1] - offset
    return UniformType(IntegerType(type.storage.width), type.expressed, type.scales, zero_points, type.axis, limits)


def range_of(type: UniformType) -> tuple[float, float]:
    """The least and the greatest real value."""
    scales, zero_points = np.array(type.scales), np.array(type.zero_points)
    lows, highs = [(limit - zero_points) * scales for limit in type.limits]
    return float(lows.min()), float(highs.max())


def covers(type: UniformType, low: float, high: float) -> bool:
    """Whether it holds that range, to within a step: putting 0 on the grid moves the ends of a type's own range."""
    least, greatest = range_of(type)
    slack = 1.01 * max(type.scales)
    return least - slack <= low and high <= greatest + slack


def quantize_array(values: Array, type: UniformType) -> Array:
    """What `type` stores for `values`, which hold no NaN. It goes a few rows at a time, to need little memory."""
    if type.axis is None and compact(values).size == 1:
        return np.broadcast_to(quantize(compact(values), _meaning(type)), values.shape)
    if values.size <= _ELEMENTS_AT_ONCE:
        return quantize(values, _meaning(type))
    stored = np.empty(values.shape, dtype_of(type.storage))
    step = max(1, _ELEMENTS_AT_ONCE * len(values) // values.size)
    for start in range(0, len(values), step):
        rows = slice(start, start + step)
        stored[rows] = quantize(values[rows], _meaning(type, rows))
    return stored


def quantize_constant(values: Array, type: UniformType) -> ElementsAttr:
    """As a tensor of signless integers, which is how a quantized constant holds it."""
    signless = IntegerType(type.storage.width)
    return to_constant(quantize_array(values, type).view(dtype_of(signless)), signless)


def _meaning(type: UniformType, rows: slice = slice(None)) -> Quantized:
    if type.axis is None:
        return Quantized(type.storage, type.scales[0], type.zero_points[0], None, type.limits)
    part = rows if type.axis == 0 else slice(None)
    return Quantized(type.storage, type.scales[part], type.zero_points[part], type.axis, type.limits)
