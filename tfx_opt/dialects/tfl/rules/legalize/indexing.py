"""Ops that reduce, or that pick or place elements by index."""

from __future__ import annotations

from tfx_opt.analysis.constants import constant_ints
from tfx_opt.dialects.tf.rules.building import tf
from tfx_opt.dialects.tf.rules.lowering.steps import Term, require, scalar
from tfx_opt.dialects.tfl.rules.legalize.conversion import LEGALIZE, as_i32, axis_of, tfl
from tfx_opt.ir import DYNAMIC, I32, I64, Operation, Value
from tfx_opt.shapes.dims import dim

LEGALIZE.rename({
    "tf.ArgMax": "tfl.arg_max", "tf.ArgMin": "tfl.arg_min", "tf.Multinomial": "tfl.multinomial",
    "tf.Unique": "tfl.unique", "tf.Where": "tfl.where",
})  # fmt: skip

_WITH_INDICES = {
    "tf.All": "reduce_all", "tf.Any": "reduce_any", "tf.Cumsum": "cumsum", "tf.Max": "reduce_max", "tf.Mean": "mean",
    "tf.Min": "reduce_min", "tf.Prod": "reduce_prod", "tf.SegmentSumV2": "unsorted_segment_sum", "tf.Sum": "sum",
    "tf.UnsortedSegmentMax": "unsorted_segment_max", "tf.UnsortedSegmentMin": "unsorted_segment_min",
    "tf.UnsortedSegmentProd": "unsorted_segment_prod", "tf.UnsortedSegmentSum": "unsorted_segment_sum",
}  # fmt: skip


@LEGALIZE.op(*_WITH_INDICES)
def reduce(x: Value, *indices: Value, node: Operation, **flags: object) -> Term:
    return tfl[_WITH_INDICES[node.name]](x, *map(as_i32, indices), **flags)


@LEGALIZE.op("tf.SegmentSum")
def sum_segments(x: Value, ids: Value, *, node: Operation) -> Term:
    """The builtin of this name fails if a segment is empty."""
    numbers = constant_ints(ids)
    if numbers and set(numbers) == set(range(numbers[-1] + 1)):
        return tfl.segment_sum(x, as_i32(ids))
    count = dim(node.result.type.shape, 0)
    return tf.UnsortedSegmentSum(x, ids, tf.AddV2(tf.Max(ids, [0]), 1) if count == DYNAMIC else scalar(count, I32))


@LEGALIZE.op("tf.Gather")
def gather_rows(x: Value, indices: Value, *, validate_indices: bool = True) -> Term:
    return tfl.gather(x, indices, axis=0, batch_dims=0)


@LEGALIZE.op("tf.GatherV2")
def gather(x: Value, indices: Value, axis: Value, *, batch_dims: int = 0) -> Term:
    return tfl.gather(x, indices, axis=axis_of(axis), batch_dims=batch_dims)


def require_checked_indices(policy: str) -> None:
    require(policy != "IGNORE", "TFLite cannot ignore an index that is out of range")


@LEGALIZE.op("tf.GatherNd")
def gather_slices(x: Value, indices: Value, *, bad_indices_policy: str = "") -> Term:
    require_checked_indices(bad_indices_policy)
    return tfl.gather_nd(x, indices)


@LEGALIZE.op("tf.ScatterNd")
def scatter(indices: Value, updates: Value, shape: Value, *, bad_indices_policy: str = "") -> Term:
    require_checked_indices(bad_indices_policy)
    return tfl.scatter_nd(as_i32(indices), updates, as_i32(shape))


@LEGALIZE.op("tf.OneHot")
def one_hot(indices: Value, depth: Value, on: Value, off: Value, *, axis: int = -1) -> Term:
    return tfl.one_hot(indices if indices.type.element is I64 else as_i32(indices), depth, on, off, axis=axis)


@LEGALIZE.op("tf.SparseToDense")
def sparse_to_dense(*operands: Value, validate_indices: bool = True) -> Term:
    return tfl.sparse_to_dense(*operands)


@LEGALIZE.op("tf.TopKV2")
def top_k(x: Value, k: Value, *, sorted: bool = True) -> Term:
    return tfl.topk_v2(x, as_i32(k))


@LEGALIZE.op("tf.RandomUniform", "tf.RandomStandardNormal")
def random(shape: Value, *, node: Operation, **seeds: object) -> Term:
    builtin = tfl.random_uniform if node.name == "tf.RandomUniform" else tfl.random_standard_normal
    return builtin(as_i32(shape), **seeds)
