"""Updates of a tensor at indices. TFLite has only a scatter that adds into zeros."""

from __future__ import annotations

import math

from tfx_opt.dialects.tf.rules.building import tf
from tfx_opt.dialects.tf.rules.lowering.indexing import are_distinct
from tfx_opt.dialects.tf.rules.lowering.steps import Term, require, scalar, shape_of, vector
from tfx_opt.dialects.tfl.rules.legalize.conversion import LEGALIZE, as_i32, tfl
from tfx_opt.dialects.tfl.rules.legalize.indexing import require_checked_indices
from tfx_opt.ir import DYNAMIC, I1, I32, Operation, TensorType, Value
from tfx_opt.rewrite.drafting import Draft


def _sizes(x: Value) -> object:
    return vector(x.type.shape or (), I32) if x.type.has_static_shape else shape_of(x)


def _into_zeros(indices: Value, updates: object, like: Value, type: TensorType | None = None) -> Term:
    return tf.ScatterNd(indices, updates, _sizes(like)).typed(type or like.type)


def _narrowed(indices: Value, draft: Draft) -> Value:
    narrow = as_i32(indices)
    return draft(narrow if isinstance(narrow, Term) else tf.Const(value=narrow))


@LEGALIZE.op("tf.TensorScatterAdd", "tf.TensorScatterSub")
def scatter_and_add(x: Value, indices: Value, updates: Value, *, node: Operation, draft: Draft) -> Term:
    require_checked_indices(node.get_str("bad_indices_policy") or "")
    combine = tf.AddV2 if node.name == "tf.TensorScatterAdd" else tf.Sub
    return combine(x, _into_zeros(_narrowed(indices, draft), updates, x))


@LEGALIZE.op("tf.TensorScatterUpdate")
def scatter_and_select(x: Value, indices: Value, updates: Value, *, draft: Draft, bad_indices_policy: str = "") -> Term:
    require_checked_indices(bad_indices_policy)
    narrow = _narrowed(indices, draft)
    if not are_distinct(indices):
        updates = _last_at_each_index(x, narrow, updates, draft)
    marks = tf.Fill(_sizes(updates), scalar(True, I1)).typed(TensorType(updates.type.shape, I1))
    mask = _into_zeros(narrow, marks, x, TensorType(x.type.shape, I1))
    return tfl.select(mask, _into_zeros(narrow, updates, x), x)


def _last_at_each_index(x: Value, indices: Value, updates: Value, draft: Draft) -> Value:
    """The updates, with zeros for those that a later one overwrites."""
    shape, rank = indices.type.shape or (), updates.type.rank
    require(len(shape) > 1 and shape[-1] != DYNAMIC and rank is not None, "the shape of its indices is unknown")
    *batch, depth = shape
    extents = (x.type.shape or (DYNAMIC,) * depth)[:depth]
    require(DYNAMIC not in extents[1:], "TFLite needs the sizes of all but the first axis that it indexes to be known")
    strides = vector([math.prod(extents[axis + 1 :]) for axis in range(depth)], I32)
    places = tf.Sum(tf.Mul(indices, strides), [-1], keep_dims=False) if depth > 1 else indices
    places = draft(tf.Reshape(places, [-1]))
    count = tf.Size(places).typed(TensorType((), I32))
    order = draft(tf.Range(0, count, 1).typed(places.type))
    latest = tf.UnsortedSegmentMax(order, places, tf.AddV2(tf.Max(places, [0], keep_dims=False), 1))
    is_last = tf.Equal(tf.GatherV2(latest, places, 0), order)
    unit_axes = [1] * ((rank or 0) - len(batch))
    sizes = tf.ConcatV2(tf.Slice(shape_of(indices), [0], [len(batch)]), vector(unit_axes, I32), 0)
    is_last = tf.Reshape(is_last, sizes).typed(TensorType((*batch, *unit_axes), I1))
    return draft(tf.SelectV2(is_last, updates, scalar(0, updates.type.element)).typed(updates.type))
