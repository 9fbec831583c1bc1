"""Special functions, and the gradients of elementary ones."""

from __future__ import annotations

import math

from tfx_opt.dialects.tf.rules.building import tf
from tfx_opt.dialects.tf.rules.lowering.steps import Steps, Term, cast, conjugate, is_complex, lowers, require
from tfx_opt.ir import F32, F64, FloatType, Operation
from tfx_opt.ir.hazards import take_hazard
from tfx_opt.rewrite.expressions import Sides, Variable
from tfx_opt.rewrite.patterns import pattern
from tfx_opt.rewrite.rule_set import RuleSet

TRANSCENDENTAL = RuleSet()

# Lanczos's approximation of the gamma function, with g = 7 and nine terms.
_LANCZOS_G = 7
_LANCZOS_TERMS = (
    0.99999999999980993, 676.5203681218851, -1259.1392167224028, 771.32342877765313, -176.61502916214059,
    12.507343278686905, -0.13857109526572012, 9.9843695780195716e-6, 1.5056327351493116e-7,
)  # fmt: skip


@lowers(TRANSCENDENTAL, "tf.Expm1")
def exp_minus_one(op: Operation, steps: Steps) -> Term:
    difference = steps(tf.Sub(tf.Exp(op.operands[0]), 1).typed(op.result.type))
    require(take_hazard(op, "this Expm1 becomes exp(x) - 1, which loses every digit of a small x"), "it is a hazard")
    return difference


@lowers(TRANSCENDENTAL, "tf.Lgamma")
def log_gamma(op: Operation, steps: Steps) -> Term:
    """Below 1/2, by reflection: gamma(x) * gamma(1 - x) = pi / sin(pi * x)."""
    element = op.operands[0].type.element
    require(isinstance(element, FloatType), "it takes no floats")
    x = steps(cast(op.operands[0], F64 if element is F64 else F32))
    reflects = tf.Less(x, 0.5)
    direct = _log_factorial(tf.SelectV2(reflects, tf.Neg(x), tf.Sub(x, 1)))
    # The sine is taken of the distance to the nearest integer, which is exact, and 0 at each pole.
    magnitude = tf.Abs(x)
    fraction = tf.Sub(magnitude, tf.Floor(magnitude))
    log_sine = tf.Log(tf.Sin(tf.Mul(tf.Minimum(fraction, tf.Sub(1, fraction)), math.pi)))
    reflected = tf.Sub(tf.Sub(math.log(math.pi), log_sine), direct)
    reflected = tf.SelectV2(tf.IsFinite(log_sine), reflected, math.inf)
    return cast(steps(tf.SelectV2(tf.IsInf(x), math.inf, tf.SelectV2(reflects, reflected, direct))), element)


def _log_factorial(z: Term) -> Term:
    """log(gamma(z + 1)), for z of at least -1/2."""
    series: Term | float = _LANCZOS_TERMS[0]
    for index, coefficient in enumerate(_LANCZOS_TERMS[1:], 1):
        series = tf.AddV2(tf.Div(coefficient, tf.AddV2(z, index)), series)
    t = tf.AddV2(z, _LANCZOS_G + 0.5)
    log_t = tf.Log(t)
    # This is (z + 1/2) * log(t) - t, in an order that overflows only if the result does.
    power = tf.Mul(tf.Sub(tf.AddV2(z, 0.5), tf.Div(t, log_t)), log_t)
    return tf.AddV2(tf.AddV2(power, math.log(2 * math.pi) / 2), tf.Log(series))


@lowers(TRANSCENDENTAL, "tf.RsqrtGrad")
def reciprocal_root_gradient(op: Operation, steps: Steps) -> Term:
    y, dy = conjugate(op.operands[0]), op.operands[1]
    return tf.Mul(tf.Mul(tf.Mul(y, y), y), tf.Div(dy, -2))


@lowers(TRANSCENDENTAL, "tf.SqrtGrad")
def root_gradient(op: Operation, steps: Steps) -> Term:
    y, dy = op.operands
    if is_complex(y) and not take_hazard(op, "this SqrtGrad of complex numbers loses its conjugation"):
        y = steps(conjugate(y))
    return tf.Div(tf.Mul(dy, 0.5), y)


@pattern(TRANSCENDENTAL)
def tanh_gradient(y: Variable, dy: Variable) -> Sides:
    return tf.TanhGrad(y, dy), tf.Mul(dy, tf.Sub(1, tf.Mul(y, y)))
