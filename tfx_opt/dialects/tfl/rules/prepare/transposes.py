"""Transposes merge with each other, and with reshapes that only move axes of size 1."""

from __future__ import annotations

from tfx_opt.dialects.tf.rules.building import tf
from tfx_opt.dialects.tf.rules.lowering.steps import Steps, Term, lowers, require, static_shape, vector
from tfx_opt.dialects.tf.transforms.reshaping import permutation_of, without_ones
from tfx_opt.ir import I32, Operation, Value
from tfx_opt.rewrite.expressions import Decline
from tfx_opt.rewrite.registry import canonical
from tfx_opt.rewrite.rule_set import RuleSet

TRANSPOSES = RuleSet()

for _rule in canonical.of("tf.Reshape"):
    TRANSPOSES.add("tf.Reshape", _rule)


def _transposed_further(value: Value, order: list[int] | None) -> Term:
    """One transpose for that which gives `value`, and another by `order`."""
    inner = value.defined_by("tf.Transpose")
    first = permutation_of(inner) if inner else None
    if inner is None or first is None or order is None or len(first) != len(order):
        raise Decline("no transpose by a constant comes before it")
    return tf.Transpose(inner.operands[0], vector([first[axis] for axis in order], I32))


@lowers(TRANSPOSES, "tf.Transpose")
def transpose_twice(op: Operation, steps: Steps) -> Term:
    return _transposed_further(op.operands[0], permutation_of(op))


@lowers(TRANSPOSES, "tf.Reshape")
def move_ones_after_transpose(op: Operation, steps: Steps) -> Term:
    x = op.operands[0]
    old, new = static_shape(x), static_shape(op.result)
    require(len(old) == len(new) and without_ones(old) == without_ones(new), "it does more than move axes of size 1")
    require(x.use_count == 1, "there would be two transposes")
    ones = (axis for axis, size in enumerate(old) if size == 1)
    others = (axis for axis, size in enumerate(old) if size != 1)
    return _transposed_further(x, [next(ones if size == 1 else others) for size in new])
