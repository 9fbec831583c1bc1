"""Identities of arithmetic, and pairs of ops that one op can do."""

from __future__ import annotations

import math
import sys
from collections.abc import Sequence
from functools import cache

from tfx_opt.analysis.constants import constant_of
from tfx_opt.dialects.tf.analysis.gradients import is_differentiated
from tfx_opt.dialects.tf.ops.tf_type import drop_ref
from tfx_opt.dialects.tf.rules.building import absorb, accepts, cannot_widen, splat, splat_value, successor, tf
from tfx_opt.ir import (
    F32,
    F64,
    I32,
    Attribute,
    Builder,
    ComplexType,
    DenseElementsAttr,
    FloatType,
    IntegerType,
    Operation,
    TensorType,
    Type,
    Value,
)
from tfx_opt.ir.hazards import take_hazard
from tfx_opt.rewrite.expressions import Sides, Variable
from tfx_opt.rewrite.patterns import pattern
from tfx_opt.rewrite.registry import canonical, fold
from tfx_opt.rewrite.rule_set import Constants

Values = Sequence[Value] | None

_IDENTITIES = {"tf.AddV2": 0, "tf.Sub": 0, "tf.Mul": 1, "tf.Div": 1, "tf.RealDiv": 1}
_SMALLEST_NORMAL_F32 = 2.0**-126


@cache
def _bytes_of(number: int, element: Type) -> bytes | None:
    return splat(TensorType((), element), number).data if isinstance(element, IntegerType | FloatType) else None


def _is_exactly(constant: Attribute | None, number: int) -> bool:
    """Negative zero is not zero here, and no complex number is real."""
    return isinstance(constant, DenseElementsAttr) and constant.data == _bytes_of(number, constant.type.element)


@fold(*_IDENTITIES)
def drop_identity_operand(op: Operation, constants: Constants) -> Value | None:
    """x + 0, x - 0, x * 1 and x / 1 are x, if the constant cannot change the shape."""
    for index in (1, 0) if op.name in ("tf.AddV2", "tf.Mul") else (1,):
        if _is_exactly(constants[index], _IDENTITIES[op.name]):
            kept, identity = op.operands[1 - index], op.operands[index].type
            is_known = identity.shape == () or (identity.has_static_shape and kept.type.has_static_shape)
            if kept.type is op.result.type and is_known:
                return kept
    return None


@fold("tf.AddN")
def drop_zero_terms(op: Operation, constants: Constants) -> Value | Attribute | None:
    """A sum with one term that is not zero is that term."""
    if len(op.operands) == 1:
        return op.operands[0]
    type = op.result.type
    if not type.has_static_shape or isinstance(type.element, ComplexType):
        return None
    terms = [term for term, constant in zip(op.operands, constants) if splat_value(constant) != 0]
    if not terms:
        return splat(type, splat_value(constants[0]) or 0)
    return terms[0] if len(terms) == 1 and terms[0].type is type else None


@fold("tf.Pow")
def trivial_power(op: Operation, constants: Constants) -> Value | Attribute | None:
    """x ** 0 is 1, and x ** 1 is x."""
    (x, y), type, exponent = op.operands, op.result.type, splat_value(constants[1])
    if not isinstance(type.element, FloatType):
        return None
    if exponent == 0 and type.has_static_shape:
        return splat(type, 1)
    return x if exponent == 1 and x.type is type and cannot_widen(y.type, x.type) else None


@fold("tf.Reciprocal")
def cancel_reciprocals(op: Operation, constants: Constants) -> Value | None:
    inner = op.operands[0].defined_by("tf.Reciprocal")
    return inner.operands[0] if inner and not isinstance(op.result.type.element, IntegerType) else None


@fold("tf.LeakyRelu")
def slope_of_one(op: Operation, constants: Constants) -> Value | None:
    return op.operands[0] if op.get_float("alpha") == 1 and op.operands[0].type is op.result.type else None


@fold("tf.Sum")
def sum_over_no_axes(op: Operation, constants: Constants) -> Value | None:
    """A sum that drops its axes, yet keeps the rank, has none."""
    x = op.operands[0]
    return x if x.type is op.result.type and x.type.shape is not None and not op.get_flag("keep_dims") else None


@fold("tf.LogicalAnd")
def and_false(op: Operation, constants: Constants) -> Attribute | None:
    for constant in constants:
        if isinstance(constant, DenseElementsAttr) and constant.type is op.result.type and splat_value(constant) == 0:
            return constant
    return None


@pattern(canonical)
def add_numbers(x: Variable, y: Variable) -> Sides:
    """AddV2 is the Add that is commutative, because it does not join strings."""
    return tf.Add(x, y), tf.AddV2(x, y)


@pattern(canonical)
def add_negation(x: Variable, y: Variable) -> Sides:
    return tf.AddV2(tf.Neg(x), y), tf.Sub(y, x)


@pattern(canonical)
def subtract_negation(x: Variable, y: Variable) -> Sides:
    return tf.Sub(x, tf.Neg(y)), tf.AddV2(x, y)


