"""Products of matrices and convolutions. They are computed in the result's element type, if that is wider."""

import math
from typing import Any

import numpy as np

from tfx_opt.dialects.hlo.kernels.bits import cast
from tfx_opt.dialects.hlo.kernels.declaring import aligned, arithmetic, computable, computing_dtype, op, other_axes
from tfx_opt.dialects.hlo.kernels.reductions import pad_and_dilate
from tfx_opt.dialects.hlo.ops.attributes import (
    ConvDimensions,
    DotDimensions,
    MhloRaggedDotDimensions,
    RaggedDotDimensions,
)
from tfx_opt.ir import Type
from tfx_opt.ir.storage import quantization_of
from tfx_opt.kernels.operands import AnyArray, Real
from tfx_opt.numerics.arrays import Array, Ints, zeros
from tfx_opt.numerics.convolution import convolve, convolve_depthwise
from tfx_opt.numerics.dtypes import dtype_of, kind_of
from tfx_opt.numerics.errors import require
from tfx_opt.numerics.matrices import batch_matmul


def _factors(lhs: Array, rhs: Array, result: Type) -> tuple[Array, Array]:
    dtype = np.promote_types(lhs.dtype, rhs.dtype)
    if not quantization_of(result):
        wanted = computing_dtype(dtype_of(result))
        dtype = np.promote_types(dtype, wanted) if dtype.kind in "fc" else wanted
    return cast(lhs, dtype), cast(rhs, dtype)


def _as_result(x: Array, result: Type) -> Array:
    is_near = quantization_of(result) or kind_of(x.dtype) is kind_of(dtype_of(result))
    return x if is_near else cast(x, dtype_of(result))


@arithmetic("dot")
def dot(lhs: Array, rhs: Array, *, result_types: list[Type]) -> Array:
    numbers = DotDimensions((), (), (lhs.ndim - 1,), (0,))
    return dot_general(lhs, rhs, dot_dimension_numbers=numbers, result_types=result_types)


@arithmetic("dot_general")
def dot_general(lhs: Array, rhs: Array, *, dot_dimension_numbers: DotDimensions, result_types: list[Type]) -> Array:
    numbers = dot_dimension_numbers
    lhs, rhs = _factors(lhs, rhs, result_types[0])
    left, (batch, summed, rows) = _matrices(lhs, numbers.lhs_batching_dimensions, numbers.lhs_contracting_dimensions)
    right, (*shared, columns) = _matrices(rhs, numbers.rhs_batching_dimensions, numbers.rhs_contracting_dimensions)
    require(shared == [batch, summed], f"cannot multiply shapes {list(lhs.shape)} and {list(rhs.shape)}")
    return _as_result(batch_matmul(left.swapaxes(1, 2), right).reshape((*batch, *rows, *columns)), result_types[0])


def _matrices(x: Array, batched: Ints, summed: Ints) -> tuple[Array, list[Ints]]:
    """As [batch, summed, the rest], and the sizes that each of these three axes was made of."""
    groups = batched, summed, other_axes(x.ndim, *batched, *summed)
    sizes = [tuple([x.shape[axis] for axis in group]) for group in groups]
    return x.transpose([axis for group in groups for axis in group]).reshape(list(map(math.prod, sizes))), sizes


@arithmetic("einsum")
def einsum(lhs: Array, rhs: Array, *, einsum_config: str, result_types: list[Type]) -> Array:
    return _as_result(np.einsum(einsum_config, *_factors(lhs, rhs, result_types[0]), optimize=True), result_types[0])


@arithmetic("unary_einsum")
def unary_einsum(x: Array, *, einsum_config: str) -> Array:
    return np.asarray(np.einsum(einsum_config.removeprefix(","), x))


