"""Products of matrices."""

import numpy as np

from tfx_opt.numerics.arrays import (
    Array,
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
    return (_for_blas(x) @ _for_blas(y)).reshape(shape)


def _for_blas(x: Array) -> Array:
    """On other strides numpy falls back to a slow loop, which also rounds differently."""
    return x if x.flags.forc else np.ascontiguousarray(x)
