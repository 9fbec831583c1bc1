"""Counting how often each number occurs, in a whole tensor or in each of its rows."""

import numpy as np

from tfx_opt.dialects.tf.kernels.row_partitions import check_splits, rows_and_columns
from tfx_opt.kernels.operands import Indices, Ints
from tfx_opt.kernels.registry import kernel
from tfx_opt.numerics.arrays import Array, check_indices, check_rank, check_shape, check_size, zeros
from tfx_opt.numerics.dtypes import Kind
from tfx_opt.numerics.errors import require
from tfx_opt.numerics.indexing import scatter


def _count(rows: Array, height: int, bins: Array, size: int, weights: Array, is_binary: bool) -> Array:
    """Bins past the size are dropped, and empty weights stand for ones."""
    check_size([height, size])
    check_indices(rows, height)
    require((bins >= 0).all(), "needs bins that are not negative")
    if weights.size:
        check_shape(weights, bins.shape, "weights")
    is_kept = bins < size
    amounts = weights[is_kept] if weights.size and not is_binary else np.ones((), weights.dtype)
    places = (rows * size + bins)[is_kept]
    counts = scatter(zeros([height * size], weights.dtype), places, amounts, None if is_binary else np.add)
    return counts.reshape(height, size)


@kernel("tf.Bincount", takes=Kind.NUMBER)
def count_all(bins: Indices, size: int, weights: Array, *, binary_output: bool = False) -> Array:
    return _count(np.array(0), 1, bins, size, weights, binary_output).reshape(size)


@kernel("tf.DenseBincount", takes=Kind.REAL)
def count_dense(bins: Indices, size: int, weights: Array, *, binary_output: bool = False) -> Array:
    if bins.ndim <= 1:
        return count_all(bins, size, weights, binary_output=binary_output)
    check_rank(bins, 2, "bins")
    return _count(np.arange(len(bins))[:, None], len(bins), bins, size, weights, binary_output)


@kernel("tf.RaggedBincount", takes=Kind.REAL)
def count_ragged(splits: Indices, bins: Indices, size: int, weights: Array, *, binary_output: bool = False) -> Array:
    check_rank(bins, 1, "bins")
    check_splits(splits, len(bins))
    return _count(rows_and_columns(splits)[0], len(splits) - 1, bins, size, weights, binary_output)


@kernel("tf.SparseBincount", takes=Kind.REAL)
def count_sparse(
    indices: Indices, bins: Indices, shape: Ints, size: int, weights: Array, *, binary_output: bool = False
) -> Array:
    check_rank(bins, 1, "bins")
    check_shape(indices, [len(bins), len(shape)], "indices")
    if len(shape) == 1:
        return count_all(bins, size, weights, binary_output=binary_output)
    return _count(indices[:, 0], shape[0], bins, size, weights, binary_output)
