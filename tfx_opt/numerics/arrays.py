"""Broadcast views, which stand for splats, and the limit on how large an array may be made."""

from __future__ import annotations

import math
from collections.abc import Sequence
from contextvars import ContextVar
from typing import TYPE_CHECKING, Annotated, Any, TypeAlias

import numpy as np

from tfx_opt.numerics.dtypes import DType, Kind, is_narrow_float, kind_of
from tfx_opt.numerics.errors import KernelError, UnsupportedError

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

Array: TypeAlias = np.ndarray[Any, np.dtype[Any]]
Indices: TypeAlias = Annotated[Array, Kind.INTEGER]
"""Integers of any width, given to the kernel as int64."""
Mask: TypeAlias = Annotated[Array, Kind.BOOL]
Ints: TypeAlias = tuple[int, ...]
"""A vector of integers, such as a shape. A scalar counts as a vector of one."""

DEFAULT_MAX_ELEMENTS = 1 << 28
MAX_ELEMENTS = ContextVar("max elements", default=DEFAULT_MAX_ELEMENTS)
_LONG_SUM = 1024


def check_size(shape: Sequence[int]) -> None:
    """Call before making an array that can be larger than the operands."""
    if min(shape, default=0) < 0:
        raise KernelError(f"cannot make a tensor of shape {list(shape)}")
    # An empty axis counts as one, because reducing over it leaves all the others.
    if math.prod(filter(None, shape)) > MAX_ELEMENTS.get():
        raise UnsupportedError(f"needs a tensor of shape {list(shape)}: the limit is {MAX_ELEMENTS.get()} elements")


def compact(array: Array) -> Array:
    """A view in which each axis that was broadcast has size one again."""
    if 0 not in array.strides or not array.size:
        return array
    return array[tuple([slice(None if stride else 1) for stride in array.strides])]


def is_splat(array: Array) -> bool:
    """Whether one stored element stands for all."""
    return compact(array).size == 1


def splat(value: ArrayLike, shape: Sequence[int], dtype: DType) -> Array:
    """An array of any size that takes the memory of one element."""
    if min(shape, default=0) < 0:
        raise KernelError(f"cannot make a tensor of shape {list(shape)}")
    return np.broadcast_to(np.asarray(value, dtype), shape)


def zeros(shape: Sequence[int], dtype: DType) -> Array:
    """A splat of zero, or of the empty string."""
    return splat(b"" if dtype.hasobject else 0, shape, dtype)


def writable(array: Array) -> Array:
    """A row-major copy that a kernel may change."""
    check_size(array.shape)
    return np.array(array, order="C")


def convert(array: Array, dtype: DType) -> Array:
    """`astype`, without expanding a broadcast view."""
    if array.dtype == dtype:
        return array
    stored = compact(array)
    return array.astype(dtype) if stored is array else np.broadcast_to(stored.astype(dtype), array.shape)


def total(array: Array, axes: Sequence[int], keep_dims: bool = False) -> Array:
    """numpy adds along outer axes one by one, so a long sum of float32 is taken in double precision."""
    is_long = array.dtype == np.float32 and math.prod([array.shape[axis] for axis in axes]) > _LONG_SUM
    return np.asarray(array.sum(tuple(axes), np.float64 if is_long else array.dtype, keepdims=keep_dims), array.dtype)


def normalize_axis(axis: int, rank: int) -> int:
    if not -rank <= axis < rank:
        raise KernelError(f"has axis {axis}, which is not in [{-rank}, {rank})")
    return axis % rank


def check_rank(array: Array, rank: int, role: str) -> None:
    if array.ndim != rank:
        raise KernelError(f"needs {role} of rank {rank}, but got shape {list(array.shape)}")


def check_shape(array: Array, shape: Sequence[int], role: str) -> None:
    if array.shape != tuple(shape):
        raise KernelError(f"needs {role} of shape {list(shape)}, but got shape {list(array.shape)}")


def check_indices(indices: Array, size: int) -> None:
    """Refuse negative indices too, which numpy would count from the end."""
    if indices.size and (indices.min() < 0 or indices.max() >= size):
        outside = indices[(indices < 0) | (indices >= size)]
        raise KernelError(f"has index {outside.flat[0]}, which is not in [0, {size})")


def widen(array: Array) -> Array:
    """Narrow floats as float32, in which arithmetic on them is done."""
    return convert(array, np.dtype(np.float32)) if is_narrow_float(array.dtype) else array


def replace_nans(array: Array, replacement: float) -> Array:
    """A NaN loses every comparison in C++, but wins numpy's maxima and minima."""
    return np.where(np.isnan(array), replacement, array) if kind_of(array.dtype) is Kind.FLOAT else array


_NEARLY_HALF: dict[object, np.floating] = {
    np.dtype(kind): np.nextafter(kind(0.5), kind(0)) for kind in (np.float32, np.float64)
}
"""A whole half would carry the number just below a half up to 1."""


def round_half_away(array: Array) -> Array:
    """C's `round`, where numpy's takes a half to the even side."""
    if (nearly_half := _NEARLY_HALF.get(getattr(array, "dtype", None))) is not None:
        return np.asarray(np.trunc(array + np.copysign(nearly_half, array)))
    whole = np.trunc(array)
    return np.where(np.abs(array - whole) >= 0.5, whole + np.sign(array), whole)


def has_nan(array: Array) -> bool:
    return kind_of(array.dtype) in Kind.INEXACT and bool(np.isnan(widen(compact(array))).any())


def check_scalars(*arrays: Array) -> None:
    for array in arrays:
        check_rank(array, 0, "an operand")
