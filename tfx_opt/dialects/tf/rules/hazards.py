"""Rules of TensorFlow's that can change a result. Tests of its output rely on them, so they are kept.

Each warns when it fires, and `--safe` turns them all off.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

from tfx_opt.analysis.constants import constant_of
from tfx_opt.dialects.tf.ops.tf_type import drop_ref
from tfx_opt.dialects.tf.rules.arithmetic import reciprocal_root
from tfx_opt.dialects.tf.rules.building import absorb, accepts, successor
from tfx_opt.ir import DYNAMIC, I32, Builder, DenseElementsAttr, FloatType, IntegerType, Operation, TensorType, Value
from tfx_opt.ir.hazards import take_hazard
from tfx_opt.rewrite.attribute_values import own_attributes
from tfx_opt.rewrite.registry import canonical

_OPPOSITES = {"tf.Equal": "tf.NotEqual", "tf.Greater": "tf.LessEqual", "tf.GreaterEqual": "tf.Less"}
_OPPOSITES |= {opposite: name for name, opposite in _OPPOSITES.items()}


@canonical("tf.LogicalNot")
def negate_comparison(op: Operation, build: Builder) -> Sequence[Value] | None:
    """not (x < y) is x >= y, and so on. For the ordered comparisons, this assumes that neither is NaN."""
    comparison = op.operands[0].defined_by(*_OPPOSITES)
    if comparison is None:
        return None
    opposite = _OPPOSITES[comparison.name]
    may_differ = comparison.name not in ("tf.Equal", "tf.NotEqual") and any(map(_may_be_nan, comparison.operands))
    if may_differ and not take_hazard(op, f"this negated {comparison.name} becomes a {opposite}, wrong for a NaN"):
        return None
    absorb(build, comparison)
    return successor(build, op, opposite, comparison.operands, **own_attributes(comparison))


def _may_be_nan(value: Value) -> bool:
    if (cast := value.defined_by("tf.Cast")) and isinstance(cast.operands[0].type.element, IntegerType):
        return False
    if not isinstance(drop_ref(value.type).element, FloatType):
        return False
    constant = constant_of(value)
    return not isinstance(constant, DenseElementsAttr) or any(math.isnan(x.real) for x in constant.stored_values())


@canonical("tf.TruncateDiv")
def truncate_division_by_root(op: Operation, build: Builder) -> Sequence[Value] | None:
    """trunc(x / sqrt(y)) becomes x * rsqrt(y), which is not truncated."""
    if not op.operands[1].defined_by("tf.Sqrt"):
        return None
    if not take_hazard(op, "this division by a square root is no longer truncated"):
        return None
    factor = reciprocal_root(op, build)
    return successor(build, op, "tf.Mul", [op.operands[0], factor]) if factor else None


@canonical("tf.Reciprocal")
def cancel_integer_reciprocals(op: Operation, build: Builder) -> Value | None:
    """1 / (1 / x) becomes x, which for integers holds only if x is 1 or -1."""
    inner = op.operands[0].defined_by("tf.Reciprocal")
    if inner and isinstance(op.result.type.element, IntegerType) and inner.operands[0].type is op.result.type:
        return inner.operands[0] if take_hazard(op, "two integer reciprocals are taken to cancel") else None
    return None


def transform_real_signal(op: Operation, build: Builder) -> Value | None:
    """For `tf-optimize`: an FFT of real numbers becomes an RFFT, which has only half the frequencies."""
    cast = op.operands[0].defined_by("tf.Cast")
    if cast is None:
        return None
    signal = cast.operands[0]
    if not signal.type.shape or signal.type.shape[-1] == DYNAMIC or not accepts("tf.RFFT", signal):
        return None
    if not take_hazard(op, "this FFT of real numbers becomes an RFFT, which gives only half the frequencies"):
        return None
    absorb(build, cast)
    length = DenseElementsAttr.of(TensorType((1,), I32), signal.type.shape[-1:])
    return build("tf.RFFT", signal, build("arith.constant", type=length.type, value=length), type=op.result.type)
