"""Elementwise arithmetic, tests and rounding."""

from __future__ import annotations

import math

from tfx_opt.dialects.tf.rules.arithmetic import add_numbers
from tfx_opt.dialects.tf.rules.building import tf
from tfx_opt.dialects.tf.rules.lowering.steps import (
    Steps,
    Term,
    conjugate,
    equal,
    is_float,
    is_integer,
    is_number,
    lowers,
    require,
)
from tfx_opt.ir import ArrayAttr, Operation, StringAttr
from tfx_opt.ir.dialect import spec_for
from tfx_opt.rewrite.expressions import Sides, Variable
from tfx_opt.rewrite.patterns import pattern
from tfx_opt.rewrite.rule_set import RuleSet

ARITHMETIC = RuleSet()
ARITHMETIC.add("tf.Add", add_numbers)


@lowers(ARITHMETIC, "tf.AddN")
def add_in_pairs(op: Operation, steps: Steps) -> Term:
    """A tree, whose depth and rounding error grow only with the logarithm of the count."""
    terms = list(op.operands)
    require(terms and all(map(is_number, terms)), "it adds no numbers")
    while len(terms) > 1:
        odd_one = terms[-1:] if len(terms) % 2 else []
        terms = [steps(tf.AddV2(x, y)) for x, y in zip(terms[::2], terms[1::2])] + odd_one
    return terms[0]


@pattern(ARITHMETIC)
def square(x: Variable) -> Sides:
    return tf.Square(x), tf.Mul(x, x)


@lowers(ARITHMETIC, "tf.SquaredDifference")
def squared_difference(op: Operation, steps: Steps) -> Term:
    difference = steps(tf.Sub(*op.operands))
    return tf.Mul(difference, conjugate(difference))


@pattern(ARITHMETIC)
def reciprocal(x: Variable) -> Sides:
    return tf.Reciprocal(x), tf.Div(1, x)


@pattern(ARITHMETIC)
def inverse(x: Variable) -> Sides:
    return tf.Inv(x), tf.Div(1, x)


@pattern(ARITHMETIC)
def divide_no_nan(x: Variable, y: Variable) -> Sides:
    return tf.DivNoNan(x, y), tf.SelectV2(equal(y, 0), 0, tf.Div(x, y))


@pattern(ARITHMETIC)
def multiply_no_nan(x: Variable, y: Variable) -> Sides:
    return tf.MulNoNan(x, y), tf.SelectV2(equal(y, 0), 0, tf.Mul(x, y))


@pattern(ARITHMETIC)
def divide_nonzero(x: Variable, y: Variable) -> Sides:
    return tf.Xdivy(x, y), tf.SelectV2(equal(x, 0), x, tf.Div(x, y))


@pattern(ARITHMETIC)
def times_log(x: Variable, y: Variable) -> Sides:
    return tf.Xlogy(x, y), tf.SelectV2(equal(x, 0), x, tf.Mul(x, tf.Log(y)))


@pattern(ARITHMETIC)
def times_log1p(x: Variable, y: Variable) -> Sides:
    return tf.Xlog1py(x, y), tf.SelectV2(equal(x, 0), x, tf.Mul(x, tf.Log1p(y)))


@pattern(ARITHMETIC)
def truncate_integer_division(x: Variable, y: Variable) -> Sides:
    return tf.TruncateDiv(x.where(is_integer), y), tf.Div(x, y)


@pattern(ARITHMETIC)
def truncate_float_division(x: Variable, y: Variable) -> Sides:
    quotient = tf.Div(x, y)
    truncated = tf.SelectV2(tf.Less(quotient, 0), tf.Ceil(quotient), tf.Floor(quotient))
    return tf.TruncateDiv(x.where(is_float), y), truncated


@pattern(ARITHMETIC)
def is_infinite(x: Variable) -> Sides:
    return tf.IsInf(x), equal(tf.Abs(x), math.inf)


@pattern(ARITHMETIC)
def is_nan(x: Variable) -> Sides:
    return tf.IsNan(x), tf.NotEqual(x, x, incompatible_shape_error=True)


@pattern(ARITHMETIC)
def is_finite(x: Variable) -> Sides:
    return tf.IsFinite(x), equal(tf.Sub(x, x), 0)


@pattern(ARITHMETIC)
def round_integers(x: Variable) -> Sides:
    return tf.Round(x.where(is_integer)), tf.Identity(x)


@lowers(ARITHMETIC, "tf.Round", "tf.Rint")
def round_halves_to_even(op: Operation, steps: Steps) -> Term:
    x = op.operands[0]
    require(is_float(x), "it rounds no floats")
    floor = tf.Floor(x)
    fraction = tf.Sub(x, floor)
    is_odd = equal(tf.Sub(floor, tf.Mul(tf.Floor(tf.Mul(x, 0.5)), 2)), 1)
    goes_up = tf.LogicalOr(tf.Greater(fraction, 0.5), tf.LogicalAnd(equal(fraction, 0.5), is_odd))
    rounded = tf.SelectV2(goes_up, tf.AddV2(floor, 1), floor)
    return tf.SelectV2(equal(rounded, 0), 0, rounded)


@lowers(ARITHMETIC, "tf._UnaryOpsComposition")
def unfuse_unary_ops(op: Operation, steps: Steps) -> Term:
    x, names = op.operands[0], op.get_attr("op_names", ArrayAttr)
    for name in names or ():
        assert isinstance(name, StringAttr)
        spec = spec_for(f"tf.{name.value}")
        require(spec.registered and len(spec.operands) == len(spec.results) == 1, "it names no unary op")
        x = steps(tf[name.value](x).typed(op.result.type))
    return x
