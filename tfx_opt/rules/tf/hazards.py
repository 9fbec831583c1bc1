"""Rules of TensorFlow's that can change a result. Tests of its output rely on them, so they are kept.

`canonicalize{disable-patterns=...}` turns each off by name, and `--check-semantics` reports what they change.
"""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.ir import Builder, IntegerType, Operation, Value
from tfx_opt.rules.registry import canonical
from tfx_opt.rules.tf.arithmetic import reciprocal_root
from tfx_opt.rules.tf.building import absorb, own_attributes, successor

_OPPOSITES = {"tf.Equal": "tf.NotEqual", "tf.Greater": "tf.LessEqual", "tf.GreaterEqual": "tf.Less"}
_OPPOSITES |= {opposite: name for name, opposite in _OPPOSITES.items()}


def _warn(op: Operation, change: str, rule: str) -> None:
    op.advise(f"{change}, as TensorFlow does; canonicalize{{disable-patterns={rule}}} leaves it alone")


@canonical("tf.LogicalNot")
def negate_comparison(op: Operation, build: Builder) -> Sequence[Value] | None:
    """not (x < y) is x >= y, and so on. For the ordered comparisons, this assumes that neither is NaN."""
    if comparison := op.operands[0].defined_by(*_OPPOSITES):
        absorb(build, comparison)
        return successor(build, op, _OPPOSITES[comparison.name], comparison.operands, **own_attributes(comparison))
    return None


@canonical("tf.TruncateDiv")
def truncate_division_by_root(op: Operation, build: Builder) -> Sequence[Value] | None:
    """trunc(x / sqrt(y)) becomes x * rsqrt(y), which is not truncated."""
    factor = reciprocal_root(op, build)
    if factor is None:
        return None
    _warn(op, "this division by a square root is no longer truncated", "truncate_division_by_root")
    return successor(build, op, "tf.Mul", [op.operands[0], factor])


@canonical("tf.Reciprocal")
def cancel_integer_reciprocals(op: Operation, build: Builder) -> Value | None:
    """1 / (1 / x) becomes x, which for integers holds only if x is 1 or -1."""
    inner = op.operands[0].defined_by("tf.Reciprocal")
    if inner and isinstance(op.result.type.element, IntegerType) and inner.operands[0].type is op.result.type:
        _warn(op, "two integer reciprocals are taken to cancel", "cancel_integer_reciprocals")
        return inner.operands[0]
    return None
