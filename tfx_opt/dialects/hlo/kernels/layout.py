"""The ops that move elements about, or make them from a shape. Most give views."""

import math
from collections.abc import Sequence

import numpy as np

from tfx_opt.dialects.hlo.kernels.bits import cast
from tfx_opt.dialects.hlo.kernels.declaring import aligned, op, part_of, static_shape
from tfx_opt.ir import DYNAMIC, Operation, Type
from tfx_opt.ir.storage import quantization_of
from tfx_opt.kernels.operands import AnyArray
from tfx_opt.numerics import layout
from tfx_opt.numerics.arrays import Array, Ints, check_size, compact, is_splat, writable, zeros
from tfx_opt.numerics.constants import value_of_constant
from tfx_opt.numerics.dtypes import dtype_of
from tfx_opt.numerics.errors import require
from tfx_opt.numerics.spacing import dynamic_pad


@op("broadcast", keeps_splats=True)
def broadcast(x: Array, *, broadcast_sizes: Ints) -> Array:
    return np.broadcast_to(x, (*broadcast_sizes, *x.shape))


@op("broadcast_in_dim", keeps_splats=True)
def broadcast_in_dim(x: Array, *, broadcast_dimensions: Ints, result_types: Sequence[Type]) -> Array:
    shape = list(result_types[0].shape or ())
    for size, axis in zip(x.shape, broadcast_dimensions):
        if shape[axis] == DYNAMIC:  # A bounded size carries over.
            shape[axis] = size
    return dynamic_broadcast_in_dim(x, tuple(shape), broadcast_dimensions=broadcast_dimensions)


@op("dynamic_broadcast_in_dim", keeps_splats=True)
def dynamic_broadcast_in_dim(x: Array, shape: Ints, *, broadcast_dimensions: Ints) -> Array:
    fits = all(size in (1, shape[axis]) for size, axis in zip(x.shape, broadcast_dimensions))
    require(fits and min(shape, default=0) >= 0, f"cannot broadcast shape {list(x.shape)} to {list(shape)}")
    return np.broadcast_to(aligned(x, broadcast_dimensions, len(shape)), shape)


@op("chlo.constant_like", keeps_splats=True)
def constant_like(x: Array, *, node: Operation) -> Array:
    return np.broadcast_to(value_of_constant(node.attributes["value"]), x.shape)


@op("reshape", keeps_splats=True)
def reshape(x: Array, *, result_types: Sequence[Type]) -> Array:
    shape = result_types[0].shape or ()
    rest = math.prod([size for size in shape if size != DYNAMIC]) or 1
    return dynamic_reshape(x, tuple([x.size // rest if size == DYNAMIC else size for size in shape]))


@op("dynamic_reshape", keeps_splats=True)
def dynamic_reshape(x: Array, shape: Ints) -> Array:
    fits = min(shape, default=0) >= 0 and math.prod(shape) == x.size
    require(fits, f"cannot reshape {list(x.shape)} to {list(shape)}")
    if is_splat(x):
        return np.broadcast_to(compact(x).reshape(()), shape)
    check_size(shape)
    return x.reshape(shape)


@op("transpose", keeps_splats=True)
def transpose(x: Array, *, permutation: Ints) -> Array:
    return x.transpose(permutation)


@op("reverse", keeps_splats=True)
def reverse(x: Array, *, dimensions: Ints) -> Array:
    return layout.reverse(x, dimensions)


@op("concatenate")
def concatenate(values: list[Array], *, dimension: int) -> Array:
    return layout.concatenate(values, dimension)


@op("iota")
def iota(*, iota_dimension: int, result_types: Sequence[Type]) -> Array:
    return dynamic_iota(static_shape(result_types), iota_dimension=iota_dimension, result_types=result_types)


@op("dynamic_iota")
def dynamic_iota(shape: Ints, *, iota_dimension: int, result_types: Sequence[Type]) -> Array:
    check_size([shape[iota_dimension]])
    dtype = np.dtype(np.float32) if quantization_of(result_types[0]) else dtype_of(result_types[0])
    steps = cast(np.arange(shape[iota_dimension]), dtype)
    return dynamic_broadcast_in_dim(steps, shape, broadcast_dimensions=(iota_dimension,))


@op("slice", keeps_splats=True)
def static_slice(x: Array, *, start_indices: Ints, limit_indices: Ints, strides: Ints) -> Array:
    return real_dynamic_slice(x, start_indices, limit_indices, strides)


@op("real_dynamic_slice", keeps_splats=True)
def real_dynamic_slice(x: Array, starts: Ints, limits: Ints, strides: Ints) -> Array:
    axes = zip(starts, limits, strides, x.shape, strict=True)
    fits = all(0 <= start <= limit <= size and stride > 0 for start, limit, stride, size in axes)
    require(fits, f"cannot slice {list(x.shape)} from {list(starts)} to {list(limits)} by {list(strides)}")
    return part_of(x, map(slice, starts, limits, strides))


def _window(x: Array, starts: Sequence[Array], sizes: Ints) -> Array:
    """A view of `sizes` elements, moved back as far as it must be to lie inside."""
    fits = all(size <= extent for size, extent in zip(sizes, x.shape, strict=True))
    require(fits, f"cannot fit a slice of {list(sizes)} into {list(x.shape)}")
    clamped = [min(max(int(start), 0), extent - size) for start, extent, size in zip(starts, x.shape, sizes)]
    return part_of(x, [slice(start, start + size) for start, size in zip(clamped, sizes)])


@op("dynamic_slice", keeps_splats=True)
def dynamic_slice(x: Array, starts: list[AnyArray], *, slice_sizes: Ints) -> Array:
    return _window(x, starts, slice_sizes)


@op("dynamic_update_slice")
def dynamic_update_slice(x: Array, update: Array, starts: list[AnyArray]) -> Array:
    result = writable(x)
    _window(result, starts, update.shape)[...] = update
    return result


@op("pad")
def pad(x: Array, value: Array, *, edge_padding_low: Ints, edge_padding_high: Ints, interior_padding: Ints) -> Array:
    return dynamic_pad(x, value, edge_padding_low, edge_padding_high, interior_padding)


op("dynamic_pad")(dynamic_pad)


@op("get_dimension_size", keeps_splats=True)
def get_dimension_size(x: Array, *, dimension: int) -> Array:
    return np.array(x.shape[dimension])


@op("set_dimension_size")
def set_dimension_size(x: Array, size: int, *, dimension: int) -> Array:
    """The elements that a larger size uncovers are not defined, and are zeros here."""
    none = (0,) * x.ndim
    highs = tuple([size - extent if axis == dimension else 0 for axis, extent in enumerate(x.shape)])
    return dynamic_pad(x, zeros((), x.dtype), none, highs, none)
