"""Ops that search or sort."""

from collections.abc import Callable

import numpy as np

from tfx_opt.kernels.operands import Indices
from tfx_opt.kernels.registry import Folds, kernel
from tfx_opt.numerics.arrays import Array, check_rank, check_shape, normalize_axis, replace_nans
from tfx_opt.numerics.dtypes import Kind
from tfx_opt.numerics.errors import require


@kernel("tf.ArgMax", takes=Kind.REAL | Kind.BOOL)
def arg_max(x: Array, axis: int) -> Array:
    return np.asarray(replace_nans(x, -np.inf).argmax(normalize_axis(axis, x.ndim)))


@kernel("tf.ArgMin", takes=Kind.REAL | Kind.BOOL)
def arg_min(x: Array, axis: int) -> Array:
    return np.asarray(replace_nans(x, np.inf).argmin(normalize_axis(axis, x.ndim)))


@kernel("tf.TopKV2", takes=Kind.REAL, folds=Folds.WITHOUT_NANS)
def top_k(x: Array, k: int) -> tuple[Array, Array]:
    width = x.shape[-1]
    require(0 <= k <= width, f"cannot take the top {k} of {width}")
    # Sorting the mirror image puts the lower index first among equals, without negating anything.
    indices = width - 1 - np.argsort(replace_nans(x, -np.inf)[..., ::-1], kind="stable")[..., ::-1][..., :k]
    return np.take_along_axis(x, indices, -1), indices


@kernel("tf.InTopKV2", takes=Kind.FLOAT)
def in_top_k(predictions: Array, targets: Indices, k: int) -> Array:
    check_rank(predictions, 2, "predictions")
    check_shape(targets, predictions.shape[:1], "targets")
    is_valid = (targets >= 0) & (targets < predictions.shape[1])
    scores = np.take_along_axis(predictions, np.where(is_valid, targets, 0)[:, None], 1)
    return np.asarray(is_valid & np.isfinite(predictions).all(1) & ((predictions > scores).sum(1) < k))


@kernel("tf.Where", takes=Kind.NUMBER | Kind.BOOL)
def where(x: Array) -> Array:
    require(x.ndim, "needs an operand of rank 1 or more")
    return np.argwhere(x)


@kernel("tf.UniqueWithCounts", takes=Kind.ANY)
def unique_with_counts(x: Array) -> tuple[Array, Array, Array]:
    """In order of first appearance."""
    check_rank(x, 1, "an input")
    _, firsts, inverse, counts = np.unique(x, True, True, True, equal_nan=False)
    order = np.argsort(firsts)
    return x[firsts[order]], np.argsort(order)[inverse], counts[order]


@kernel("tf.Unique", takes=Kind.ANY)
def unique(x: Array) -> tuple[Array, Array]:
    return unique_with_counts(x)[:2]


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


@kernel("tf.Bucketize", takes=Kind.REAL)
def bucketize(x: Array, *, boundaries: tuple[float, ...]) -> Array:
    require(list(boundaries) == sorted(boundaries), "needs sorted boundaries")
    return np.searchsorted(boundaries, x, "right")
