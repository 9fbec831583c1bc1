"""Products and bands of matrices."""

import math

import numpy as np

from tfx_opt.numerics.arrays import (
    Array,
    Ints,
    check_size,
)
from tfx_opt.numerics.errors import require


def check_matrices(x: Array) -> None:
    require(x.ndim >= 2, f"needs an operand of rank 2 or more, but got shape {list(x.shape)}")


def adjoint_of(x: Array) -> Array:
    return x.swapaxes(-1, -2).conj()


def batch_matmul(x: Array, y: Array, *, adj_x: bool = False, adj_y: bool = False) -> Array:
    check_matrices(x)
    check_matrices(y)
    x, y = adjoint_of(x) if adj_x else x, adjoint_of(y) if adj_y else y
    require(x.shape[-1] == y.shape[-2], f"cannot multiply shapes {list(x.shape)} and {list(y.shape)}")
    shape = (*np.broadcast_shapes(x.shape[:-2], y.shape[:-2]), x.shape[-2], y.shape[-1])
    check_size(shape)
    if y.ndim == 2 and x.size:
        x = x.reshape(-1, x.shape[-1])  # One large product is faster than many small ones.
    return multiply(_for_blas(x), _for_blas(y)).reshape(shape)


def multiply(x: Array, y: Array) -> Array:
    """`x @ y`. BLAS has no integers, so they go through the narrowest floats in which no sum is rounded."""
    if x.dtype.kind == "i" and x.dtype == y.dtype and x.size and y.size:
        bound = x.shape[-1] * math.prod(max(-int(each.min()), int(each.max())) for each in (x, y))
        if bound <= 2**53:
            exact = np.float32 if bound <= 2**24 else np.float64
            sums = x.astype(exact) @ y.astype(exact)
            return np.asarray(sums if bound <= np.iinfo(x.dtype).max else sums.astype(np.int64)).astype(x.dtype)
    return np.asarray(x @ y)


def _for_blas(x: Array) -> Array:
    """On other strides numpy falls back to a slow loop, which also rounds differently."""
    return x if x.flags.forc else np.ascontiguousarray(x)


class Band:
    """The diagonals from `k[0]` to `k[-1]` of a matrix, packed one to a row with the highest first."""

    def __init__(self, k: Ints, rows: int, columns: int, align: str) -> None:
        require(len(k) in (1, 2) and k[0] <= k[-1], f"needs one diagonal or a range of them, but got {list(k)}")
        for offset in k:
            require(not offset or -rows < offset < columns, f"has no diagonal {offset} in {rows}x{columns}")
        length = min(rows + min(k[-1], 0), columns - max(k[0], 0))
        self.packed_shape = (length,) if k[0] == k[-1] else (k[-1] - k[0] + 1, length)
        check_size(self.packed_shape)
        offsets = np.arange(k[-1], k[0] - 1, -1)[:, None]
        lengths = np.minimum(rows + np.minimum(offsets, 0), columns - np.maximum(offsets, 0))
        above, below = align.split("_")
        is_left = ((offsets >= 0) & (above == "LEFT")) | ((offsets <= 0) & (below == "LEFT"))
        steps = np.arange(length) - np.where(is_left, 0, length - lengths)
        is_used = (steps >= 0) & (steps < lengths)
        self.in_packed = (..., is_used.reshape(self.packed_shape))
        self.in_matrix = (
            ...,
            (steps - np.minimum(offsets, 0))[is_used],
            (steps + np.maximum(offsets, 0))[is_used],
        )
