"""Ops that pick or place elements by index. An index out of range is an error, as on TensorFlow's CPU."""

from collections.abc import Sequence

import numpy as np

from tfx_opt.ir.types import Type
from tfx_opt.kernels.operands import Indices, Ints
from tfx_opt.kernels.registry import kernel
from tfx_opt.numerics.arrays import Array, check_indices, check_shape, check_size, zeros
from tfx_opt.numerics.dtypes import Kind
from tfx_opt.numerics.indexing import gather, gather_nd, scatter, scatter_nd


@kernel("tf.Gather", keeps_splats=True)
def gather_rows(x: Array, indices: Indices) -> Array:
    return gather(x, indices)


@kernel("tf.GatherV2", keeps_splats=True)
def gather_on_axis(x: Array, indices: Indices, axis: int, *, batch_dims: int = 0) -> Array:
    return gather(x, indices, axis, batch_dims)


@kernel("tf.GatherNd")
def gather_slices(x: Array, indices: Indices) -> Array:
    return gather_nd(x, indices)


@kernel("tf.ScatterNd", takes=Kind.NUMBER | Kind.BOOL)
def scatter_into_zeros(indices: Indices, updates: Array, shape: Ints) -> Array:
    return scatter_nd(zeros(shape, updates.dtype), indices, updates, np.add)


@kernel("tf.TensorScatterUpdate")
def scatter_update(x: Array, indices: Indices, updates: Array) -> Array:
    return scatter_nd(x, indices, updates)


@kernel("tf.TensorScatterAdd", takes=Kind.NUMBER)
def scatter_add(x: Array, indices: Indices, updates: Array) -> Array:
    return scatter_nd(x, indices, updates, np.add)


@kernel("tf.TensorScatterSub", takes=Kind.NUMBER)
def scatter_subtract(x: Array, indices: Indices, updates: Array) -> Array:
    return scatter_nd(x, indices, updates, np.subtract)


@kernel("tf.TensorScatterMin", takes=Kind.REAL)
def scatter_minimum(x: Array, indices: Indices, updates: Array) -> Array:
    return scatter_nd(x, indices, updates, np.minimum)


@kernel("tf.TensorScatterMax", takes=Kind.REAL)
def scatter_maximum(x: Array, indices: Indices, updates: Array) -> Array:
    return scatter_nd(x, indices, updates, np.maximum)


@kernel("tf.InplaceUpdate")
def update_rows(x: Array, indices: Indices, rows: Array) -> Array:
    return scatter(x, indices % len(x), rows)


@kernel("tf.InplaceAdd", takes=Kind.NUMBER)
def add_to_rows(x: Array, indices: Indices, rows: Array) -> Array:
    return scatter(x, indices % len(x), rows, np.add)


@kernel("tf.DynamicPartition")
def partition(x: Array, partitions: Indices, *, result_types: Sequence[Type]) -> list[Array]:
    check_shape(partitions, x.shape[: partitions.ndim], "partitions")
    check_indices(partitions, len(result_types))
    return [x[partitions == number] for number in range(len(result_types))]


@kernel("tf.DynamicStitch", "tf.ParallelDynamicStitch")
def stitch(indices: list[Indices], parts: list[Array]) -> Array:
    row_shape = parts[0].shape[indices[0].ndim :]
    for numbers, part in zip(indices, parts):
        check_shape(part, numbers.shape + row_shape, "data")
    check_size([sum(part.size for part in parts)])
    all_numbers = np.concatenate([numbers.ravel() for numbers in indices])
    rows = np.concatenate([part.reshape(numbers.size, *row_shape) for numbers, part in zip(indices, parts)])
    return scatter(zeros((int(all_numbers.max(initial=-1)) + 1, *row_shape), rows.dtype), all_numbers, rows)
