"""Ops that search, sort or count."""

from typing import Literal

import numpy as np

from tfx_opt.kernels.arrays import Array, check_rank, check_shape, normalize_axis, zeros
from tfx_opt.kernels.dtypes import Kind
from tfx_opt.kernels.errors import require
from tfx_opt.kernels.indexing import scatter
from tfx_opt.kernels.operands import Indices
from tfx_opt.kernels.registry import kernel


def _replace_nans(x: Array, replacement: float) -> Array:
    """A NaN loses every comparison in TensorFlow, but wins them in numpy."""
    return np.where(np.isnan(x), replacement, x) if x.dtype.kind == "f" else x


@kernel("tf.ArgMax", takes=Kind.REAL | Kind.BOOL)
def arg_max(x: Array, axis: int) -> Array:
    return np.asarray(_replace_nans(x, -np.inf).argmax(normalize_axis(axis, x.ndim)))


@kernel("tf.ArgMin", takes=Kind.REAL | Kind.BOOL)
def arg_min(x: Array, axis: int) -> Array:
    return np.asarray(_replace_nans(x, np.inf).argmin(normalize_axis(axis, x.ndim)))


@kernel("tf.TopKV2", takes=Kind.REAL)
def top_k(x: Array, k: int) -> tuple[Array, Array]:
    width = x.shape[-1]
    require(0 <= k <= width, f"cannot take the top {k} of {width}")
    # Sorting the mirror image puts the lower index first among equals, without negating anything.
    indices = width - 1 - np.argsort(x[..., ::-1], kind="stable")[..., ::-1][..., :k]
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


def _search_rows(rows: Array, values: Array, side: Literal["left", "right"]) -> Array:
    check_rank(rows, 2, "sorted inputs")
    check_shape(values, [len(rows), values.shape[-1]], "values")
    found = [np.searchsorted(row, wanted, side) for row, wanted in zip(rows, values)]
    return np.array(found, np.int64).reshape(values.shape)


@kernel("tf.LowerBound", takes=Kind.REAL)
def lower_bound(rows: Array, values: Array) -> Array:
    return _search_rows(rows, values, "left")


@kernel("tf.UpperBound", takes=Kind.REAL)
def upper_bound(rows: Array, values: Array) -> Array:
    return _search_rows(rows, values, "right")


@kernel("tf.Bucketize", takes=Kind.REAL)
def bucketize(x: Array, *, boundaries: tuple[float, ...]) -> Array:
    require(list(boundaries) == sorted(boundaries), "needs sorted boundaries")
    return np.searchsorted(boundaries, x, "right")


@kernel("tf.Bincount", takes=Kind.NUMBER)
def count_bins(bins: Indices, size: int, weights: Array) -> Array:
    if weights.size:
        check_shape(weights, bins.shape, "weights")
    is_kept = bins < size
    amounts = weights[is_kept] if weights.size else np.ones((), weights.dtype)
    return scatter(zeros([size], weights.dtype), bins[is_kept], amounts, np.add)
