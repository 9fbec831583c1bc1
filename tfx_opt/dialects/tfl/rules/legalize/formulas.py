"""Elementwise ops that TFLite lacks, or lacks for some type, as formulas of `tf` ops that it has."""

from __future__ import annotations

import math

from tfx_opt.dialects.tf.rules.building import tf
from tfx_opt.dialects.tf.rules.lowering.steps import Term, is_float, is_integer, require
from tfx_opt.dialects.tfl.rules.legalize.conversion import LEGALIZE
from tfx_opt.ir import IntegerType, Operation, Value
from tfx_opt.ir.hazards import is_safe, take_hazard
from tfx_opt.rewrite.drafting import Draft

_SOFTPLUS_IS_LINEAR = 20
"""From here on, `softplus(x)` rounds to `x` in `f32`."""


@LEGALIZE.op("tf.Softsign")
def softsign(x: Value) -> Term:
    return tf.RealDiv(x, tf.AddV2(tf.Abs(x), 1))


@LEGALIZE.op("tf.Softplus")
def softplus(x: Value, *, node: Operation, draft: Draft) -> Term:
    if all(user.name in ("tf.Tanh", "tfl.tanh") for user in node.users):  # In Mish, infinity is as good as 89.
        return tf.Log(tf.AddV2(tf.Exp(x), 1))
    if is_safe():  # TFLite's maximum keeps a NaN only from its second operand.
        return tf.Maximum(tf.Log(tf.AddV2(tf.Exp(tf.Minimum(x, _SOFTPLUS_IS_LINEAR)), 1)), x)
    naive = draft(tf.Log(tf.AddV2(tf.Exp(x), 1)))
    take_hazard(node, "this Softplus becomes log(exp(x) + 1), which overflows from x = 89")
    return naive


@LEGALIZE.op("tf.SigmoidGrad")
def sigmoid_gradient(y: Value, dy: Value) -> Term:
    return tf.Mul(dy, tf.Mul(y, tf.Sub(1, y)))


@LEGALIZE.op("tf.Log1p")
def log_one_plus(x: Value) -> Term:
    return tf.Log(tf.AddV2(x, 1))


@LEGALIZE.op("tf.Expm1")
def exp_minus_one(x: Value) -> Term:
    """Unlike the difference, this keeps the digits of a small `x`."""
    return tf.Mul(tf.Tanh(tf.Mul(x, 0.5)), tf.AddV2(tf.Exp(x), 1))


@LEGALIZE.op("tf.Tan")
def tangent(x: Value) -> Term:
    return tf.RealDiv(tf.Sin(x), tf.Cos(x))


@LEGALIZE.op("tf.Cosh")
def hyperbolic_cosine(x: Value) -> Term:
    return tf.Mul(tf.AddV2(tf.Exp(x), tf.Exp(tf.Neg(x))), 0.5)


@LEGALIZE.op("tf.Sinh")
def hyperbolic_sine(x: Value) -> Term:
    return tf.Mul(tf.Tanh(x), tf.Cosh(x))


@LEGALIZE.op("tf.Atan")
def arctangent(x: Value) -> Term:
    return tf.Atan2(x, 1)


@LEGALIZE.op("tf.Asin", "tf.Acos")
def angle_from_side(x: Value, *, node: Operation) -> Term:
    other_side = tf.Sqrt(tf.Mul(tf.Sub(1, x), tf.AddV2(x, 1)))
    return tf.Atan2(x, other_side) if node.name == "tf.Asin" else tf.Atan2(other_side, x)


@LEGALIZE.op("tf.Angle")
def angle(z: Value, *, node: Operation) -> Term:
    return tf.Atan2(tf.Imag(z).typed(node.result.type), tf.Real(z).typed(node.result.type))


@LEGALIZE.op("tf.IsFinite")
def is_finite(x: Value) -> Term:
    return tf.Less(tf.Abs(x), math.inf)


@LEGALIZE.op("tf.ClipByValue")
def clip(x: Value, low: Value, high: Value) -> Term:
    return tf.Maximum(tf.Minimum(x, high), low)


@LEGALIZE.op("tf.Mod", "tf.TruncateMod")
def remainder(x: Value, y: Value) -> Term:
    """It has the sign of `x`."""
    if is_float(x):
        return tf.Mul(tf.FloorMod(tf.Abs(x), tf.Abs(y)), tf.Sign(x))
    return tf.Sub(x, tf.Mul(tf.Div(x, y), y))


@LEGALIZE.op("tf.TruncateDiv")
def truncated_quotient(x: Value, y: Value) -> Term:
    quotient = tf.Div(x, y)
    return tf.Mul(tf.Floor(tf.Abs(quotient)), tf.Sign(quotient)) if is_float(x) else quotient


def _require_integers(x: Value) -> None:
    require(is_integer(x), f"TFLite has no such op for {x.type.element}")


@LEGALIZE.op("tf.Square")
def square_integers(x: Value) -> Term:
    return tf.Mul(x, x)


@LEGALIZE.op("tf.Abs")
def absolute_integers(x: Value) -> Term:
    _require_integers(x)
    return tf.Maximum(x, tf.Neg(x))


@LEGALIZE.op("tf.Sign")
def sign_of_integers(x: Value) -> Term:
    _require_integers(x)
    return tf.Maximum(tf.Minimum(x, 1), -1)


@LEGALIZE.op("tf.Relu")
def rectify_integers(x: Value) -> Term:
    return tf.Maximum(x, 0)


@LEGALIZE.op("tf.Relu6")
def rectify_integers_to_six(x: Value) -> Term:
    return tf.Minimum(tf.Maximum(x, 0), 6)


@LEGALIZE.op("tf.Round")
def round_integers(x: Value) -> Term:
    _require_integers(x)
    return x


@LEGALIZE.op("tf.Invert")
def invert_bits(x: Value) -> Term:
    element = x.type.element
    assert isinstance(element, IntegerType)
    return tf.Sub(element.wrap(-1), x)
