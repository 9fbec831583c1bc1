"""Ops that mean nothing to a model that is only run."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.analysis.effects import is_effect_free
from tfx_opt.dialects.tf.rules.building import tf
from tfx_opt.ir import Builder, Operation, Value
from tfx_opt.rewrite.expressions import Sides, Variable
from tfx_opt.rewrite.patterns import pattern
from tfx_opt.rewrite.rule_set import RuleSet
from tfx_opt.rewrite.worklist import can_replace

IDENTITIES = RuleSet()


@IDENTITIES(
    "tf.CheckNumerics", "tf.CheckNumericsV2", "tf.PlaceholderWithDefault", "tf.PreventGradient", "tf.Snapshot",
    "tf.StopGradient", "tf.XlaSharding",
)  # fmt: skip
def to_identity(op: Operation, build: Builder) -> Value | None:
    return build("tf.Identity", *op.operands, like=op) if len(op.operands) == len(op.results) == 1 else None


@IDENTITIES("tf.Identity", "tf.IdentityN")
def drop_identity(op: Operation, build: Builder) -> Sequence[Value] | None:
    """One that reads a reference variable has an effect, and one whose user needs its very type is a cast."""
    if len(op.operands) != len(op.results) or not is_effect_free(op):
        return None
    return list(op.operands) if all(map(can_replace, op.results, op.operand_types)) else None


@pattern(IDENTITIES)
def shape_of_fill(sizes: Variable, value: Variable) -> Sides:
    shape = tf.Shape(tf.Fill(sizes, value))
    return shape.where(lambda op, sizes: op.result.type is sizes.type, sizes), sizes
