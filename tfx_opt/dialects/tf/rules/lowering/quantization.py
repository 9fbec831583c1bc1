"""Quantization, as arithmetic on floats."""

from __future__ import annotations

from tfx_opt.analysis.constants import constant_of
from tfx_opt.dialects.tf.ops.tf_type import TFType
from tfx_opt.dialects.tf.rules.building import splat_value, tf
from tfx_opt.dialects.tf.rules.lowering.steps import Steps, Term, cast, equal, lowers, require, scalar
from tfx_opt.ir import F32, Operation, Type
from tfx_opt.ir.hazards import take_hazard
from tfx_opt.rewrite.rule_set import RuleSet

DEQUANTIZE = RuleSet()
FAKE_QUANTIZE = RuleSet()

_LEVELS: dict[Type, range] = {
    TFType("qint8"): range(-(2**7), 2**7),
    TFType("quint8"): range(2**8),
    TFType("qint16"): range(-(2**15), 2**15),
    TFType("quint16"): range(2**16),
}


@lowers(DEQUANTIZE, "tf.Dequantize")
def dequantize(op: Operation, steps: Steps) -> Term:
    """The levels are spread evenly from `low` to `high`."""
    x, low, high = op.operands
    require(x.type.element in _LEVELS, "a float cannot hold every level")
    require(op.get_str("mode") in (None, "MIN_COMBINED"), "it has another mode")
    require(op.get_int("axis") in (None, -1) and not low.type.shape and not high.type.shape, "it has several ranges")
    levels = _LEVELS[x.type.element]
    level = cast(x, F32)
    if levels.start:
        level = tf.AddV2(level, -levels.start)
    step = tf.Div(tf.Sub(high, low), len(levels) - 1)
    return cast(steps(tf.AddV2(tf.Mul(level, step), low)), op.result.type.element)


@lowers(FAKE_QUANTIZE, "tf.FakeQuantWithMinMaxArgs")
def fake_quantize_to_attributes(op: Operation, steps: Steps) -> Term:
    low, high = [tf.Const(value=scalar(op.get_float(end) or 0, F32)) for end in ("min", "max")]
    attributes = {"num_bits": op.get_int("num_bits"), "narrow_range": op.get_flag("narrow_range")}
    return tf.FakeQuantWithMinMaxVars(op.operands[0], low, high, **attributes)


@lowers(FAKE_QUANTIZE, "tf.FakeQuantWithMinMaxVars")
def fake_quantize(op: Operation, steps: Steps) -> Term:
    """The range is moved a little, so that zero is one of the levels."""
    x, low, high = op.operands
    first, last = int(op.get_flag("narrow_range")), 2 ** (op.get_int("num_bits") or 8) - 1
    known = [splat_value(constant_of(end)) for end in (low, high)]
    change = "this fake quantization rounds the level of zero to even, and is NaN for an empty range"
    as_tensorflow = None in known and take_hazard(op, change)

    width = tf.Sub(high, low)
    step, steps_per_unit = steps(tf.Div(width, last - first)), steps(tf.Div(last - first, width))
    exact_zero = tf.Sub(first, tf.Div(low, step))
    zero = tf.ClipByValue(tf.Round(exact_zero) if as_tensorflow else _round_half_up(exact_zero), first, last)
    start, end = tf.Mul(tf.Sub(first, zero), step), tf.Mul(tf.Sub(last, zero), step)
    level = _round_half_up(tf.Mul(tf.Sub(tf.ClipByValue(x, start, end), start), steps_per_unit))
    rounded = tf.AddV2(tf.Mul(level, step), start)
    may_be_empty = None in known or known[0] == known[1]
    return tf.SelectV2(equal(step, 0), 0, rounded) if may_be_empty and not as_tensorflow else rounded


def _round_half_up(x: Term) -> Term:
    return tf.Floor(tf.AddV2(x, 0.5))
