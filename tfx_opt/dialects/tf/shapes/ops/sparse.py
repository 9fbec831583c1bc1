"""Sparse and ragged tensors."""

from __future__ import annotations

from tfx_opt.dialects.tf.shapes.query import Query
from tfx_opt.dialects.tf.shapes.registry import shape_of
from tfx_opt.ir import DYNAMIC
from tfx_opt.shapes.dims import (
    VECTOR,
    Dims,
    at_least,
    dim,
    joined,
    part,
    product,
    same_shape,
    same_size,
    total,
    unknown,
)


@shape_of("SparseToDense")
def sparse_to_dense(op: Query) -> Dims:
    return op.shape_in(1)


@shape_of("SparseReshape")
def sparse_reshape(op: Query) -> list[Dims]:
    new_shape = op.ranked(2, 1)
    return [(op.ranked(0, 2)[0], *new_shape), new_shape]


@shape_of("SparseAdd")
def sparse_add(op: Query) -> list[Dims]:
    dense_shape = op.ranked(2, 1)
    return [(DYNAMIC, *dense_shape), VECTOR, dense_shape]


@shape_of("SparseFillEmptyRows")
def sparse_fill_empty_rows(op: Query) -> list[Dims]:
    entries = same_size(op.ranked(0, 2)[0], *op.ranked(1, 1))
    return [(DYNAMIC, *op.ranked(2, 1)), VECTOR, (dim(op.shape_in(2), 0),), (entries,)]


@shape_of("SparseTensorDenseMatMul")
def sparse_matmul(op: Query) -> Dims:
    sparse, dense = op.shape_in(2), op.ranked(3, 2)
    return dim(sparse, 1 if op.flag("adjoint_a") else 0), dense[0 if op.flag("adjoint_b") else 1]


@shape_of("DeserializeSparse")
def deserialize_sparse(op: Query) -> list[Dims]:
    return [(DYNAMIC, DYNAMIC), VECTOR, VECTOR]


@shape_of("SerializeSparse")
def serialize_sparse(op: Query) -> Dims:
    return (3,)


@shape_of("SparseReorder")
def sparse_reorder(op: Query) -> list[Dims]:
    op.ranked(2, 1)
    return [op.ranked(0, 2), op.ranked(1, 1)]


@shape_of("SparseSlice")
def sparse_slice(op: Query) -> list[Dims]:
    return [(DYNAMIC, dim(op.shape(2), 0)), VECTOR, op.shape(2)]


@shape_of("SparseConcat")
def sparse_concat(op: Query) -> list[Dims]:
    """The operands are all the indices, then all the values, then all the shapes."""
    count = len(op.shapes) // 3
    indices = [op.ranked(index, 2) for index in range(count)]
    entries = total([same_size(rows, *op.ranked(count + index, 1)) for index, (rows, _) in enumerate(indices)])
    dense_shape = same_shape(*[op.ranked(2 * count + index, 1) for index in range(count)])
    return [(entries, same_size(*[rank for _, rank in indices])), (entries,), dense_shape]


@shape_of("SparseCross")
def sparse_cross(op: Query) -> list[Dims]:
    return [(DYNAMIC, 2), VECTOR, (2,)]


@shape_of("RaggedGather")
def ragged_gather(op: Query) -> list[Dims]:
    values = joined(VECTOR, part(at_least(op.shape(-2), 1), 1))
    return [*[VECTOR] * (op.result_count - 1), values]


@shape_of("RaggedTensorToSparse")
def ragged_to_sparse(op: Query) -> list[Dims]:
    """Each vector of splits adds a dimension to the values."""
    values = at_least(op.shape(-1), 1)
    rank = DYNAMIC if values is None else len(values) + len(op.shapes) - 1
    return [(product(values), rank), (product(values),), (rank,)]


@shape_of("RaggedRange")
def ragged_range(op: Query) -> list[Dims]:
    vectors = [shape for shape in op.shapes if shape != ()]
    rows = dim(same_shape(*vectors), 0) if vectors else 1
    return [(DYNAMIC if rows == DYNAMIC else rows + 1,), VECTOR]


@shape_of("RaggedTensorToTensor")
def ragged_to_dense(op: Query) -> Dims:
    """Each partition, other than the size of the first dimension, adds a dimension to the values."""
    partitions = [kind for kind in op.op.get_strs("row_partition_types") or [] if kind != "FIRST_DIM_SIZE"]
    padded = joined(unknown(len(partitions) + 1), part(op.shape(1), 1))
    return same_shape(op.shape_in(0, scalar_is_unknown=True), padded)
