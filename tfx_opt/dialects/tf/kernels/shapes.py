"""Ops that ask for a tensor's shape or change it, and arithmetic on shapes."""

import math

import numpy as np

from tfx_opt.ir.types import Shape, broadcast_shapes
from tfx_opt.kernels.operands import Indices, Ints
from tfx_opt.kernels.registry import kernel
from tfx_opt.kernels.values import RunValue, dereference
from tfx_opt.numerics.arrays import Array, check_size, compact, is_splat, normalize_axis, splat
from tfx_opt.numerics.dtypes import DType
from tfx_opt.numerics.errors import KernelError, require


def _shape(value: RunValue) -> Shape:
    value = dereference(value)
    return value.shape if isinstance(value, np.ndarray) else ()


def _sizes(sizes: int | Shape, dtype: DType) -> Array:
    wide = np.array(sizes, np.int64)
    require((wide <= np.iinfo(dtype).max).all(), f"cannot hold {sizes} in {dtype}")
    return wide.astype(dtype)


@kernel("tf.Shape", keeps_splats=True)
def shape_of(x: RunValue, *, result_dtype: DType) -> Array:
    return _sizes(_shape(x), result_dtype)


@kernel("tf.ShapeN", keeps_splats=True)
def shapes_of(values: list[RunValue], *, result_dtype: DType) -> list[Array]:
    return [_sizes(_shape(x), result_dtype) for x in values]


@kernel("tf.Size", keeps_splats=True)
def size_of(x: RunValue, *, result_dtype: DType) -> Array:
    return _sizes(math.prod(_shape(x)), result_dtype)


@kernel("tf.Rank", keeps_splats=True)
def rank_of(x: RunValue) -> int:
    return len(_shape(x))


@kernel("tf.Reshape", keeps_splats=True)
def reshape(x: Array, shape: Ints) -> Array:
    problem = f"cannot reshape {list(x.shape)} to {list(shape)}"
    require(shape.count(-1) <= 1 and min(shape, default=0) >= -1, problem)
    if -1 in shape:
        # Zero sizes are left out on both sides if the new shape has one, so that -1 still has a meaning.
        size = math.prod(filter(None, x.shape)) if 0 in shape else x.size
        missing = size // math.prod([size for size in shape if size > 0])
        shape = tuple([missing if size == -1 else size for size in shape])
    require(math.prod(shape) == x.size, problem)
    if is_splat(x):
        return splat(compact(x).reshape(()), shape, x.dtype)
    check_size(shape)
    return x.reshape(shape)


@kernel("tf.ExpandDims", keeps_splats=True)
def expand_dimensions(x: Array, axis: int) -> Array:
    return np.expand_dims(x, normalize_axis(axis, x.ndim + 1))


@kernel("tf.Squeeze", keeps_splats=True)
def squeeze(x: Array, *, squeeze_dims: Ints = ()) -> Array:
    return x.squeeze(tuple({normalize_axis(axis, x.ndim) for axis in squeeze_dims}) or None)


@kernel("tf.BroadcastTo", keeps_splats=True)
def broadcast_to(x: Array, shape: Ints) -> Array:
    return np.broadcast_to(x, shape)


def _broadcast(left: Ints, right: Ints) -> Shape:
    shape = broadcast_shapes(left, right)
    if shape is None or min(left + right, default=0) < 0:
        raise KernelError(f"cannot broadcast shapes {list(left)} and {list(right)}")
    return shape


@kernel("tf.BroadcastArgs")
def broadcast_shape(left: Ints, right: Ints) -> Array:
    return np.array(_broadcast(left, right), np.int64)


@kernel("tf.BroadcastGradientArgs")
def broadcast_axes(left: Ints, right: Ints) -> list[Array]:
    """The axes over which to sum the gradient of each operand of a broadcasting op."""
    rank = len(_broadcast(left, right))
    padded = [np.array((1,) * (rank - len(shape)) + shape) for shape in (left, right)]
    return [np.flatnonzero((shape == 1) & (left != right)) for shape in padded]


@kernel("tf.ConcatOffset")
def concat_offsets(axis: int, shapes: list[Ints]) -> list[Array]:
    sizes = np.array(shapes, np.int64)
    axis = normalize_axis(axis, sizes.shape[1])
    others = np.delete(sizes, axis, axis=1)
    require((others == others[0]).all(), f"needs shapes that differ only on axis {axis}")
    offsets = np.zeros_like(sizes)
    offsets[1:, axis] = sizes[:-1, axis].cumsum()
    return list(offsets)


@kernel("tf.InvertPermutation")
def invert_permutation(permutation: Ints) -> Array:
    require(sorted(permutation) == list(range(len(permutation))), "needs a permutation")
    return np.argsort(np.array(permutation, np.int64))


@kernel("tf.DataFormatDimMap")
def map_axes(axes: Indices, *, src_format: str = "NHWC", dst_format: str = "NCHW") -> Array:
    return np.array([dst_format.index(letter) for letter in src_format])[axes]


@kernel("tf.DataFormatVecPermute")
def permute_vector(x: Array, *, src_format: str = "NHWC", dst_format: str = "NCHW") -> Array:
    if len(x) == len(src_format) - 2:
        src_format, dst_format = (text.replace("N", "").replace("C", "") for text in (src_format, dst_format))
    require(len(x) == len(src_format) == len(dst_format), f"cannot read shape {list(x.shape)} as {src_format}")
    return x[[src_format.index(letter) for letter in dst_format]]
