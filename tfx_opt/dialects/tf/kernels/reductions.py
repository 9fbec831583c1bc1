"""Reductions over axes and over segments, and running totals."""

import dataclasses
import math
from functools import reduce

import numpy as np

from tfx_opt.kernels.operands import Indices
from tfx_opt.kernels.registry import Folds, kernel
from tfx_opt.kernels.values import RunValue, TensorList, dereference
from tfx_opt.numerics.arrays import Array, check_shape, check_size, has_nan, normalize_axis, splat, total
from tfx_opt.numerics.dtypes import DType, Kind, finite_range, kind_of
from tfx_opt.numerics.errors import require
from tfx_opt.numerics.indexing import scatter


def _axes(x: Array, axes: Array) -> tuple[int, ...]:
    return tuple([normalize_axis(axis, x.ndim) for axis in axes.ravel().tolist()])


def _reduce(combine: np.ufunc, x: Array, axes: Array, keep_dims: bool, initial: float) -> Array:
    return np.asarray(combine.reduce(x, _axes(x, axes), x.dtype, keepdims=keep_dims, initial=initial))


def _extremes(dtype: DType) -> tuple[float, float]:
    return (-math.inf, math.inf) if kind_of(dtype) is Kind.FLOAT else finite_range(dtype)


@kernel("tf.Sum", takes=Kind.NUMBER)
def reduce_sum(x: Array, axes: Indices, *, keep_dims: bool = False) -> Array:
    return total(x, _axes(x, axes), keep_dims) if axes.size else x


@kernel("tf.Prod", takes=Kind.NUMBER)
def reduce_product(x: Array, axes: Indices, *, keep_dims: bool = False) -> Array:
    return _reduce(np.multiply, x, axes, keep_dims, 1) if axes.size else x


@kernel("tf.Max", takes=Kind.REAL)
def reduce_max(x: Array, axes: Indices, *, keep_dims: bool = False) -> Array:
    return _reduce(np.maximum, x, axes, keep_dims, _extremes(x.dtype)[0])


@kernel("tf.Min", takes=Kind.REAL)
def reduce_min(x: Array, axes: Indices, *, keep_dims: bool = False) -> Array:
    return _reduce(np.minimum, x, axes, keep_dims, _extremes(x.dtype)[1])


@kernel("tf.All", takes=Kind.BOOL)
def reduce_all(x: Array, axes: Indices, *, keep_dims: bool = False) -> Array:
    return _reduce(np.logical_and, x, axes, keep_dims, True)


@kernel("tf.Any", takes=Kind.BOOL)
def reduce_any(x: Array, axes: Indices, *, keep_dims: bool = False) -> Array:
    return _reduce(np.logical_or, x, axes, keep_dims, False)


def _divide_by_count(sums: Array, count: Array) -> Array:
    count = count.astype(sums.dtype)
    if kind_of(sums.dtype) is Kind.INTEGER:
        return (sums - np.fmod(sums, count)) // count
    return sums / count


@kernel("tf.Mean", takes=Kind.NUMBER)
def reduce_mean(x: Array, axes: Indices, *, keep_dims: bool = False) -> Array:
    count = np.array(math.prod([x.shape[axis] for axis in _axes(x, axes)]))
    if kind_of(x.dtype) is Kind.INTEGER:
        x = x.astype(np.uint64 if x.dtype.kind == "u" else np.int64)
    return _divide_by_count(reduce_sum(x, axes, keep_dims=keep_dims), count)


@kernel("tf.EuclideanNorm", takes=Kind.INEXACT)
def euclidean_norm(x: Array, axes: Indices, *, keep_dims: bool = False) -> Array:
    return np.sqrt(reduce_sum(np.asarray(x * x.conj()), axes, keep_dims=keep_dims))


@kernel("tf.L2Loss", takes=Kind.FLOAT)
def l2_loss(x: Array) -> Array:
    return np.asarray((x * x).sum() / 2)


@kernel("tf.AddN", "tf.AccumulateNV2")
def add_n(terms: list[RunValue]) -> RunValue:
    terms = [dereference(term) for term in terms]
    tensors = [term for term in terms if isinstance(term, np.ndarray)]
    lists = [term for term in terms if isinstance(term, TensorList)]
    require(terms and len(terms) in (len(tensors), len(lists)), "needs tensors or tensor lists")
    return _add_tensors(tensors) if tensors else reduce(_add_lists, lists)


def _add_tensors(terms: list[Array]) -> Array:
    check_size(terms[0].shape)
    for term in terms:
        check_shape(term, terms[0].shape, "an operand")
        require(term.dtype == terms[0].dtype and kind_of(term.dtype) in Kind.NUMBER, "needs numbers of one type")
    # TensorFlow adds in groups of eight after the odd ones out, and the grouping shows in the last bit.
    first = (len(terms) - 2) % 8 + 2
    groups = [terms[:first], *[terms[start : start + 8] for start in range(first, len(terms), 8)]]
    return np.asarray(reduce(np.add, [reduce(np.add, group) for group in groups]), terms[0].dtype)


