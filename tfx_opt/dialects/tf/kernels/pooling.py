"""Max and average pooling, and their gradients."""

from typing import Unpack

import numpy as np

from tfx_opt.kernels.operands import Ints
from tfx_opt.kernels.registry import Folds, kernel
from tfx_opt.numerics.arrays import Array, check_shape, splat
from tfx_opt.numerics.dtypes import DType, Kind
from tfx_opt.numerics.pooling import average_pool, max_pool, pool, pooling_windows
from tfx_opt.numerics.windows import Geometry, Tap, Windows

kernel("tf.MaxPool", takes=Kind.REAL, passes_to=Windows)(max_pool)
kernel("tf.MaxPool3D", takes=Kind.REAL, passes_to=Windows, folds=Folds.WITHOUT_NANS)(max_pool)
kernel("tf.AvgPool", "tf.AvgPool3D", takes=Kind.FLOAT, passes_to=Windows)(average_pool)


@kernel("tf.MaxPoolV2", takes=Kind.REAL)
def max_pool_v2(
    x: Array, ksize: Ints, strides: Ints, *, padding: str, data_format: str = "NHWC", result_dtype: DType
) -> Array:
    return max_pool(
        x, ksize=ksize, result_dtype=result_dtype, strides=strides, padding=padding, data_format=data_format
    )


@kernel("tf.MaxPoolGrad", "tf.MaxPool3DGrad", takes=Kind.FLOAT, passes_to=Windows, folds=Folds.WITHOUT_NANS)
def max_pool_gradient(x: Array, y: Array, dy: Array, *, ksize: Ints, **geometry: Unpack[Geometry]) -> Array:
    """Of equal maxima, the first gets the whole gradient. So does a NaN that opens its window."""
    check_shape(y, dy.shape, "a pooled tensor")
    windows = pooling_windows(x.shape, ksize, geometry)
    dy = windows.read_gradient(dy, windows.channels)
    padded = windows.pad(x, np.nan)
    maxima = pool(windows, padded, np.fmax, -np.inf)
    is_inside = windows.pad(splat(True, x.shape, np.dtype(bool)), False)
    is_unclaimed, is_unopened = np.ones(dy.shape, bool), np.ones(dy.shape, bool)

    def share_at(tap: Tap) -> Array:
        elements, opens = windows.at(padded, tap), is_unopened & windows.at(is_inside, tap)
        wins = is_unclaimed & ((elements == maxima) | (opens & np.isnan(elements)))
        is_unopened[opens] = False
        is_unclaimed[wins] = False
        return np.where(wins, dy, 0)

    return windows.spread(dy.dtype, share_at)


@kernel("tf.MaxPoolGradV2", takes=Kind.FLOAT, folds=Folds.WITHOUT_NANS)
def max_pool_gradient_v2(
    x: Array, y: Array, dy: Array, ksize: Ints, strides: Ints, *, padding: str, data_format: str = "NHWC"
) -> Array:
    return max_pool_gradient(x, y, dy, ksize=ksize, strides=strides, padding=padding, data_format=data_format)


@kernel("tf.AvgPoolGrad", "tf.AvgPool3DGrad", takes=Kind.FLOAT, passes_to=Windows)
def average_pool_gradient(shape: Ints, dy: Array, *, ksize: Ints, **geometry: Unpack[Geometry]) -> Array:
    windows = pooling_windows(shape, ksize, geometry)
    share = windows.read_gradient(dy, windows.channels) / windows.coverage().astype(dy.dtype)
    return windows.spread(dy.dtype, lambda _: share)
