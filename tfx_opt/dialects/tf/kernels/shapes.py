"""Ops that ask for a tensor's shape or change it, and arithmetic on shapes."""

import math

import numpy as np

from tfx_opt.ir.types import Shape
from tfx_opt.kernels.operands import Indices, Ints
from tfx_opt.kernels.registry import kernel
from tfx_opt.kernels.values import RunValue, dereference
from tfx_opt.numerics.arrays import Array, normalize_axis
from tfx_opt.numerics.dtypes import DType
from tfx_opt.numerics.errors import require
from tfx_opt.numerics.reshaping import broadcast_shape, broadcast_to, common_shape, expand_dimensions, reshape, squeeze

kernel("tf.Reshape", keeps_splats=True)(reshape)
kernel("tf.ExpandDims", keeps_splats=True)(expand_dimensions)
kernel("tf.Squeeze", keeps_splats=True)(squeeze)
kernel("tf.BroadcastTo", keeps_splats=True)(broadcast_to)
kernel("tf.BroadcastArgs")(broadcast_shape)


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


@kernel("tf.BroadcastGradientArgs")
def broadcast_axes(left: Ints, right: Ints) -> list[Array]:
    """The axes over which to sum the gradient of each operand of a broadcasting op."""
    rank = len(common_shape(left, right))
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