def _add_lists(left: TensorList, right: TensorList) -> TensorList:
    require(len(left.items) == len(right.items), "needs tensor lists of one length")
    pairs = zip(left.items, right.items)
    items = [b if a is None else a if b is None else _add_tensors([a, b]) for a, b in pairs]
    return dataclasses.replace(left, items=tuple(items))


def _scan(combine: np.ufunc, identity: float, x: Array, axis: int, exclusive: bool, reverse: bool) -> Array:
    step = -1 if reverse else 1
    totals = combine.accumulate(np.moveaxis(x, axis, 0)[::step], dtype=x.dtype)
    if exclusive:
        totals = np.concatenate([np.full_like(totals[:1], identity), totals[:-1]])
    return np.moveaxis(totals[::step], 0, axis)


@kernel("tf.Cumsum", takes=Kind.NUMBER)
def running_sum(x: Array, axis: int, *, exclusive: bool = False, reverse: bool = False) -> Array:
    return _scan(np.add, 0, x, axis, exclusive, reverse)


@kernel("tf.Cumprod", takes=Kind.NUMBER)
def running_product(x: Array, axis: int, *, exclusive: bool = False, reverse: bool = False) -> Array:
    return _scan(np.multiply, 1, x, axis, exclusive, reverse)


@kernel("tf.CumulativeLogsumexp", takes=Kind.FLOAT, folds=Folds.WITHOUT_NANS)
def running_log_sum_exp(x: Array, axis: int, *, exclusive: bool = False, reverse: bool = False) -> Array:
    return _scan(np.logaddexp, -math.inf, x, axis, exclusive, reverse)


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


@kernel("tf.UnsortedSegmentSum", "tf.SegmentSumV2", takes=Kind.NUMBER)
def segment_sum(x: Array, ids: Indices, count: int) -> Array:
    return _segments(np.add, 0, x, ids, count)


@kernel("tf.UnsortedSegmentProd", "tf.SegmentProdV2", takes=Kind.NUMBER)
def segment_product(x: Array, ids: Indices, count: int) -> Array:
    return _segments(np.multiply, 1, x, ids, count)


@kernel("tf.UnsortedSegmentMax", "tf.SegmentMaxV2", takes=Kind.REAL)
def segment_max(x: Array, ids: Indices, count: int, *, result_dtype: DType) -> Array:
    return _segments(np.maximum, finite_range(result_dtype)[0], x, ids, count)


@kernel("tf.UnsortedSegmentMin", "tf.SegmentMinV2", takes=Kind.REAL)
def segment_min(x: Array, ids: Indices, count: int, *, result_dtype: DType) -> Array:
    return _segments(np.minimum, finite_range(result_dtype)[1], x, ids, count)


def _sorted_segments(combine: np.ufunc, if_empty: int, x: Array, ids: Array) -> Array:
    check_shape(ids, [len(x)], "segment ids")
    require((np.diff(ids, prepend=0) >= 0).all(), "needs segment ids that are sorted and not negative")
    present, starts = np.unique(ids, return_index=True)
    empty = splat(if_empty, (int(ids.max(initial=-1)) + 1, *x.shape[1:]), x.dtype)
    if combine in (np.maximum, np.minimum) and has_nan(x):
        initial = -math.inf if combine is np.maximum else math.inf
        return scatter(empty, present, _segments(combine, initial, x, ids, len(empty))[present])
    return scatter(empty, present, combine.reduceat(x, starts, dtype=x.dtype))


@kernel("tf.SegmentSum", takes=Kind.NUMBER)
def sorted_segment_sum(x: Array, ids: Indices) -> Array:
    return _sorted_segments(np.add, 0, x, ids)


@kernel("tf.SegmentProd", takes=Kind.NUMBER)
def sorted_segment_product(x: Array, ids: Indices) -> Array:
    return _sorted_segments(np.multiply, 1, x, ids)


@kernel("tf.SegmentMax", takes=Kind.REAL, folds=Folds.WITHOUT_NANS)
def sorted_segment_max(x: Array, ids: Indices) -> Array:
    return _sorted_segments(np.maximum, 0, x, ids)


@kernel("tf.SegmentMin", takes=Kind.REAL, folds=Folds.WITHOUT_NANS)
def sorted_segment_min(x: Array, ids: Indices) -> Array:
    return _sorted_segments(np.minimum, 0, x, ids)


@kernel("tf.SegmentMean", takes=Kind.NUMBER)
def sorted_segment_mean(x: Array, ids: Indices) -> Array:
    totals = sorted_segment_sum(x, ids)
    return _divide_by_count(totals, np.bincount(ids).clip(min=1).reshape(-1, *[1] * (x.ndim - 1)))
