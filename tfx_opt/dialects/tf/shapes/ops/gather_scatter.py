"""Ops that read or write at computed indices."""

from __future__ import annotations

from tfx_opt.dialects.tf.shapes.query import Query
from tfx_opt.dialects.tf.shapes.registry import shape_of
from tfx_opt.ir import DYNAMIC
from tfx_opt.shapes.dims import (
    VECTOR,
    Dims,
    at_least,
    dim,
    gathered,
    joined,
    part,
    same_shape,
)


@shape_of("Gather")
def gather_rows(op: Query) -> Dims:
    return joined(op.shape(1), part(at_least(op.shape(0), 1), 1))


@shape_of("GatherV2")
def gather(op: Query) -> Dims:
    params, indices, batch = at_least(op.shape(0), 1), op.shape(1), op.int_attr("batch_dims", 0)
    op.require_scalars(2)
    return gathered(params, indices, op.integer(2), batch)


def gathered_slices(params: Dims, indices: Dims) -> Dims:
    """Each row of `indices` picks a slice of `params`."""
    depth = dim(at_least(indices, 1), -1)
    return None if depth == DYNAMIC else joined(part(indices, 0, -1), part(at_least(params, depth), depth))


@shape_of("GatherNd")
def gather_nd(op: Query) -> Dims:
    return gathered_slices(op.shape(0), op.shape(1))


@shape_of("ScatterNd")
def scatter_nd(op: Query) -> Dims:
    return op.shape_in(2)


@shape_of("TensorScatterAdd TensorScatterMax TensorScatterMin TensorScatterSub TensorScatterUpdate")
def scatter_into(op: Query) -> Dims:
    return op.shape(0)


@shape_of("DynamicPartition")
def dynamic_partition(op: Query) -> Dims:
    data, partitions = op.shapes
    return None if partitions is None else joined(VECTOR, part(at_least(data, len(partitions)), len(partitions)))


@shape_of("DynamicStitch ParallelDynamicStitch")
def dynamic_stitch(op: Query) -> Dims:
    count = len(op.shapes) // 2
    pairs = zip(op.shapes[:count], op.shapes[count:])
    row = same_shape(*[part(at_least(data, len(where)), len(where)) for where, data in pairs if where is not None])
    rows = 0
    for index in range(count):
        if (indices := op.ints(index)) is None:
            return joined(VECTOR, row)
        rows = max(rows, max(indices, default=-1) + 1)
    return joined((rows,), row)
