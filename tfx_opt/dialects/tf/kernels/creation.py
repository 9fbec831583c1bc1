"""Ops that make a tensor from a shape or a few numbers."""

import dataclasses
import math

import numpy as np

from tfx_opt.kernels.operands import Indices, Ints
from tfx_opt.kernels.registry import kernel
from tfx_opt.kernels.values import RunValue, TensorList, dereference
from tfx_opt.numerics.arrays import Array, check_scalars, check_size, normalize_axis, splat, zeros
from tfx_opt.numerics.dtypes import DType, Kind, kind_of
from tfx_opt.numerics.errors import KernelError, require


@kernel("tf.Fill")
def fill(shape: Ints, value: Array) -> Array:
    require(value.shape in ((), (1,)), f"needs a scalar value, but got shape {list(value.shape)}")
    return splat(value.reshape(()), shape, value.dtype)


@kernel("tf.Empty")
def empty(shape: Ints, *, result_dtype: DType) -> Array:
    return zeros(shape, result_dtype)


@kernel("tf.ZerosLike", keeps_splats=True)
def zeros_like(x: RunValue) -> RunValue:
    match dereference(x):
        case np.ndarray() as tensor:
            return zeros(tensor.shape, tensor.dtype)
        case TensorList() as tensors:
            items = [None if item is None else zeros(item.shape, item.dtype) for item in tensors.items]
            return dataclasses.replace(tensors, items=tuple(items))
    raise KernelError("cannot make zeros like a resource handle")


@kernel("tf.OnesLike", takes=Kind.NUMBER | Kind.BOOL, keeps_splats=True)
def ones_like(x: Array) -> Array:
    return splat(1, x.shape, x.dtype)


@kernel("tf.Range", takes=Kind.REAL)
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


@kernel("tf.LinSpace", takes=Kind.FLOAT)
def evenly_spaced(start: Array, stop: Array, count: int) -> Array:
    check_scalars(start, stop)
    require(count > 0, f"needs a positive count, but got {count}")
    check_size([count])
    if count == 1:
        return start[None]
    step = (stop - start) / start.dtype.type(count - 1)
    return np.append(start + step * np.arange(count - 1, dtype=start.dtype), stop)


@kernel("tf.OneHot")
def one_hot(indices: Indices, depth: int, on_value: Array, off_value: Array, *, axis: int = -1) -> Array:
    check_scalars(on_value, off_value)
    require(axis >= -1, f"has axis {axis}, which is less than -1")
    check_size([indices.size, depth])
    hot = np.where(indices[..., None] == np.arange(depth), on_value, off_value)
    return np.moveaxis(hot, -1, normalize_axis(axis, hot.ndim))
