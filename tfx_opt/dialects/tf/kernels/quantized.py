"""Converting floats to the quantized types and back. The arithmetic is in float32, in TensorFlow's order."""

import numpy as np

from tfx_opt.kernels.operands import AnyArray
from tfx_opt.kernels.registry import Folds, kernel
from tfx_opt.numerics.arrays import Array, check_shape, normalize_axis, round_half_away
from tfx_opt.numerics.dtypes import DType, Kind, finite_range, kind_of
from tfx_opt.numerics.errors import UnsupportedError, require

_LARGEST_INT32 = np.float32(2**31 - 128)
"""The largest float32 that fits."""


def _levels(dtype: DType) -> tuple[float, float]:
    require(kind_of(dtype) is Kind.INTEGER and dtype.itemsize <= 4, "needs a quantized type")
    return finite_range(dtype)


def _ranges(x: Array, low: Array, high: Array, axis: int, mode: str) -> tuple[Array, Array]:
    """The ends, shaped to broadcast over `x`. An `axis` of -1 means one range for all."""
    require(mode in ("MIN_COMBINED", "MIN_FIRST", "SCALED"), f"has the unknown mode '{mode}'")
    if axis == -1:
        require(low.size == high.size == 1, "needs a single minimum and maximum")
        return low.reshape(()), high.reshape(())
    if mode == "MIN_FIRST":
        raise UnsupportedError("cannot use MIN_FIRST along an axis")
    require(axis >= 0, f"cannot use the axis {axis}")
    for end in (low, high):
        check_shape(end, [x.shape[normalize_axis(axis, x.ndim)]], "a range")
    shape = [-1] + [1] * (x.ndim - 1 - axis)
    return low.reshape(shape), high.reshape(shape)


@kernel("tf.QuantizeV2", takes=Kind.FLOAT, folds=Folds.WITHOUT_NANS)
def quantize(
    x: Array, low: Array, high: Array, *, mode: str = "MIN_COMBINED", round_mode: str = "HALF_AWAY_FROM_ZERO",
    narrow_range: bool = False, axis: int = -1, ensure_minimum_range: float = 0.01, result_dtype: DType,
) -> tuple[Array, Array, Array]:  # fmt: skip
    """The levels, and the range that they stand for, which is widened to hold zero."""
    first, last = _levels(result_dtype)
    require(round_mode == "HALF_AWAY_FROM_ZERO" or mode == "SCALED", f"cannot round {round_mode} in the mode {mode}")
    low, high = _ranges(x, low, high, axis, mode)
    require(not (high < low).any(), "needs a minimum that is not above its maximum")
    least_width = np.maximum(1, np.maximum(abs(low), abs(high))) * np.float32(ensure_minimum_range)
    low = np.minimum(low, 0)
    high = np.maximum(0, np.maximum(high, low + least_width))
    if mode == "SCALED":
        first += narrow_range
        largest = np.finfo(np.float32).max
        low_scale = np.where(np.float32(first) * low > 0, np.float32(first) / low, largest)
        scale = np.minimum(low_scale, np.where(high > 0, np.float32(last) / high, largest))
        low, high = np.float32(first) / scale, np.float32(last) / scale
        low = np.where(abs(low) < np.finfo(np.float32).tiny, 0, low)  # TensorFlow flushes subnormal numbers.
        levels = (np.rint if round_mode == "HALF_TO_EVEN" else round_half_away)(np.clip(x, low, high) * scale)
    else:
        scale = ((last - first) / (high - low).astype(np.float64)).astype(np.float32)
        if mode == "MIN_FIRST":
            scale = np.where(high == low, 0, scale)
            levels = round_half_away(x * scale) - (round_half_away(low * scale) - np.float32(first))
            levels = np.clip(levels, np.float32(first), min(np.float32(last), _LARGEST_INT32))
        else:
            levels = (np.clip(x, low, high) - low) * scale
            levels = round_half_away(levels + np.float32(first)) if first else levels + np.float32(0.5)
    shape = () if axis == -1 else (-1,)
    return np.asarray(levels).astype(np.int32).astype(result_dtype), low.reshape(shape), high.reshape(shape)


@kernel("tf.Dequantize", takes=Kind.FLOAT, folds=Folds.WITHOUT_NANS)
def dequantize(
    x: AnyArray, low: Array, high: Array, *, mode: str = "MIN_COMBINED", narrow_range: bool = False, axis: int = -1
) -> Array:
    first, last = _levels(x.dtype)
    low, high = _ranges(x, low, high, axis, mode)
    levels = x.astype(np.float32)
    if mode == "SCALED":
        step = high / np.float32(last)
        if first:
            low_step = low / np.float32(first + narrow_range)
            step = np.where(low_step < step, step, low_step)
        return np.asarray(levels * step)
    if mode == "MIN_COMBINED":
        return np.asarray((levels - np.float32(first)) * ((high - low) / np.float32(last - first)) + low)
    step = ((high - low).astype(np.float64) / (last - first)).astype(np.float32)
    start = np.where(high == low, low, round_half_away(low / step) * step)
    return np.asarray(start - np.float32(first) * step + levels * step)
