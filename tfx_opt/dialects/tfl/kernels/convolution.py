"""Convolutions and pooling. Filters of two spatial axes are [outputs, height, width, inputs]."""

from typing import Any

import numpy as np

from tfx_opt.dialects.tfl.kernels.grids import activate, bounds_of, grid_of, is_quantized
from tfx_opt.dialects.tfl.kernels.weights import Hybrid, Weights, add_bias, dense_product, weigh
from tfx_opt.ir import Operation
from tfx_opt.kernels.operands import AnyArray, Ints
from tfx_opt.kernels.registry import kernel
from tfx_opt.numerics import convolution, pooling
from tfx_opt.numerics.arrays import Array, check_rank
from tfx_opt.numerics.dtypes import Kind
from tfx_opt.numerics.errors import require
from tfx_opt.numerics.fixed_point import rounding_divide
from tfx_opt.numerics.windows import Geometry, Windows

_IMAGE = (1, 2, 3)


def _geometry(
    *, padding: str, stride_h: int, stride_w: int, dilation_h_factor: int = 1, dilation_w_factor: int = 1
) -> Geometry:
    dilations = (1, dilation_h_factor, dilation_w_factor, 1)
    return Geometry(padding=padding, strides=(1, stride_h, stride_w, 1), dilations=dilations)


def _geometry_3d(
    *, padding: str, stride_d: int, stride_h: int, stride_w: int,
    dilation_d_factor: int, dilation_h_factor: int, dilation_w_factor: int,
) -> Geometry:  # fmt: skip
    dilations = (1, dilation_d_factor, dilation_h_factor, dilation_w_factor, 1)
    return Geometry(padding=padding, strides=(1, stride_d, stride_h, stride_w, 1), dilations=dilations)


@kernel("tfl.conv_2d", passes_to=_geometry)
def convolve(
    x: AnyArray, filter: AnyArray, bias: AnyArray | None = None, *,
    fused_activation_function: str, node: Operation, **options: Any,
) -> Array:  # fmt: skip
    def product(image: Array, taps: Array) -> Array:
        if image.shape[3] != taps.shape[3] or not (image.size and taps.size):
            return convolution.convolve(image, taps.transpose(1, 2, 3, 0), **_geometry(**options))
        is_pointwise = taps.shape[1:3] == (1, 1) and options["stride_h"] == options["stride_w"] == 1
        patches = (
            image if is_pointwise else Windows(image.shape, taps.shape[1:3], **_geometry(**options)).patches(image)
        )
        matrix = taps.reshape(len(taps), -1)
        return dense_product(patches.reshape(-1, matrix.shape[1]), matrix).reshape(*patches.shape[:3], len(taps))

    check_rank(x, 4, "an input")
    check_rank(filter, 4, "a filter")
    weights = Weights.of(filter, node.operands[1], 0)
    has_many_scales = weights.scales is not None and bool((weights.scales != weights.scales[0]).any())
    is_by_channel = has_many_scales or x.shape[3] != filter.shape[3]
    hybrid = Hybrid(is_by_channel, _IMAGE, scales_in_turn=is_by_channel)
    return weigh(product, x, weights, bias, node=node, activation=fused_activation_function, hybrid=hybrid)


@kernel("tfl.depthwise_conv_2d", passes_to=_geometry)
def convolve_depthwise(
    x: AnyArray, filter: AnyArray, bias: AnyArray | None = None, *,
    fused_activation_function: str, node: Operation, **options: Any,
) -> Array:  # fmt: skip
    """The filter is [1, height, width, outputs]. As in TFLite, the shapes give the multiplier, and not the op."""

    def product(image: Array, taps: Array) -> Array:
        by_input = taps.reshape(*taps.shape[1:3], x.shape[3], -1)
        if by_input.shape[3] != 1:
            return convolution.convolve_depthwise(image, by_input, **_geometry(**options))
        patches = Windows(image.shape, taps.shape[1:3], **_geometry(**options)).patches(image)
        return np.asarray(np.einsum("bhwijc,ijc->bhwc", patches, taps[0].astype(image.dtype, copy=False)))

    check_rank(x, 4, "an input")
    fits = filter.ndim == 4 and len(filter) == 1 and x.shape[3] and filter.shape[3] % x.shape[3] == 0
    require(fits, f"cannot apply a filter of shape {list(filter.shape)} to {x.shape[3]} channels")
    weights, hybrid = Weights.of(filter, node.operands[1], 3), Hybrid(True, _IMAGE)
    return weigh(product, x, weights, bias, node=node, activation=fused_activation_function, hybrid=hybrid)


@kernel("tfl.transpose_conv", passes_to=_geometry)
def convolve_transposed(
    shape: Ints, filter: AnyArray, x: AnyArray, bias: AnyArray | None = None, *,
    fused_activation_function: str, node: Operation, **options: Any,
) -> Array:  # fmt: skip
    def product(image: Array, taps: Array) -> Array:
        return convolution.input_gradient(shape, taps.transpose(1, 2, 0, 3), image, **_geometry(**options))

    check_rank(filter, 4, "a filter")
    weights, hybrid = Weights.of(filter, node.operands[1], 0), Hybrid(True, _IMAGE)
    return weigh(product, x, weights, bias, node=node, activation=fused_activation_function, hybrid=hybrid, input_at=2)


@kernel("tfl.conv_3d", takes=Kind.FLOAT, passes_to=_geometry_3d)
def convolve_3d(
    x: Array, filter: Array, bias: Array | None = None, *, fused_activation_function: str, **options: Any
) -> Array:
    sums = convolution.convolve(x, filter, **_geometry_3d(**options))
    return activate(add_bias(sums, bias), fused_activation_function)


@kernel("tfl.conv_3d_transpose", takes=Kind.FLOAT, passes_to=_geometry_3d)
def convolve_transposed_3d(
    shape: Ints, filter: Array, x: Array, bias: Array | None = None, *, fused_activation_function: str, **options: Any
) -> Array:
    sums = convolution.input_gradient(shape, filter, x, **_geometry_3d(**options))
    return activate(add_bias(sums, bias), fused_activation_function)


def _activate_pooled(pooled: Array, activation: str, node: Operation) -> Array:
    """Pooling works on what is stored, and does not change the scale."""
    if not is_quantized(node):
        return activate(pooled, activation)
    result = grid_of(node.result)
    return result.store(result.steps(pooled), bounds_of(activation))


@kernel("tfl.max_pool_2d", takes=Kind.REAL, passes_to=_geometry)
def max_pool(
    x: Array, *, filter_height: int, filter_width: int, fused_activation_function: str, node: Operation, **options: Any
) -> Array:
    ksize = (1, filter_height, filter_width, 1)
    pooled = pooling.max_pool(x, ksize=ksize, result_dtype=x.dtype, **_geometry(**options))
    return _activate_pooled(pooled, fused_activation_function, node)


@kernel("tfl.average_pool_2d", takes=Kind.REAL, passes_to=_geometry)
def average_pool(
    x: Array, *, filter_height: int, filter_width: int, fused_activation_function: str, node: Operation, **options: Any
) -> Array:
    ksize, geometry = (1, filter_height, filter_width, 1), _geometry(**options)
    if is_quantized(node):
        windows = pooling.pooling_windows(x.shape, ksize, geometry)
        sums = pooling.pool(windows, windows.pad(x.astype(np.int64)), np.add, 0)
        pooled = rounding_divide(sums, windows.coverage())
    else:
        pooled = pooling.average_pool(x, ksize=ksize, **geometry)
    return _activate_pooled(pooled, fused_activation_function, node)
