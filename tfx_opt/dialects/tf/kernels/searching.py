"""Ops that search or sort."""

from collections.abc import Callable

import numpy as np

from tfx_opt.kernels.operands import Indices
from tfx_opt.kernels.registry import Folds, kernel
from tfx_opt.numerics.arrays import Array, check_rank, check_shape
from tfx_opt.numerics.dtypes import Kind
from tfx_opt.numerics.searching import arg_max, arg_min, bucketize, top_k, unique, unique_with_counts, where

kernel("tf.ArgMax", takes=Kind.REAL | Kind.BOOL)(arg_max)
kernel("tf.ArgMin", takes=Kind.REAL | Kind.BOOL)(arg_min)
kernel("tf.TopKV2", takes=Kind.REAL, folds=Folds.WITHOUT_NANS)(top_k)
kernel("tf.Where", takes=Kind.NUMBER | Kind.BOOL)(where)
kernel("tf.UniqueWithCounts", takes=Kind.ANY)(unique_with_counts)
kernel("tf.Unique", takes=Kind.ANY)(unique)
kernel("tf.Bucketize", takes=Kind.REAL)(bucketize)


@kernel("tf.InTopKV2", takes=Kind.FLOAT)
def in_top_k(predictions: Array, targets: Indices, k: int) -> Array:
    check_rank(predictions, 2, "predictions")
    check_shape(targets, predictions.shape[:1], "targets")
    is_valid = (targets >= 0) & (targets < predictions.shape[1])
    scores = np.take_along_axis(predictions, np.where(is_valid, targets, 0)[:, None], 1)
    return np.asarray(is_valid & np.isfinite(predictions).all(1) & ((predictions > scores).sum(1) < k))


@kernel("tf.ListDiff", takes=Kind.REAL | Kind.STRING)
def list_difference(x: Array, y: Array) -> tuple[Array, Array]:
    check_rank(x, 1, "an input")
    check_rank(y, 1, "an input")
    kept = np.flatnonzero(~np.isin(x, y))
    return x[kept], kept


def _search_rows(rows: Array, values: Array, lies_before: Callable[[Array], Array]) -> Array:
    """Bisects as C++ does. That decides the answer for a row with NaNs, which has no order."""
    check_rank(rows, 2, "sorted inputs")
    check_shape(values, [len(rows), values.shape[-1]], "values")
    first, count = np.zeros(values.shape, np.int64), np.full(values.shape, rows.shape[1])
    while count.any():
        half = count // 2
        middles = np.take_along_axis(rows, np.minimum(first + half, rows.shape[1] - 1), 1)
        goes_right = (count > 0) & lies_before(middles)
        first, count = np.where(goes_right, first + half + 1, first), np.where(goes_right, count - half - 1, half)
    return first


@kernel("tf.LowerBound", takes=Kind.REAL)
def lower_bound(rows: Array, values: Array) -> Array:
    return _search_rows(rows, values, lambda middles: middles < values)


@kernel("tf.UpperBound", takes=Kind.REAL)
def upper_bound(rows: Array, values: Array) -> Array:
    return _search_rows(rows, values, lambda middles: ~(values < middles))
