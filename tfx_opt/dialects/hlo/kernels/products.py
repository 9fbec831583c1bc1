"""Products of matrices and convolutions. They are computed in the result's element type, if that is wider."""

from typing import Any

import numpy as np

from tfx_opt.dialects.hlo.kernels.bits import cast
from tfx_opt.dialects.hlo.kernels.declaring import aligned, arithmetic, computable, computing_dtype, op, other_axes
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
from tfx_opt.numerics.dtypes import dtype_of, kind_of
from tfx_opt.numerics.general_products import general_convolution, general_dot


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
    batched = numbers.lhs_batching_dimensions, numbers.rhs_batching_dimensions
    summed = numbers.lhs_contracting_dimensions, numbers.rhs_contracting_dimensions
    return _as_result(general_dot(lhs, rhs, batched, summed), result_types[0])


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
    result = general_convolution(
        lhs,
        rhs,
        dimension_numbers.layouts,
        strides=window_strides,
        padding=padding,
        lhs_dilation=lhs_dilation,
        rhs_dilation=rhs_dilation,
        reversal=window_reversal,
        feature_groups=feature_group_count,
        batch_groups=batch_group_count,
    )
    return _as_result(result, result_types[0])


@op("dynamic_conv", passes_to=convolution)
def dynamic_conv(lhs: Real, rhs: Real, padding: AnyArray, **attributes: Any) -> Array:
    attributes["padding"] = padding  # An old mhlo op may also have the attribute.
    return convolution(computable(lhs), computable(rhs), **attributes)
