"""Sparse tensors, as indices, values and a shape."""

import numpy as np

from tfx_opt.numerics.arrays import (
    Array,
    Indices,
    Ints,
    check_rank,
    check_scalars,
    check_shape,
    splat,
)
from tfx_opt.numerics.errors import require
from tfx_opt.numerics.indexing import scatter_nd


def check_sparse(indices: Array, values: Array, shape: Ints) -> None:
    check_rank(values, 1, "values")
    check_shape(indices, [len(values), len(shape)], "indices")
    require(min(shape, default=0) >= 0, f"cannot have the dense shape {list(shape)}")


def row_major_order(indices: Array) -> Array:
    return np.lexsort(indices.T[::-1]) if indices.size else np.arange(len(indices))


def to_dense(indices: Indices, shape: Ints, values: Array, default: Array, *, validate_indices: bool = True) -> Array:
    check_scalars(default)
    vectors = indices if indices.ndim == 2 else indices.reshape(-1, 1)
    check_shape(vectors, [len(vectors), len(shape)], "indices")
    if values.ndim:
        check_shape(values, [len(vectors)], "values")
    dense = scatter_nd(splat(default, shape, values.dtype), vectors, np.broadcast_to(values, len(vectors)))
    if validate_indices and len(vectors) > 1:
        places = np.ravel_multi_index(tuple(vectors.T), shape)
        require((np.diff(places) > 0).all(), "needs indices that are in order and do not repeat")
    return dense
