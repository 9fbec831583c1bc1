"""Max and average pooling."""

from typing import Unpack

import numpy as np

from tfx_opt.numerics.arrays import Array, Ints, splat, writable
from tfx_opt.numerics.dtypes import DType, finite_range
from tfx_opt.numerics.windows import Geometry, Windows, spatial_sizes


def pooling_windows(shape: Ints, ksize: Ints, geometry: Geometry) -> Windows:
    return Windows(shape, spatial_sizes(ksize, geometry.get("data_format", "NHWC")), **geometry)


def pool(windows: Windows, padded: Array, combine: np.ufunc, initial: float) -> Array:
    pooled = writable(splat(initial, (windows.batch, *windows.counts, windows.channels), padded.dtype))
    for tap in windows.taps():
        combine(pooled, windows.at(padded, tap), out=pooled)
    return pooled


def max_pool(x: Array, *, ksize: Ints, result_dtype: DType, **geometry: Unpack[Geometry]) -> Array:
    """NaNs are passed over."""
    windows = pooling_windows(x.shape, ksize, geometry)
    lowest, _ = finite_range(result_dtype)
    return windows.restore(pool(windows, windows.pad(x, lowest), np.fmax, lowest))


def average_pool(x: Array, *, ksize: Ints, **geometry: Unpack[Geometry]) -> Array:
    windows = pooling_windows(x.shape, ksize, geometry)
    return windows.restore(pool(windows, windows.pad(x), np.add, 0) / windows.coverage().astype(x.dtype))
