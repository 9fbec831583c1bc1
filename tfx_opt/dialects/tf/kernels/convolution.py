"""Convolutions and their gradients. The dense ones are matrix products over the windows' patches."""

import math
from typing import Unpack

import numpy as np

from tfx_opt.kernels.operands import Ints
from tfx_opt.kernels.registry import kernel
from tfx_opt.numerics.arrays import Array, check_size, writable, zeros
from tfx_opt.numerics.dtypes import Kind
from tfx_opt.numerics.errors import require
from tfx_opt.numerics.windows import Geometry, Windows, is_channels_first, spatial_sizes


def _count_groups(windows: Windows, filter_shape: Ints) -> int:
    inputs, outputs = filter_shape[-2:]
    groups = windows.channels // inputs if inputs else 0
    fits = groups and groups * inputs == windows.channels and outputs % groups == 0
    require(fits, f"cannot apply a filter of shape {list(filter_shape)} to {windows.channels} channels")
    return groups


def _by_group(x: Array, groups: int) -> Array:
    """[..., channels] as [group, rows, channels of the group]."""
    return x.reshape(math.prod(x.shape[:-1]), groups, x.shape[-1] // groups).swapaxes(0, 1)


def _patch_matrices(windows: Windows, x: Array, groups: int) -> Array:
    """[group, window, element of the window]."""
    patches = windows.patches(x)
    split = patches.reshape(*patches.shape[:-1], groups, windows.channels // groups)
    shape = groups, windows.batch * math.prod(windows.counts), math.prod(windows.sizes) * split.shape[-1]
    return np.ascontiguousarray(np.moveaxis(split, -2, 0).reshape(shape))


@kernel("tf.Conv2D", "tf.Conv3D", takes=Kind.REAL, passes_to=Windows)
def convolve(x: Array, filter: Array, **geometry: Unpack[Geometry]) -> Array:
    windows = Windows(x.shape, filter.shape[:-2], **geometry)
    groups = _count_groups(windows, filter.shape)
    shape = (windows.batch, *windows.counts, filter.shape[-1])
    check_size(shape)
    products = _patch_matrices(windows, x, groups) @ np.ascontiguousarray(_by_group(filter, groups))
    return windows.restore(products.swapaxes(0, 1).reshape(shape))


@kernel("tf.Conv2DBackpropInput", "tf.Conv3DBackpropInputV2", takes=Kind.REAL, passes_to=Windows)
def input_gradient(shape: Ints, filter: Array, dy: Array, **geometry: Unpack[Geometry]) -> Array:
    """This is also the transposed convolution."""
    if len(shape) == 2:
        is_first = is_channels_first(geometry.get("data_format", "NHWC"))
        shape = (len(dy), filter.shape[-2], *shape) if is_first else (len(dy), *shape, filter.shape[-2])
    windows = Windows(shape, filter.shape[:-2], **geometry)
    groups = _count_groups(windows, filter.shape)
    rows = np.ascontiguousarray(_by_group(windows.read_gradient(dy, filter.shape[-1]), groups))

    def share_at(tap: Ints) -> Array:
        products: Array = rows @ np.ascontiguousarray(_by_group(filter[tap], groups).swapaxes(1, 2))
        return products.swapaxes(0, 1).reshape(windows.batch, *windows.counts, windows.channels)

    return windows.spread(dy.dtype, share_at)


@kernel("tf.Conv2DBackpropFilter", "tf.Conv3DBackpropFilterV2", takes=Kind.FLOAT, passes_to=Windows)
def filter_gradient(x: Array, shape: Ints, dy: Array, **geometry: Unpack[Geometry]) -> Array:
    check_size(shape)
    windows = Windows(x.shape, shape[:-2], **geometry)
    groups = _count_groups(windows, shape)
    rows = np.ascontiguousarray(_by_group(windows.read_gradient(dy, shape[-1]), groups))
    products: Array = _patch_matrices(windows, x, groups).swapaxes(1, 2) @ rows
    return products.swapaxes(0, 1).reshape(shape)


@kernel("tf.Conv2DBackpropInputV2", "tf.Conv3DBackpropInput", takes=Kind.REAL, passes_to=Windows)
def input_gradient_like(x: Array, filter: Array, dy: Array, **geometry: Unpack[Geometry]) -> Array:
    return input_gradient(x.shape, filter, dy, **geometry)


@kernel("tf.Conv2DBackpropFilterV2", "tf.Conv3DBackpropFilter", takes=Kind.FLOAT, passes_to=Windows)
def filter_gradient_like(x: Array, filter: Array, dy: Array, **geometry: Unpack[Geometry]) -> Array:
    return filter_gradient(x, filter.shape, dy, **geometry)


def _depthwise_windows(shape: Ints, filter_shape: Ints, geometry: Geometry) -> Windows:
    windows = Windows(shape, filter_shape[:-2], **geometry)
    fits = filter_shape[-2] == windows.channels
    require(fits, f"cannot apply a filter of shape {list(filter_shape)} to {windows.channels} channels")
    return windows


def _split_multiplier(windows: Windows, dy: Array, filter_shape: Ints) -> Array:
    dy = windows.read_gradient(dy, math.prod(filter_shape[-2:]))
    return dy.reshape(dy.shape[:-1] + filter_shape[-2:])


@kernel("tf.DepthwiseConv2dNative", takes=Kind.FLOAT, passes_to=Windows)
def convolve_depthwise(x: Array, filter: Array, **geometry: Unpack[Geometry]) -> Array:
    windows = _depthwise_windows(x.shape, filter.shape, geometry)
    padded = windows.pad(x)
    total = writable(zeros((windows.batch, *windows.counts, *filter.shape[-2:]), x.dtype))
    for tap in windows.taps():
        total += windows.at(padded, tap)[..., None] * filter[tap]
    return windows.restore(total.reshape(*total.shape[:-2], math.prod(filter.shape[-2:])))


@kernel("tf.DepthwiseConv2dNativeBackpropInput", takes=Kind.FLOAT, passes_to=Windows)
def depthwise_input_gradient(shape: Ints, filter: Array, dy: Array, **geometry: Unpack[Geometry]) -> Array:
    windows = _depthwise_windows(shape, filter.shape, geometry)
    dy = _split_multiplier(windows, dy, filter.shape)
    return windows.spread(dy.dtype, lambda tap: (dy * filter[tap]).sum(axis=-1))


@kernel("tf.DepthwiseConv2dNativeBackpropFilter", takes=Kind.FLOAT, passes_to=Windows)
def depthwise_filter_gradient(x: Array, shape: Ints, dy: Array, **geometry: Unpack[Geometry]) -> Array:
    windows = _depthwise_windows(x.shape, shape, geometry)
    padded, dy = windows.pad(x), _split_multiplier(windows, dy, shape)
    gradient = writable(zeros(shape, x.dtype))
    for tap in windows.taps():
        gradient[tap] = np.einsum("nhwc,nhwcm->cm", windows.at(padded, tap), dy)
    return gradient


@kernel("tf.ExtractImagePatches")
def extract_patches(x: Array, *, ksizes: Ints, strides: Ints, rates: Ints, padding: str) -> Array:
    windows = Windows(x.shape, spatial_sizes(ksizes, "NHWC"), strides=strides, padding=padding, dilations=rates)
    return windows.patches(x).reshape(len(x), *windows.counts, math.prod(ksizes) * windows.channels)
