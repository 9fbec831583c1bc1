"""Reductions over axes and over segments, and running totals."""

import math

import numpy as np

from tfx_opt.numerics.arrays import Array, Indices, check_shape, has_nan, normalize_axis, splat, total
from tfx_opt.numerics.dtypes import DType, Kind, finite_range, kind_of
from tfx_opt.numerics.errors import require
from tfx_opt.numerics.indexing import scatter


def reduced_axes(x: Array, axes: Array) -> tuple[int, ...]:
    return tuple([normalize_axis(axis, x.ndim) for axis in axes.ravel().tolist()])


def _reduce(combine: np.ufunc, x: Array, axes: Array, keep_dims: bool, initial: float) -> Array:
    return np.asarray(combine.reduce(x, reduced_axes(x, axes), x.dtype, keepdims=keep_dims, initial=initial))


def _extremes(dtype: DType) -> tuple[float, float]:
    return (-math.inf, math.inf) if kind_of(dtype) is Kind.FLOAT else finite_range(dtype)


def reduce_sum(x: Array, axes: Indices, *, keep_dims: bool = False) -> Array:
    return total(x, reduced_axes(x, axes), keep_dims) if axes.size else x


def reduce_product(x: Array, axes: Indices, *, keep_dims: bool = False) -> Array:
    return _reduce(np.multiply, x, axes, keep_dims, 1) if axes.size else x


def reduce_max(x: Array, axes: Indices, *, keep_dims: bool = False) -> Array:
    return _reduce(np.maximum, x, axes, keep_dims, _extremes(x.dtype)[0])


def reduce_min(x: Array, axes: Indices, *, keep_dims: bool = False) -> Array:
    return _reduce(np.minimum, x, axes, keep_dims, _extremes(x.dtype)[1])


def reduce_all(x: Array, axes: Indices, *, keep_dims: bool = False) -> Array:
    return _reduce(np.logical_and, x, axes, keep_dims, True)


def reduce_any(x: Array, axes: Indices, *, keep_dims: bool = False) -> Array:
    return _reduce(np.logical_or, x, axes, keep_dims, False)


def divide_by_count(sums: Array, count: Array) -> Array:
    count = count.astype(sums.dtype)
    if kind_of(sums.dtype) is Kind.INTEGER:
        return (sums - np.fmod(sums, count)) // count
    return sums / count


def reduce_mean(x: Array, axes: Indices, *, keep_dims: bool = False) -> Array:
    count = np.array(math.prod([x.shape[axis] for axis in reduced_axes(x, axes)]))
    if kind_of(x.dtype) is Kind.INTEGER:
        x = x.astype(np.uint64 if x.dtype.kind == "u" else np.int64)
    return divide_by_count(reduce_sum(x, axes, keep_dims=keep_dims), count)


def scan(combine: np.ufunc, identity: float, x: Array, axis: int, exclusive: bool, reverse: bool) -> Array:
    step = -1 if reverse else 1
    totals = combine.accumulate(np.moveaxis(x, axis, 0)[::step], dtype=x.dtype)
    if exclusive:
        totals = np.concatenate([np.full_like(totals[:1], identity), totals[:-1]])
    return np.moveaxis(totals[::step], 0, axis)


def running_sum(x: Array, axis: int, *, exclusive: bool = False, reverse: bool = False) -> Array:
    return scan(np.add, 0, x, axis, exclusive, reverse)


def _segments(combine: np.ufunc, initial: float, x: Array, ids: Array, count: int) -> Array:
    """Rows with a negative id are dropped."""
    check_shape(ids, x.shape[: ids.ndim], "segment ids")
    is_kept = ids >= 0
    start = splat(initial, (count, *x.shape[ids.ndim :]), x.dtype)
    if combine in (np.maximum, np.minimum) and has_nan(x):
        return _extremes_after_nans(combine, start, x[is_kept], ids[is_kept])
    return scatter(start, ids[is_kept], x[is_kept], combine)


def _extremes_after_nans(combine: np.ufunc, start: Array, x: Array, ids: Array) -> Array:
    """A NaN replaces the running extreme of its segment, and is replaced by the next element."""
    places = np.broadcast_to(np.arange(len(x)).reshape(-1, *[1] * (x.ndim - 1)), x.shape)
    nowhere = splat(-1, start.shape, places.dtype)
    last_nans = scatter(nowhere, ids, np.where(np.isnan(x), places, -1), np.maximum)
    extremes = scatter(start, ids, np.where(places > last_nans[ids], x, np.nan), combine)
    ends_in_nan = (last_nans >= 0) & (last_nans == scatter(nowhere, ids, places, np.maximum))
    return np.where(ends_in_nan, np.nan, extremes)


def segment_sum(x: Array, ids: Indices, count: int) -> Array:
    return _segments(np.add, 0, x, ids, count)


def segment_product(x: Array, ids: Indices, count: int) -> Array:
    return _segments(np.multiply, 1, x, ids, count)


def segment_max(x: Array, ids: Indices, count: int, *, result_dtype: DType) -> Array:
    return _segments(np.maximum, finite_range(result_dtype)[0], x, ids, count)


def segment_min(x: Array, ids: Indices, count: int, *, result_dtype: DType) -> Array:
    return _segments(np.minimum, finite_range(result_dtype)[1], x, ids, count)


def sorted_segments(combine: np.ufunc, if_empty: int, x: Array, ids: Array) -> Array:
    check_shape(ids, [len(x)], "segment ids")
    require((np.diff(ids, prepend=0) >= 0).all(), "needs segment ids that are sorted and not negative")
    present, starts = np.unique(ids, return_index=True)
    empty = splat(if_empty, (int(ids.max(initial=-1)) + 1, *x.shape[1:]), x.dtype)
    if combine in (np.maximum, np.minimum) and has_nan(x):
        initial = -math.inf if combine is np.maximum else math.inf
        return scatter(empty, present, _segments(combine, initial, x, ids, len(empty))[present])
    return scatter(empty, present, combine.reduceat(x, starts, dtype=x.dtype))


def sorted_segment_sum(x: Array, ids: Indices) -> Array:
    return sorted_segments(np.add, 0, x, ids)
