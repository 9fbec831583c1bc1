"""Other shapes, or another element type, for the same stored elements."""

import math

import numpy as np

from tfx_opt.ir.types import Shape, broadcast_shapes
from tfx_opt.numerics.arrays import Array, Ints, check_size, compact, is_splat, normalize_axis, splat
from tfx_opt.numerics.dtypes import DType
from tfx_opt.numerics.errors import KernelError, require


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


def expand_dimensions(x: Array, axis: int) -> Array:
    return np.expand_dims(x, normalize_axis(axis, x.ndim + 1))


def squeeze(x: Array, *, squeeze_dims: Ints = ()) -> Array:
    return x.squeeze(tuple({normalize_axis(axis, x.ndim) for axis in squeeze_dims}) or None)


def broadcast_to(x: Array, shape: Ints) -> Array:
    return np.broadcast_to(x, shape)


def common_shape(left: Ints, right: Ints) -> Shape:
    shape = broadcast_shapes(left, right)
    if shape is None or min(left + right, default=0) < 0:
        raise KernelError(f"cannot broadcast shapes {list(left)} and {list(right)}")
    return shape


def broadcast_shape(left: Ints, right: Ints) -> Array:
    return np.array(common_shape(left, right), np.int64)


def bitcast(x: Array, *, result_dtype: DType) -> Array:
    if x.itemsize == result_dtype.itemsize:
        return x.view(result_dtype)
    check_size(x.shape)
    if x.itemsize > result_dtype.itemsize:
        return x[..., None].copy().view(result_dtype)
    parts = result_dtype.itemsize // x.itemsize
    require(x.shape[-1:] == (parts,), f"needs a last dimension of {parts}, but got shape {list(x.shape)}")
    return x.copy().view(result_dtype)[..., 0]
