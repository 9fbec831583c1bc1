"""Arrays made from a shape or a few numbers."""

import math

import numpy as np

from tfx_opt.numerics.arrays import Array, Indices, Ints, check_scalars, check_size, normalize_axis, splat
from tfx_opt.numerics.dtypes import DType, Kind, kind_of
from tfx_opt.numerics.errors import require


def fill(shape: Ints, value: Array) -> Array:
    require(value.shape in ((), (1,)), f"needs a scalar value, but got shape {list(value.shape)}")
    return splat(value.reshape(()), shape, value.dtype)


def make_range(start: Array, limit: Array, delta: Array, *, result_dtype: DType) -> Array:
    require(all(x.shape in ((), (1,)) for x in (start, limit, delta)), "needs scalar operands")
    first, last, step = start.item(), limit.item(), delta.item()
    require(step != 0, "needs a delta other than zero")
    require(first <= last if step > 0 else first >= last, f"cannot get from {first} to {last} in steps of {step}")
    if kind_of(start.dtype) is Kind.INTEGER:
        count = -((first - last) // step)
    else:
        count = math.ceil(((limit - start).astype(result_dtype) / delta.astype(result_dtype)).item())
    check_size([count])
    return start + np.arange(count).astype(start.dtype) * delta


def one_hot(indices: Indices, depth: int, on_value: Array, off_value: Array, *, axis: int = -1) -> Array:
    check_scalars(on_value, off_value)
    require(axis >= -1, f"has axis {axis}, which is less than -1")
    check_size([indices.size, depth])
    hot = np.where(indices[..., None] == np.arange(depth), on_value, off_value)
    return np.moveaxis(hot, -1, normalize_axis(axis, hot.ndim))
