"""The `arith` ops on constants, and their identities. None of this needs numpy."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Sequence

from tfx_opt.analysis.constants import constant_of
from tfx_opt.dialects.arith import PREDICATES
from tfx_opt.ir import (
    Attribute,
    Builder,
    DenseElementsAttr,
    FloatAttr,
    FloatType,
    IntegerAttr,
    IntegerType,
    Operation,
    Type,
    Value,
)
from tfx_opt.ir.types import ShapedType
from tfx_opt.rewrite.registry import canonical, fold
from tfx_opt.rewrite.rule_set import Constants
from tfx_opt.rewrite.worklist import Rewriter


def _numbers(constant: Attribute | None) -> Sequence[float] | None:
    """The stored elements: one for a scalar or a splat."""
    if isinstance(constant, IntegerAttr | FloatAttr):
        return [constant.value]
    return [value.real for value in constant.stored_values()] if isinstance(constant, DenseElementsAttr) else None


def _constant(type: Type, numbers: Sequence[float]) -> Attribute | None:
    if isinstance(type, ShapedType):
        return DenseElementsAttr.of(type, numbers if type.size else []) if type.has_static_shape else None
    if isinstance(type, FloatType):
        return FloatAttr.of(numbers[0], type)
    return IntegerAttr(int(numbers[0]), type) if isinstance(type, IntegerType) else None


def _map(op: Operation, constants: Constants, function: Callable[..., float]) -> Attribute | None:
    """Apply `function` to the elements. Where Python raises, as in a division by zero, the op stays."""
    columns = [numbers for constant in constants if (numbers := _numbers(constant))]
    if len(columns) != len(constants):
        return None
    count = max(map(len, columns))
    try:
        results = [function(*row) for row in zip(*[[*column] * (count // len(column)) for column in columns])]
    except (ArithmeticError, ValueError):
        return None
    return _constant(op.result.type, results)


def _width(value: Value) -> int:
    element = value.type.element
    return element.width if isinstance(element, IntegerType) else 0


def _unsigned(number: float, width: int) -> int:
    return int(number) % (1 << width)


def _signed(number: float, width: int) -> int:
    return _unsigned(int(number) + (1 << width >> 1), width) - (1 << width >> 1)


def _float_extreme(choose: Callable[..., float]) -> Callable[[float, float], float]:
    """NaN wins, and -0 is less than 0."""
    return lambda x, y: x + y if x != x or y != y else choose(x, y, key=lambda z: (z, math.copysign(1, z)))


_FUNCTIONS: dict[str, Callable[..., float]] = {
    "arith.addf": operator.add, "arith.subf": operator.sub, "arith.mulf": operator.mul, "arith.negf": operator.neg,
    "arith.divf": operator.truediv, "arith.remf": math.fmod, "arith.maximumf": _float_extreme(max),
    "arith.minimumf": _float_extreme(min), "arith.addi": operator.add, "arith.subi": operator.sub,
    "arith.muli": operator.mul, "arith.andi": operator.and_, "arith.ori": operator.or_, "arith.xori": operator.xor,
    "arith.maxsi": max, "arith.minsi": min,
}  # fmt: skip

_RIGHT_IDENTITY = {
    "arith.addf": -0.0, "arith.subf": 0.0, "arith.mulf": 1, "arith.divf": 1, "arith.maximumf": -math.inf,
    "arith.minimumf": math.inf, "arith.addi": 0, "arith.subi": 0, "arith.muli": 1, "arith.andi": -1, "arith.ori": 0,
    "arith.xori": 0,
}  # fmt: skip
_ABSORBING = {"arith.muli": 0, "arith.andi": 0, "arith.ori": -1}
_IDEMPOTENT = ("arith.andi", "arith.ori", "arith.maxsi", "arith.minsi", "arith.maximumf", "arith.minimumf")
_UNDOES = {"arith.addi": "arith.subi", "arith.subi": "arith.addi", "arith.xori": "arith.xori"}


@fold(*_FUNCTIONS)
def simplify_arithmetic(op: Operation, constants: Constants) -> Value | Attribute | None:
    """x + 0, x * 0, x - x, max(x, x), -(-x), (x - y) + y and the like."""
    x, y, type = op.operands[0], op.operands[-1], op.result.type
    if op.name == "arith.negf":
        return inner.operands[0] if (inner := x.defined_by(op.name)) else None
    if op.name in _RIGHT_IDENTITY and constants[1] and constants[1] is _constant(type, [_RIGHT_IDENTITY[op.name]]):
        return x
    if op.name in _ABSORBING and constants[1] and constants[1] is _constant(type, [_ABSORBING[op.name]]):
        return y
    if x is y and op.name in _IDEMPOTENT:
        return x
    if x is y and op.name in ("arith.subi", "arith.xori"):
        return _constant(type, [0])
    for outer, other in [(x, y)] if op.name == "arith.subi" else [(x, y), (y, x)]:
        if op.name == "arith.andi" and (inner := outer.defined_by(op.name)) and other in inner.operands:
            return outer
        if op.name in _UNDOES and (inner := outer.defined_by(_UNDOES[op.name])):
            if inner.operands[1] is other:
                return inner.operands[0]
            if inner.operands[0] is other and inner.name != "arith.subi":
                return inner.operands[1]
    return None


@fold(*_FUNCTIONS)
def compute(op: Operation, constants: Constants) -> Attribute | None:
    function, width = _FUNCTIONS[op.name], _width(op.result)
    if width:
        return _map(op, constants, lambda x, y: function(_signed(x, width), _signed(y, width)))
    return _map(op, constants, function)


@fold("arith.cmpi", "arith.cmpf")
def compare(op: Operation, constants: Constants) -> Attribute | None:
    predicate, width = PREDICATES[op.name][op.get_int("predicate") or 0], _width(op.operands[0])

    def holds(x: float, y: float) -> bool:
        if predicate in ("true", "false"):
            return predicate == "true"
        if x != x or y != y:
            return predicate[0] == "u"
        if predicate in ("ord", "uno"):
            return predicate == "ord"
        if width:
            x, y = [(_unsigned if predicate[0] == "u" else _signed)(number, width) for number in (x, y)]
        return bool(getattr(operator, predicate[-2:])(x, y))

    if width and op.operands[0] is op.operands[1]:
        return _constant(op.result.type, [holds(0, 0)])
    return _map(op, constants, holds)


@canonical("arith.cmpi")
def compare_constant_last(op: Operation, build: Rewriter) -> bool:
    x, y = op.operands
    if constant_of(x) is None or constant_of(y) is not None:
        return False
    names = PREDICATES[op.name]
    op.set_attr("predicate", names.index(names[op.get_int("predicate") or 0].translate(str.maketrans("lg", "gl"))))
    op.set_operands([y, x])
    build.changed(op)
    return True


@fold("arith.select")
def choose(op: Operation, constants: Constants) -> Value | Attribute | None:
    test, if_true, if_false = op.operands
    if (comparison := test.defined_by("arith.cmpi")) and set(comparison.operands) == {if_true, if_false}:
        predicate = PREDICATES[comparison.name][comparison.get_int("predicate") or 0]
        if predicate in ("eq", "ne"):
            return if_false if predicate == "eq" else if_true
    condition = _numbers(constants[0])
    if if_true is if_false:
        return if_true
    if condition is not None and len(condition) == 1:
        return if_true if condition[0] else if_false
    return _map(op, constants, lambda holds, x, y: x if holds else y)


@fold("arith.index_cast", "arith.extsi", "arith.extui", "arith.sitofp", "arith.uitofp")
def convert_integers(op: Operation, constants: Constants) -> Attribute | None:
    read, width = _unsigned if "ui" in op.name else _signed, _width(op.operands[0])
    if isinstance(op.result.type.element, FloatType):
        # Past 2**53, going through Python's float would round twice.
        numbers = _numbers(constants[0]) or ()
        if any(float(read(number, width)) != read(number, width) for number in numbers):
            return None
    return _map(op, constants, lambda number: read(number, width))


@fold("arith.fptosi", "arith.fptoui")
def truncate_floats(op: Operation, constants: Constants) -> Attribute | None:
    read, width = _unsigned if "ui" in op.name else _signed, _width(op.result)

    def truncate(number: float) -> int:
        if read(number, width) != int(number):
            raise OverflowError
        return int(number)

    return _map(op, constants, truncate)


def _linear(op: Operation) -> tuple[int, Value, Attribute, int] | None:
    """For a sum or a difference of a value and a constant: the value's sign, the two, and the constant's sign."""
    (x, y), sign = op.operands, -1 if op.name == "arith.subi" else 1
    if constant := constant_of(y):
        return 1, x, constant, sign
    return (sign, y, constant, 1) if (constant := constant_of(x)) else None


@canonical("arith.addi", "arith.subi")
def add_constants_first(op: Operation, build: Builder) -> Value | None:
    """(x + a) - b is x + (a - b), a - (b - x) is x + (a - b), and so on."""
    outer = _linear(op)
    inner = outer and (producer := outer[1].defined_by("arith.addi", "arith.subi")) and _linear(producer)
    if not outer or not inner:
        return None
    (scale, _, b, b_sign), (sign, x, a, a_sign) = outer, inner
    subtracts_both = scale == 1 and a_sign == b_sign == -1
    total = _map(op, [a, b], operator.add if subtracts_both else lambda a, b: scale * a_sign * a + b_sign * b)
    if total is None:
        return None
    constant = build("arith.constant", like=op, value=total)
    if scale * sign < 0:
        return build("arith.subi", constant, x)
    return build("arith.subi" if subtracts_both else "arith.addi", x, constant)


@canonical("arith.muli")
def multiply_constants_first(op: Operation, build: Builder) -> Value | None:
    inner = op.operands[0].defined_by(op.name)
    product = inner and _map(op, [constant_of(inner.operands[1]), constant_of(op.operands[1])], operator.mul)
    if inner and product:
        return build(op.name, inner.operands[0], build("arith.constant", like=op, value=product))
    return None


@canonical("arith.subi")
def subtract_own_minuend(op: Operation, build: Builder) -> Value | None:
    """(x - y) - x is 0 - y."""
    inner, zero = op.operands[0].defined_by(op.name), _constant(op.result.type, [0])
    if inner and zero and inner.operands[0] is op.operands[1]:
        return build(op.name, build("arith.constant", like=op, value=zero), inner.operands[1])
    return None
