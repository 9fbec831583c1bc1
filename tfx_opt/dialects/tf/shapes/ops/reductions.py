"""Ops that reduce, search or count."""

from __future__ import annotations

from tfx_opt.dialects.tf.shapes.query import Query
from tfx_opt.dialects.tf.shapes.registry import shape_of
from tfx_opt.ir import DYNAMIC
from tfx_opt.shapes.dims import (
    SCALAR,
    VECTOR,
    Dims,
    at_least,
    axis_in,
    joined,
    part,
    replaced,
    require,
    same_shape,
    same_size,
    times,
    unknown,
)


@shape_of("All Any EuclideanNorm Max Mean Min Prod Sum ReduceJoin")
def reduction(op: Query) -> Dims:
    shape, keeps_dims = op.shape(0), op.flag("keep_dims")
    require(len(op.shape(1) or ()) <= 1, "the axes must be a scalar or a vector")
    if shape is None:
        return None
    if (axes := op.ints(1)) is None:
        return unknown(len(shape)) if keeps_dims else None
    reduced = {axis_in(len(shape), axis) for axis in axes}
    if keeps_dims:
        return tuple([1 if axis in reduced else size for axis, size in enumerate(shape)])
    return tuple([size for axis, size in enumerate(shape) if axis not in reduced])


@shape_of("ArgMax ArgMin")
def arg_extreme(op: Query) -> Dims:
    shape = op.shape(0)
    op.require_scalars(1)
    if shape is None or len(shape) <= 1:
        return None if shape is None else SCALAR
    axis = op.integer(1)
    return unknown(len(shape) - 1) if axis is None else replaced(shape, axis)


@shape_of("AccumulateNV2")
def accumulate(op: Query) -> Dims:
    return op.shape_attr("shape")


@shape_of("""
    SegmentMax SegmentMean SegmentMin SegmentProd SegmentSum SparseSegmentMean SparseSegmentSqrtN SparseSegmentSum
""")
def sorted_segments(op: Query) -> Dims:
    op.ranked(1, 1)
    segments = op.ints(1) if op.is_thorough and "Sparse" not in op.name else None
    count = (segments[-1] + 1,) if segments and segments[-1] >= 0 else VECTOR
    return joined(count, part(at_least(op.shape(0), 1), 1))


@shape_of("""
    SparseSegmentMeanWithNumSegments SparseSegmentSqrtNWithNumSegments SparseSegmentSumWithNumSegments
    SparseSegmentMeanGrad SparseSegmentSqrtNGrad SparseSegmentSumGrad
""")
def counted_sparse_segments(op: Query) -> Dims:
    return joined((op.size_in(3),), part(at_least(op.shape(0), 1), 1))


@shape_of("""
    UnsortedSegmentMax UnsortedSegmentMin UnsortedSegmentProd UnsortedSegmentSum SegmentMaxV2 SegmentMinV2
    SegmentProdV2 SegmentSumV2
""")
def counted_segments(op: Query) -> Dims:
    data, ids = op.shape(0), op.shape(1)
    op.require_scalars(2)
    if data is None or ids is None:
        return None
    same_shape(data[: len(ids)], ids)
    return (op.size_in(2), *data[len(ids) :])


@shape_of("TopK TopKV2 TopKUnique TopKWithUnique")
def top_k(op: Query) -> Dims:
    shape = at_least(op.shape(0), 1)
    count = op.size_in(1) if op.name == "TopKV2" else op.int_attr("k")
    require(shape is None or shape[-1] == DYNAMIC or count <= shape[-1], "k must not exceed the last dimension")
    return joined(part(shape, 0, -1), (count,))


@shape_of("ApproxTopK")
def approximate_top_k(op: Query) -> Dims:
    shape = op.shape(0)
    count = op.int_attr("k") if op.flag("aggregate_to_topk") else DYNAMIC
    return shape and replaced(shape, op.int_attr("reduction_dimension"), count)


@shape_of("InTopK InTopKV2")
def in_top_k(op: Query) -> Dims:
    return (same_size(op.ranked(0, 2)[0], *op.ranked(1, 1)),)


@shape_of("KthOrderStatistic")
def one_for_each_row(op: Query) -> Dims:
    return op.ranked(0, 2)[:1]


@shape_of("LowerBound UpperBound")
def search_sorted(op: Query) -> Dims:
    op.ranked(0, 2), op.ranked(1, 2)
    return op.shape(1)


@shape_of("Unique UniqueWithCounts")
def unique(op: Query) -> list[Dims]:
    op.ranked(0, 1)
    return [VECTOR, op.shape(0), VECTOR][: op.result_count]


@shape_of("UniqueV2 UniqueWithCountsV2")
def unique_along_axis(op: Query) -> list[Dims]:
    shape, axes = op.shape(0), op.ints(1)
    values, indices = unknown(None if shape is None else len(shape)), VECTOR
    if shape and axes is not None:
        axis = axes[0] if axes else 0
        values, indices = replaced(shape, axis, DYNAMIC), (shape[axis],)
    return [values, indices, VECTOR][: op.result_count]


@shape_of("ListDiff NonMaxSuppression NonMaxSuppressionV2 NonMaxSuppressionV3 NonMaxSuppressionWithOverlaps")
def some_elements(op: Query) -> Dims:
    return VECTOR


@shape_of("NonMaxSuppressionV4 NonMaxSuppressionV5")
def non_max_suppression(op: Query) -> list[Dims]:
    selected = (op.size_in(2),) if op.flag("pad_to_max_output_size") else VECTOR
    return [*[selected] * (op.result_count - 1), SCALAR]


@shape_of("CombinedNonMaxSuppression")
def combined_non_max_suppression(op: Query) -> list[Dims]:
    boxes, scores = op.ranked(0, 4), op.ranked(1, 3)
    op.require_scalars(2, 3, 4, 5)
    same_size(boxes[0], scores[0])
    batch, count = boxes[0], op.size_in(3)
    if op.flag("pad_per_class"):
        count = min(count, times(op.size_in(2), scores[2]))  # Unknown if either is.
    return [(batch, count, 4), (batch, count), (batch, count), (batch,)]


@shape_of("Where")
def where(op: Query) -> Dims:
    shape = op.shape(0)
    return DYNAMIC, DYNAMIC if shape is None else len(shape)


@shape_of("Bincount")
def bincount(op: Query) -> Dims:
    op.require_scalars(1)
    return (op.size_in(1),)


@shape_of("DenseBincount")
def dense_bincount(op: Query) -> Dims:
    shape = op.shape(0)
    require(len(shape or ()) <= 2, "the input must have at most two dimensions")
    op.require_scalars(1)
    if op.integer(1) is None:
        return None if shape is None else unknown(max(len(shape), 1))
    return joined(part(shape, 0, -1), (op.size_in(1),))


@shape_of("SparseBincount")
def sparse_bincount(op: Query) -> Dims:
    dense_shape = op.ints(2)
    if dense_shape is None or op.integer(3) is None:
        return None
    require(len(dense_shape) in (1, 2), "the input must have one or two dimensions")
    return (*dense_shape[:-1], op.size_in(3))


@shape_of("RaggedBincount")
def ragged_bincount(op: Query) -> Dims:
    """It is a matrix, but TensorFlow does not say so."""
    return None