@arithmetic("chlo.ragged_dot mhlo.ragged_dot")
def ragged_dot(
    lhs: Array,
    rhs: Array,
    group_sizes: Array,
    *,
    ragged_dot_dimension_numbers: RaggedDotDimensions | MhloRaggedDotDimensions,
    result_types: list[Type],
) -> Array:
    """One product for each group, with zeros in place of the parts of `lhs` that are in other groups."""
    ragged: Any = ragged_dot_dimension_numbers
    plain = getattr(ragged, "dot_dimension_numbers", ragged)
    batched, summed = plain.lhs_batching_dimensions, plain.lhs_contracting_dimensions
    (axis,), grouped = ragged.lhs_ragged_dimensions, ragged.rhs_group_dimensions
    right = [
        tuple([each - any(each > group for group in grouped) for each in axes])
        for axes in (plain.rhs_batching_dimensions, plain.rhs_contracting_dimensions)
    ]
    numbers = DotDimensions(batched, right[0], summed, right[1])
    if axis in batched:
        return dot_general(lhs, rhs, dot_dimension_numbers=numbers, result_types=result_types)
    peers = summed if axis in summed else other_axes(lhs.ndim, *batched, *summed)
    leading = (*batched, *peers[: peers.index(axis)]) if group_sizes.ndim > 1 else ()
    places, ends = aligned(np.arange(lhs.shape[axis]), (axis,), lhs.ndim), np.cumsum(group_sizes, -1)
    products = []
    for group in range(group_sizes.shape[-1]):
        end, size = [aligned(each[..., group], leading, lhs.ndim) for each in (ends, group_sizes)]
        own = np.where((places >= end - size) & (places < end), lhs, zeros((), lhs.dtype))
        factor = rhs.take(group, grouped[0]) if grouped else rhs
        products.append(dot_general(own, factor, dot_dimension_numbers=numbers, result_types=result_types))
    return np.stack(products) if axis in summed else np.sum(products, 0, products[0].dtype)


@arithmetic("convolution")
def convolution(
    lhs: Array,
    rhs: Array,
    *,
    window_strides: Ints = (),
    padding: Array | None = None,
    lhs_dilation: Ints = (),
    rhs_dilation: Ints = (),
    window_reversal: Ints = (),
    dimension_numbers: ConvDimensions,
    feature_group_count: int,
    batch_group_count: int,
    result_types: list[Type],
) -> Array:
    lhs, rhs = _factors(lhs, rhs, result_types[0])
    (batch, feature, *spatial), (inputs, outputs, *taps), result_axes = dimension_numbers.layouts
    x, filter = lhs.transpose(batch, *spatial, feature), rhs.transpose(*taps, inputs, outputs)
    filter = np.flip(filter, tuple([axis for axis, is_reversed in enumerate(window_reversal) if is_reversed]))
    if batch_group_count > 1:  # Each part of the batch becomes a group of features.
        x = np.concatenate(np.split(x, batch_group_count), axis=-1)
    groups = feature_group_count * batch_group_count
    require(x.shape[-1] == groups * filter.shape[-2], f"cannot convolve {list(lhs.shape)} with {list(rhs.shape)}")
    ones = (1,) * len(spatial)
    padding = None if padding is None else np.pad(padding.reshape(-1, 2), ((1, 1), (0, 0)))
    x = pad_and_dilate(x, zeros((), x.dtype), padding, (1, *(lhs_dilation or ones), 1))
    result = _convolve(x, filter, window_strides or ones, rhs_dilation or ones)
    result = np.moveaxis(result, range(result.ndim), (result_axes[0], *result_axes[2:], result_axes[1]))
    return _as_result(result, result_types[0])


def _convolve(x: Array, filter: Array, strides: Ints, dilations: Ints) -> Array:
    """With channels last, and no padding."""
    if not strides:
        return _convolve(x[:, None], filter[None], (1,), (1,))[:, 0]
    *sizes, inputs, outputs = filter.shape
    spans = [(size - 1) * dilation + 1 if size else 0 for size, dilation in zip(sizes, dilations)]
    axes = zip(x.shape[1:], spans, strides)
    counts = [max((extent - span) // stride + 1, 0) if extent else 0 for extent, span, stride in axes]
    if 0 in (*x.shape, *filter.shape, *counts):
        return zeros((len(x), *counts, outputs), x.dtype)
    geometry: Any = {"strides": (1, *strides, 1), "dilations": (1, *dilations, 1), "padding": "VALID"}
    if inputs == 1 and math.prod(sizes) <= math.prod(counts):
        return convolve_depthwise(x, filter.reshape(*sizes, x.shape[-1], -1), **geometry)
    return convolve(x, filter, **geometry)


@op("dynamic_conv", passes_to=convolution)
def dynamic_conv(lhs: Real, rhs: Real, padding: AnyArray, **attributes: Any) -> Array:
    attributes["padding"] = padding  # An old mhlo op may also have the attribute.
    return convolution(computable(lhs), computable(rhs), **attributes)
