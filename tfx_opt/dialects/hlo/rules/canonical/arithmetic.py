"""Elementwise ops that give back an operand, bit for bit."""

from __future__ import annotations

import math

from tfx_opt.analysis.constants import constant_of
from tfx_opt.dialects.hlo.ops.table import short_name
from tfx_opt.dialects.hlo.rules.canonical.declaring import producer, simplifies
from tfx_opt.ir import I1, DenseElementsAttr, FloatType, IntegerType, Operation, Type, Value
from tfx_opt.ir.spec import TERMINATOR
from tfx_opt.ir.types import BF16, F16, F32, F64
from tfx_opt.rewrite.worklist import Rewriter

_EXACT_WIDENINGS = {(F16, F32), (BF16, F32), (F16, F64), (BF16, F64), (F32, F64)}
_NEUTRAL = {"add": -0.0, "subtract": 0.0, "multiply": 1, "divide": 1, "power": 1, "or": 0, "xor": 0}
"""The right operand that changes nothing. Adding 0.0 would turn -0.0 into 0.0."""


def _splat_of(value: Value) -> float | None:
    constant = constant_of(value)
    if isinstance(constant, DenseElementsAttr) and constant.is_splat:
        (number,) = constant.stored_values()
        return number.real if isinstance(value.type.element, IntegerType | FloatType) else None
    return None


@simplifies(" ".join(_NEUTRAL))
def neutral_operand(op: Operation, build: Rewriter) -> Value | None:
    """The driver has put the constant of a commutative op on the right."""
    if op.name == "mhlo.divide":  # TensorFlow keeps a division by one.
        return None
    number, neutral = _splat_of(op.operands[1]), _NEUTRAL[short_name(op)]
    if number != neutral or (isinstance(number, float) and math.copysign(1, number) != math.copysign(1, neutral)):
        return None
    return op.operands[0]


@simplifies("and or")
def known_flag(op: Operation, build: Rewriter) -> Value | None:
    x, y = op.operands
    if x is y:
        return x
    if x.type.element is not I1 or (flag := _splat_of(y)) is None:
        return None
    return x if bool(flag) == (short_name(op) == "and") else y


@simplifies("select")
def known_choice(op: Operation, build: Rewriter) -> Value | None:
    flags, on_true, on_false = op.operands
    flag = True if on_true is on_false else _splat_of(flags)
    return None if flag is None else on_true if flag else on_false


@simplifies("real imag")
def part_of_complex(op: Operation, build: Rewriter) -> Value | None:
    whole = producer(op.operands[0], "complex")
    return whole.operands[0 if short_name(op) == "real" else 1] if whole else None


@simplifies("convert bitcast_convert")
def convert_to_own_type(op: Operation, build: Rewriter) -> Value | None:
    return op.operands[0] if op.operands[0].type is op.result.type else None


def _loses_nothing(old: Type, new: Type) -> bool:
    if isinstance(old, IntegerType) and isinstance(new, IntegerType):
        return new.width > old.width and (old.is_unsigned or old is I1 or not new.is_unsigned)
    return (old, new) in _EXACT_WIDENINGS


@simplifies("convert")
def convert_there_and_back(op: Operation, build: Rewriter) -> Value | None:
    inner = producer(op.operands[0], "convert")
    if inner is None or (x := inner.operands[0]).type.element is not op.result.type.element:
        return None
    return x if _loses_nothing(x.type.element, inner.result.type.element) else None


@simplifies("convert")
def pass_on_exact_type(op: Operation, build: Rewriter) -> bool:
    """A conversion that only forgets sizes is needed just by the users that tie its type to another."""
    x, result = op.operands[0], op.result
    if x.type.element is not result.type.element or not x.type.has_static_shape:
        return False
    uses = [(user, index) for user, index in result.uses if _takes(user, result, x.type)]
    for user, index in uses:
        user.set_operand(index, x)
        build.changed(user)
    if uses:
        build.changed(op)
    return bool(uses)


def _takes(user: Operation, old: Value, type: Type) -> bool:
    is_plain = user.spec.dialect in ("stablehlo", "mhlo") and TERMINATOR not in user.spec.traits
    is_tied = short_name(user) in ("tuple", "while") or not user.results
    return is_plain and not is_tied and user.spec.registered and not user.spec.owner.forbids_retyping(user, old, type)
