"""Convolutions, with filters of [*sizes, inputs, outputs]. The dense ones are matrix products over patches."""

import math
from typing import Unpack

import numpy as np

from tfx_opt.numerics.arrays import Array, Ints, check_size
from tfx_opt.numerics.errors import require
from tfx_opt.numerics.matrices import multiply
from tfx_opt.numerics.windows import Geometry, Windows, is_channels_first


def count_groups(windows: Windows, filter_shape: Ints) -> int:
    inputs, outputs = filter_shape[-2:]
    groups = windows.channels // inputs if inputs else 0
    fits = groups and groups * inputs == windows.channels and outputs % groups == 0
    require(fits, f"cannot apply a filter of shape {list(filter_shape)} to {windows.channels} channels")
    return groups


def by_group(x: Array, groups: int) -> Array:
    """[..., channels] as [group, rows, channels of the group]."""
    return x.reshape(math.prod(x.shape[:-1]), groups, x.shape[-1] // groups).swapaxes(0, 1)


def patch_matrices(windows: Windows, x: Array, groups: int) -> Array:
    """[group, window, element of the window]."""
    patches = windows.patches(x)
    split = patches.reshape(*patches.shape[:-1], groups, windows.channels // groups)
    shape = groups, windows.batch * math.prod(windows.counts), math.prod(windows.sizes) * split.shape[-1]
    return np.ascontiguousarray(np.moveaxis(split, -2, 0).reshape(shape))


def convolve(x: Array, filter: Array, **geometry: Unpack[Geometry]) -> Array:
    windows = Windows(x.shape, filter.shape[:-2], **geometry)
    groups = count_groups(windows, filter.shape)
    shape = (windows.batch, *windows.counts, filter.shape[-1])
    check_size(shape)
    products = multiply(patch_matrices(windows, x, groups), np.ascontiguousarray(by_group(filter, groups)))
    return windows.restore(products.swapaxes(0, 1).reshape(shape))


def input_gradient(shape: Ints, filter: Array, dy: Array, **geometry: Unpack[Geometry]) -> Array:
    """This is also the transposed convolution."""
    if len(shape) == 2:
        is_first = is_channels_first(geometry.get("data_format", "NHWC"))
        shape = (len(dy), filter.shape[-2], *shape) if is_first else (len(dy), *shape, filter.shape[-2])
    windows = Windows(shape, filter.shape[:-2], **geometry)
    groups = count_groups(windows, filter.shape)
    rows = np.ascontiguousarray(by_group(windows.read_gradient(dy, filter.shape[-1]), groups))

    def share_at(tap: Ints) -> Array:
        products: Array = rows @ np.ascontiguousarray(by_group(filter[tap], groups).swapaxes(1, 2))
        return products.swapaxes(0, 1).reshape(windows.batch, *windows.counts, windows.channels)

    return windows.spread(dy.dtype, share_at)


def depthwise_windows(shape: Ints, filter_shape: Ints, geometry: Geometry) -> Windows:
    windows = Windows(shape, filter_shape[:-2], **geometry)
    fits = filter_shape[-2] == windows.channels
    require(fits, f"cannot apply a filter of shape {list(filter_shape)} to {windows.channels} channels")
    return windows


def convolve_depthwise(x: Array, filter: Array, **geometry: Unpack[Geometry]) -> Array:
    windows = depthwise_windows(x.shape, filter.shape, geometry)
    check_size((windows.batch, *windows.counts, *filter.shape[-2:]))
    *taps, channel, copy = range(filter.ndim)
    patches = windows.patches(x, will_copy=False)
    total = np.einsum(patches, [..., *taps, channel], filter, [*taps, channel, copy], [..., channel, copy])
    return windows.restore(total.reshape(*total.shape[:-2], math.prod(filter.shape[-2:])))
