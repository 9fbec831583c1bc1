"""Ops that TFLite lacks, or lacks for some type, written with ones that it has."""

from __future__ import annotations

from tfx_opt.dialects.tf.rules.building import tf
from tfx_opt.dialects.tf.rules.lowering.indexing import are_distinct
from tfx_opt.dialects.tf.rules.lowering.steps import (
    Steps,
    Term,
    cast,
    is_number,
    lowers,
    ranked_shape,
    require,
    scalar,
    shape_of,
    shaped,
    vector,
)
from tfx_opt.ir import I32, IntegerType, Operation, TensorType
from tfx_opt.rewrite.rule_set import RuleSet

SUBSTITUTES = RuleSet()

_UI32 = IntegerType(32, "ui")


@lowers(SUBSTITUTES, "tf.RFFT")
def transform_single_rows(op: Operation, steps: Steps) -> Term:
    """A transform of two axes, the first of which has size 1."""
    x, length = op.operands
    require(ranked_shape(x), "it has a scalar")
    *batch, samples = ranked_shape(x)
    rows = tf.ExpandDims(x, scalar(-2, I32)).typed(shaped([*batch, 1, samples], x))
    lengths = tf.ConcatV2(vector([1], I32), length, scalar(0, I32)).typed(TensorType((2,), I32))
    shape = op.result.type.shape
    type = TensorType((*shape[:-1], 1, shape[-1]) if shape else None, op.result.type.element)
    return tf.Squeeze(tf.RFFT2D(rows, lengths).typed(type), squeeze_dims=[-2])


@lowers(SUBSTITUTES, "tf.TensorScatterAdd")
def scatter_and_add(op: Operation, steps: Steps) -> Term:
    """TensorFlow always reads, adds and writes back, which keeps only one of the updates at a repeated index."""
    x, indices, updates = op.operands
    require(is_number(x), "it adds no numbers")
    policy = {"bad_indices_policy": op.get_str("bad_indices_policy") or ""}
    if are_distinct(indices):
        sums = tf.Add(updates, tf.GatherNd(x, indices, **policy))
        return tf.TensorScatterUpdate(x, indices, sums, **policy)
    scattered = tf.ScatterNd(indices, updates, shape_of(x, indices.type.element), **policy)
    return tf.AddV2(x, scattered.typed(x.type))


@lowers(SUBSTITUTES, "tf.AddV2")
def add_as_signed(op: Operation, steps: Steps) -> Term:
    """Both sums wrap around, and so have the same bits."""
    require(op.result.type.element is _UI32, "it is not of ui32")
    return cast(steps(tf.AddV2(*[cast(x, I32) for x in op.operands])), _UI32)
