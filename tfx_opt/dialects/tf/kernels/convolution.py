"""Convolutions and their gradients. The dense ones are matrix products over the windows' patches."""

import math
from typing import Unpack

import numpy as np

from tfx_opt.kernels.operands import Ints
from tfx_opt.kernels.registry import kernel
from tfx_opt.numerics.arrays import Array, check_size, writable, zeros
from tfx_opt.numerics.convolution import (
    by_group,
    convolve,
    convolve_depthwise,
    count_groups,
    depthwise_windows,
    input_gradient,
    patch_matrices,
)
from tfx_opt.numerics.dtypes import Kind
from tfx_opt.numerics.windows import Geometry, Windows, spatial_sizes

kernel("tf.Conv2D", "tf.Conv3D", takes=Kind.REAL, passes_to=Windows)(convolve)
kernel("tf.Conv2DBackpropInput", "tf.Conv3DBackpropInputV2", takes=Kind.REAL, passes_to=Windows)(input_gradient)
kernel("tf.DepthwiseConv2dNative", takes=Kind.FLOAT, passes_to=Windows)(convolve_depthwise)


@kernel("tf.Conv2DBackpropFilter", "tf.Conv3DBackpropFilterV2", takes=Kind.FLOAT, passes_to=Windows)
def filter_gradient(x: Array, shape: Ints, dy: Array, **geometry: Unpack[Geometry]) -> Array:
    check_size(shape)
    windows = Windows(x.shape, shape[:-2], **geometry)
    groups = count_groups(windows, shape)
    rows = np.ascontiguousarray(by_group(windows.read_gradient(dy, shape[-1]), groups))
    products: Array = patch_matrices(windows, x, groups).swapaxes(1, 2) @ rows
    return products.swapaxes(0, 1).reshape(shape)


@kernel("tf.Conv2DBackpropInputV2", "tf.Conv3DBackpropInput", takes=Kind.REAL, passes_to=Windows)
def input_gradient_like(x: Array, filter: Array, dy: Array, **geometry: Unpack[Geometry]) -> Array:
    return input_gradient(x.shape, filter, dy, **geometry)


@kernel("tf.Conv2DBackpropFilterV2", "tf.Conv3DBackpropFilter", takes=Kind.FLOAT, passes_to=Windows)
def filter_gradient_like(x: Array, filter: Array, dy: Array, **geometry: Unpack[Geometry]) -> Array:
    return filter_gradient(x, filter.shape, dy, **geometry)


def _split_multiplier(windows: Windows, dy: Array, filter_shape: Ints) -> Array:
    dy = windows.read_gradient(dy, math.prod(filter_shape[-2:]))
    return dy.reshape(dy.shape[:-1] + filter_shape[-2:])


@kernel("tf.DepthwiseConv2dNativeBackpropInput", takes=Kind.FLOAT, passes_to=Windows)
def depthwise_input_gradient(shape: Ints, filter: Array, dy: Array, **geometry: Unpack[Geometry]) -> Array:
    windows = depthwise_windows(shape, filter.shape, geometry)
    dy = _split_multiplier(windows, dy, filter.shape)
    return windows.spread(dy.dtype, lambda tap: (dy * filter[tap]).sum(axis=-1))


@kernel("tf.DepthwiseConv2dNativeBackpropFilter", takes=Kind.FLOAT, passes_to=Windows)
def depthwise_filter_gradient(x: Array, shape: Ints, dy: Array, **geometry: Unpack[Geometry]) -> Array:
    windows = depthwise_windows(x.shape, shape, geometry)
    padded, dy = windows.pad(x), _split_multiplier(windows, dy, shape)
    gradient = writable(zeros(shape, x.dtype))
    for tap in windows.taps():
        gradient[tap] = np.einsum("nhwc,nhwcm->cm", windows.at(padded, tap), dy)
    return gradient


@kernel("tf.ExtractImagePatches")
def extract_patches(x: Array, *, ksizes: Ints, strides: Ints, rates: Ints, padding: str) -> Array:
    windows = Windows(x.shape, spatial_sizes(ksizes, "NHWC"), strides=strides, padding=padding, dilations=rates)
    return windows.patches(x).reshape(len(x), *windows.counts, math.prod(ksizes) * windows.channels)
