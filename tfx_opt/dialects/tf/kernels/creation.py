"""Ops that make a tensor from a shape or a few numbers."""

import dataclasses

import numpy as np

from tfx_opt.kernels.operands import Ints
from tfx_opt.kernels.registry import kernel
from tfx_opt.kernels.values import RunValue, TensorList, dereference
from tfx_opt.numerics.arrays import Array, check_scalars, check_size, splat, zeros
from tfx_opt.numerics.creation import fill, make_range, one_hot
from tfx_opt.numerics.dtypes import DType, Kind
from tfx_opt.numerics.errors import KernelError, require

kernel("tf.Fill")(fill)
kernel("tf.Range", takes=Kind.REAL)(make_range)
kernel("tf.OneHot")(one_hot)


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


@kernel("tf.LinSpace", takes=Kind.FLOAT)
def evenly_spaced(start: Array, stop: Array, count: int) -> Array:
    check_scalars(start, stop)
    require(count > 0, f"needs a positive count, but got {count}")
    check_size([count])
    if count == 1:
        return start[None]
    step = (stop - start) / start.dtype.type(count - 1)
    return np.append(start + step * np.arange(count - 1, dtype=start.dtype), stop)
