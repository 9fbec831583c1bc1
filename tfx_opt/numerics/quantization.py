"""Between the integers that a quantized type stores and the real numbers that they mean."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from tfx_opt.ir.storage import Quantized
from tfx_opt.numerics.arrays import Array, check_size, has_nan, normalize_axis, round_half_away
from tfx_opt.numerics.dtypes import dtype_of, finite_range
from tfx_opt.numerics.errors import require

if TYPE_CHECKING:
    from numpy.typing import DTypeLike

Quantizer: TypeAlias = Callable[[Array, Quantized], Array]


def steps_of(stored: Array, meaning: Quantized) -> Array:
    """How far each element is from its zero point."""
    _, zero_point = _parameters(meaning, stored)
    return np.asarray(stored.astype(np.int64) - zero_point)


def dequantize(stored: Array, meaning: Quantized) -> Array:
    """As float32, unless that has too few digits to tell the stored values apart."""
    scale, _ = _parameters(meaning, stored)
    return np.asarray(steps_of(stored, meaning) * scale, "f4" if meaning.storage.width <= 16 else "f8")


def quantize(real: Array, meaning: Quantized, precision: DTypeLike = np.float64) -> Array:
    """The nearest value that can be stored, by a division in `precision`. A half is rounded away from zero."""
    require(not has_nan(real), "cannot quantize a NaN")
    scale, zero_point = _parameters(meaning, real)
    with np.errstate(all="ignore"):
        steps = round_half_away(real.astype(precision) / scale.astype(precision)) + zero_point
    return np.asarray(np.clip(steps, *limits_of(meaning))).astype(dtype_of(meaning.storage))


def quantize_to_even(real: Array, meaning: Quantized) -> Array:
    """The same in the precision of `real`, but a half goes to the even stored value, and a NaN to zero."""
    scale, zero_point = _parameters(meaning, real)
    with np.errstate(all="ignore"):
        steps = np.rint(real / scale.astype(real.dtype) + zero_point.astype(real.dtype)).astype(np.float64)
    return np.asarray(np.clip(np.nan_to_num(steps), *limits_of(meaning))).astype(dtype_of(meaning.storage))


def limits_of(meaning: Quantized) -> tuple[int, int]:
    lowest, highest = meaning.limits or finite_range(dtype_of(meaning.storage))
    return int(lowest), int(highest)


def step_of(meaning: Quantized) -> float:
    """The widest gap between two neighbouring values."""
    return float(np.max(meaning.scale))


def _parameters(meaning: Quantized, array: Array) -> tuple[Array, Array]:
    """The scale and the zero point, shaped to broadcast against the array."""
    check_size(array.shape)
    scale, zero_point = np.asarray(meaning.scale, np.float64), np.asarray(meaning.zero_point, np.int64)
    shape = [1] * array.ndim
    if meaning.axis is not None:
        axis = normalize_axis(meaning.axis, array.ndim)
        require(scale.size == array.shape[axis], f"has {scale.size} scales for an axis of size {array.shape[axis]}")
        shape[axis] = -1
    return scale.reshape(shape), zero_point.reshape(shape)
