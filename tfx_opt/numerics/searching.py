"""Searching and sorting."""

import numpy as np

from tfx_opt.numerics.arrays import Array, check_rank, normalize_axis, replace_nans
from tfx_opt.numerics.errors import require


def arg_max(x: Array, axis: int) -> Array:
    return np.asarray(replace_nans(x, -np.inf).argmax(normalize_axis(axis, x.ndim)))


def arg_min(x: Array, axis: int) -> Array:
    return np.asarray(replace_nans(x, np.inf).argmin(normalize_axis(axis, x.ndim)))


def top_k(x: Array, k: int) -> tuple[Array, Array]:
    width = x.shape[-1]
    require(0 <= k <= width, f"cannot take the top {k} of {width}")
    # Sorting the mirror image puts the lower index first among equals, without negating anything.
    indices = width - 1 - np.argsort(replace_nans(x, -np.inf)[..., ::-1], kind="stable")[..., ::-1][..., :k]
    return np.take_along_axis(x, indices, -1), indices


def where(x: Array) -> Array:
    require(x.ndim, "needs an operand of rank 1 or more")
    return np.argwhere(x)


def unique_with_counts(x: Array) -> tuple[Array, Array, Array]:
    """In order of first appearance."""
    check_rank(x, 1, "an input")
    _, firsts, inverse, counts = np.unique(x, True, True, True, equal_nan=False)
    order = np.argsort(firsts)
    return x[firsts[order]], np.argsort(order)[inverse], counts[order]


def unique(x: Array) -> tuple[Array, Array]:
    return unique_with_counts(x)[:2]


def bucketize(x: Array, *, boundaries: tuple[float, ...]) -> Array:
    require(list(boundaries) == sorted(boundaries), "needs sorted boundaries")
    return np.searchsorted(boundaries, x, "right")
