"""Ragged tensors, each given as its row splits and its values."""

import math

import numpy as np

from tfx_opt.dialects.tf.kernels.row_partitions import check_nested_splits, rows_and_columns, splits_of, to_sparse
from tfx_opt.kernels.operands import Indices
from tfx_opt.kernels.registry import kernel
from tfx_opt.numerics.arrays import Array, check_indices, check_rank, check_size, writable
from tfx_opt.numerics.dtypes import Kind, kind_of
from tfx_opt.numerics.errors import UnsupportedError, require


def _nested_splits(partitions: list[Array], kinds: tuple[str, ...]) -> list[Array]:
    require(len(partitions) == len(kinds), f"has {len(kinds)} kinds of partition for {len(partitions)} operands")
    nested: list[Array] = []
    count = None
    for kind, partition in zip(kinds, partitions):
        if kind == "FIRST_DIM_SIZE" and count is None:
            count = int(partition.item())
            continue
        if kind == "VALUE_ROWIDS" and count is not None:
            check_rank(partition, 1, "row ids")
            check_size([count])
            check_indices(partition, count)
            require((np.diff(partition) >= 0).all(), "needs row ids that are sorted")
            partition = splits_of(np.bincount(partition, minlength=count))
        elif kind != "ROW_SPLITS":
            raise UnsupportedError(f"cannot partition rows by {list(kinds)}")
        nested.append(partition)
        count = int(partition[-1])
    return nested


@kernel("tf.RaggedTensorToTensor")
def to_dense(
    shape: Indices, values: Array, default: Array, partitions: list[Indices], *, row_partition_types: tuple[str, ...]
) -> Array:
    """Rows are cut or padded to `shape`, in which -1 stands for the longest, or as a scalar for all."""
    nested = _nested_splits(partitions, row_partition_types)
    check_nested_splits(nested, len(values))
    indices, bounds = to_sparse(nested)
    natural = [*bounds.tolist(), *values.shape[1:]]
    asked = shape.tolist() if shape.ndim else [shape.item()] * len(natural)
    require(shape.ndim or shape == -1, "needs a shape that is a vector, or -1")
    require(len(asked) == len(natural) and min(asked) >= -1, f"cannot give {natural} the shape {asked}")
    sizes = [bound if size == -1 else size for size, bound in zip(asked, natural)]
    require(sizes[len(bounds) :] == natural[len(bounds) :], f"cannot give {natural} the shape {asked}")
    check_size(sizes)
    dense = writable(np.broadcast_to(np.broadcast_to(default, values.shape[1:]), sizes))
    fits = (indices < sizes[: len(bounds)]).all(1)
    dense[tuple(indices[fits].T)] = values[fits]
    return dense


@kernel("tf.RaggedTensorToSparse")
def as_sparse(nested: list[Indices], values: Array) -> tuple[Array, Array, Array]:
    check_nested_splits(nested, len(values))
    indices, bounds = to_sparse(nested)
    inner = values.shape[1:]
    within = np.indices(inner, np.int64).reshape(len(inner), math.prod(inner)).T
    indices = np.hstack([np.repeat(indices, len(within), 0), np.tile(within, (len(values), 1))])
    return indices, values.ravel(), np.array([*bounds, *inner])


@kernel("tf.RaggedGather")
def gather_rows(nested: list[Indices], values: Array, indices: Indices) -> list[Array]:
    check_nested_splits(nested, len(values))
    check_indices(indices, len(nested[0]) - 1)
    results = [np.arange(math.prod(indices.shape[:axis]) + 1) * indices.shape[axis] for axis in range(1, indices.ndim)]
    chosen = indices.ravel()
    for splits in nested:
        results.append(splits_of(np.diff(splits)[chosen]))
        rows, columns = rows_and_columns(results[-1])
        chosen = splits[chosen][rows] + columns
    check_size([len(chosen), *values.shape[1:]])
    return [*results, values[chosen]]


@kernel("tf.RaggedRange", takes=Kind.INTEGER | Kind.FLOAT)
def ranges(starts: Array, limits: Array, steps: Array) -> tuple[Array, Array]:
    require(len({x.shape for x in (starts, limits, steps) if x.ndim}) <= 1, "needs scalars or vectors of one length")
    starts, limits, steps = np.broadcast_arrays(*np.atleast_1d(starts, limits, steps))
    check_rank(starts, 1, "starts")
    require(steps.all(), "needs steps that are not zero")
    if kind_of(starts.dtype) is Kind.INTEGER:
        lengths = [max(-((a - b) // step), 0) for a, b, step in zip(starts.tolist(), limits.tolist(), steps.tolist())]
    else:
        lengths = [max(math.ceil(quotient), 0) for quotient in (limits - starts) / steps]
    check_size([sum(lengths)])
    rows = [np.full(length, step) for length, step in zip(lengths, steps)]
    for row, start in zip(rows, starts):
        row[:1] = start
        np.cumsum(row, out=row)  # TensorFlow adds step after step, which shows in floats.
    return splits_of(lengths), np.concatenate([starts[:0], *rows])
