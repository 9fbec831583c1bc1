"""Rules of TensorFlow's that can change a result. Tests of its output rely on them, so they are kept.

`canonicalize{disable-patterns=...}` turns off each canonical form by name.
`--check-semantics` reports what they change.
"""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.ir import DYNAMIC, I32, Builder, DenseElementsAttr, IntegerType, Operation, TensorType, Value
from tfx_opt.rules.registry import canonical
from tfx_opt.rules.tf.arithmetic import reciprocal_root
from tfx_opt.rules.tf.building import absorb, accepts, own_attributes, successor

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


def transform_real_signal(op: Operation, build: Builder) -> Value | None:
    """For `tf-optimize`: an FFT of real numbers becomes an RFFT, which has only half the frequencies."""
    cast = op.operands[0].defined_by("tf.Cast")
    if cast is None:
        return None
    signal = cast.operands[0]
    if not signal.type.shape or signal.type.shape[-1] == DYNAMIC or not accepts("tf.RFFT", signal):
        return None
    op.advise("this FFT of real numbers becomes an RFFT, as in TensorFlow, which gives only half the frequencies")
    absorb(build, cast)
    length = DenseElementsAttr.of(TensorType((1,), I32), signal.type.shape[-1:])
    return build("tf.RFFT", signal, build("arith.constant", type=length.type, value=length), type=op.result.type)