@pattern(canonical)
def square_difference(x: Variable, y: Variable) -> Sides:
    """Not for complex numbers, whose SquaredDifference multiplies by the conjugate."""
    square = tf.Square(tf.Sub(x, y)).where(lambda op: not isinstance(op.result.type.element, ComplexType))
    return square, tf.SquaredDifference(x, y)


@canonical("tf.Log")
def log_of_one_plus(op: Operation, build: Builder) -> Values:
    """log(x + 1) is log1p(x), for a scalar `f32` one."""
    total = op.operands[0].defined_by("tf.AddV2")
    if total and (one := total.operands[1].op) and constant_of(total.operands[1]) is splat(TensorType((), F32), 1):
        absorb(build, total, one)
        return successor(build, op, "tf.Log1p", total.operands[:1])
    return None


@pattern(canonical)
def log_of_softmax(x: Variable) -> Sides:
    """The replacement stays finite where the softmax underflows to zero."""
    change = "this logarithm of a softmax becomes a tf.LogSoftmax, finite where it was -inf"
    return tf.Log(tf.Softmax(x)).where(lambda op: take_hazard(op, change)), tf.LogSoftmax(x)


@canonical("tf.RealDiv")
def divide_by_constant(op: Operation, build: Builder) -> Values:
    """x / c is x * (1 / c) in `f32`, unless 1 / c would overflow or be flushed to zero."""
    x, y = op.operands
    constant = y.defined_by("tf.Const")
    divisor = constant and constant.get_attr("value", DenseElementsAttr)
    if not constant or not divisor or divisor.type.element is not F32:
        return None
    sizes = [abs(value) for value in divisor.stored_values()]
    if any(0 < size < _SMALLEST_NORMAL_F32 or 1 / _SMALLEST_NORMAL_F32 < size < math.inf for size in sizes):
        return None
    absorb(build, constant)
    reciprocal = successor(
        build, op, "tf.Reciprocal", [build("tf.Const", type=divisor.type, value=divisor)], [divisor.type]
    )
    return successor(build, op, "tf.Mul", [x, *reciprocal])


def reciprocal_root(op: Operation, build: Builder) -> Value | None:
    """If the divisor of `op` is sqrt(y), build rsqrt(y)."""
    root = op.operands[1].defined_by("tf.Sqrt")
    if root is None:
        return None
    absorb(build, root)
    return successor(build, op, "tf.Rsqrt", root.operands, [drop_ref(root.operands[0].type)])[0]


@canonical("tf.Div", "tf.RealDiv")
def divide_by_root(op: Operation, build: Builder) -> Values:
    """x / sqrt(y) is x * rsqrt(y)."""
    factor = reciprocal_root(op, build)
    return successor(build, op, "tf.Mul", [op.operands[0], factor]) if factor else None


@canonical("tf.Xdivy")
def divide_nonzero_by_root(op: Operation, build: Builder) -> Values:
    factor = reciprocal_root(op, build)
    return successor(build, op, "tf.MulNoNan", [factor, op.operands[0]]) if factor else None


@canonical("tf.DivNoNan", "tf.MulNoNan")
def decide_zero_test(op: Operation, build: Builder) -> Values:
    """These give zero where y is zero. A constant y may settle that for all elements."""
    x, y = op.operands
    constant = constant_of(y) if y.defined_by("tf.Const") else None
    if not isinstance(constant, DenseElementsAttr):
        return None
    # TensorFlow's kernels take a denormal number for zero.
    if all(value and not abs(value) < _smallest_normal(constant.type.element) for value in constant.stored_values()):
        return successor(build, op, op.name.removesuffix("NoNan"), op.operands)
    if splat_value(constant) != 0:
        return None
    type = op.result.type
    if y.type is type and (type.has_static_shape or cannot_widen(x.type, constant.type)):
        return [y]
    return [build("tf.Const", type=type, value=splat(type, 0))] if type.has_static_shape else None


def _smallest_normal(element: Type) -> float:
    part = element.part if isinstance(element, ComplexType) else element
    return sys.float_info.min if part is F64 else _SMALLEST_NORMAL_F32


def _clips_at(bound: Operation, number: int) -> bool:
    """Whether the second operand of a Maximum or a Minimum is just this number.

    At that number a Relu has another gradient, so a bound that is differentiated does not count.
    """
    x, y = bound.operands
    if splat_value(constant_of(y)) != number or not accepts("tf.Relu", x) or is_differentiated(bound):
        return False
    return cannot_widen(y.type, x.type) or (x.type.has_static_shape and x.type is bound.result.type)


@canonical("tf.Maximum")
def maximum_with_zero(op: Operation, build: Builder) -> Values:
    """max(x, 0) is relu(x). GPUs have no Relu for `i32`."""
    if not _clips_at(op, 0) or (op.result.type.element is I32 and "GPU:" in (op.get_str("device") or "").upper()):
        return None
    return successor(build, op, "tf.Relu", op.operands[:1])


@pattern(canonical)
def relu_of_minimum_with_six(x: Variable, six: Variable) -> Sides:
    return tf.Relu(tf.Minimum(x, six).where(lambda minimum: _clips_at(minimum, 6))), tf.Relu6(x)
