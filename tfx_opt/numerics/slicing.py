"""Slices and splits. Their results are views."""

from collections.abc import Sequence
from itertools import accumulate
from types import EllipsisType

import numpy as np

from tfx_opt.ir.types import Type
from tfx_opt.numerics.arrays import Array, Ints, normalize_axis, writable
from tfx_opt.numerics.errors import require

Subscript = tuple[int | slice | EllipsisType | None, ...]


def take_slice(x: Array, begin: Ints, size: Ints) -> Array:
    problem = f"cannot take {list(size)} elements at {list(begin)} from shape {list(x.shape)}"
    require(len(begin) == len(size) == x.ndim, problem)
    ends = [whole if count == -1 else start + count for start, count, whole in zip(begin, size, x.shape)]
    require(all(0 <= start <= end <= whole for start, end, whole in zip(begin, ends, x.shape)), problem)
    return x[tuple(map(slice, begin, ends))]


def subscript_of(
    begin: Ints, end: Ints, strides: Ints, *, begin_mask: int = 0, end_mask: int = 0,
    ellipsis_mask: int = 0, new_axis_mask: int = 0, shrink_axis_mask: int = 0,
) -> Subscript:  # fmt: skip
    """The Python subscript that a strided slice's operands and masks encode."""
    require(len(begin) == len(end) == len(strides), "needs begin, end and strides of one length")
    require(ellipsis_mask.bit_count() <= 1, "has more than one ellipsis")
    subscript: list[int | slice | EllipsisType | None] = []
    for position, (start, stop, step) in enumerate(zip(begin, end, strides)):
        bit = 1 << position
        if ellipsis_mask & bit:
            subscript.append(...)
        elif new_axis_mask & bit:
            subscript.append(None)
        elif shrink_axis_mask & bit:
            require(step > 0, "needs a positive stride on an axis that it drops")
            subscript.append(start)
        else:
            subscript.append(slice(None if begin_mask & bit else start, None if end_mask & bit else stop, step))
    return tuple(subscript if ... in subscript else [*subscript, ...])


def strided_slice(x: Array, begin: Ints, end: Ints, strides: Ints, **masks: int) -> Array:
    return x[subscript_of(begin, end, strides, **masks)]


def split(axis: int, x: Array, *, result_types: Sequence[Type]) -> list[Array]:
    return np.split(x, len(result_types), normalize_axis(axis, x.ndim))


def split_by_sizes(x: Array, sizes: Ints, axis: int) -> list[Array]:
    whole = x.shape[normalize_axis(axis, x.ndim)]
    known = [whole - sum(sizes) - 1 if size == -1 else size for size in sizes]
    fits = sizes.count(-1) <= 1 and min(known) >= 0 and sum(known) == whole
    require(fits, f"cannot split {whole} elements into {list(sizes)}")
    return np.split(x, list(accumulate(known[:-1])), axis)


def unpack(x: Array, *, axis: int = 0, result_types: Sequence[Type]) -> list[Array]:
    rows = np.moveaxis(x, axis, 0)
    require(len(rows) == len(result_types), f"has {len(result_types)} results, but the axis has size {len(rows)}")
    return [rows[index, ...] for index in range(len(rows))]


def _clamped_window(x: Array, begin: Ints, size: Ints) -> Subscript:
    """XLA moves a window that sticks out back inside."""
    fits = len(begin) == len(size) == x.ndim and all(0 <= count <= whole for count, whole in zip(size, x.shape))
    require(fits, f"cannot place {list(size)} elements at {list(begin)} in shape {list(x.shape)}")
    starts = [min(max(start, 0), whole - count) for start, count, whole in zip(begin, size, x.shape)]
    return (*[slice(start, start + count) for start, count in zip(starts, size)], ...)


def dynamic_slice(x: Array, begin: Ints, size: Ints) -> Array:
    return x[_clamped_window(x, begin, size)]


def update_dynamic_slice(x: Array, update: Array, begin: Ints) -> Array:
    updated = writable(x)
    updated[_clamped_window(x, begin, update.shape)] = update
    return updated
