"""Constants and the everyday arithmetic ops. The rest of `arith` passes through in generic form."""

from __future__ import annotations

from enum import Flag, auto
from typing import Any

from tfx_opt.ir import (
    I1,
    Attribute,
    ElementsAttr,
    FloatAttr,
    FloatType,
    IntegerAttr,
    IntegerType,
    Operation,
    TensorType,
    Type,
)
from tfx_opt.ir.constraints import of_kind, one_of
from tfx_opt.ir.dialect import Dialect
from tfx_opt.ir.spec import COMMUTATIVE, CONSTANT, PURE, AttrConstraint, AttrSpec, Port, TypeConstraint
from tfx_opt.ir.types import INDEX, VectorType

PREDICATES = {
    "arith.cmpi": ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"],
    "arith.cmpf": [
        "false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "ueq", "ugt", "uge", "ult", "ule",
        "une", "uno", "true",
    ],
}  # fmt: skip


class _Arith(Dialect):
    def constant_op(self, value: Attribute, type: Type) -> str | None:
        is_signless = not isinstance(value, IntegerAttr) or value.type.prefix == "i"
        return super().constant_op(value, type) if is_signless else None


ARITH = _Arith("arith", constant="arith.constant", inlinable=True, closed=False, evaluates=False)


class FastMathFlags(Flag):
    none = 0
    reassoc = auto()
    nnan = auto()
    ninf = auto()
    nsz = auto()
    arcp = auto()
    contract = auto()
    afn = auto()
    fast = reassoc | nnan | ninf | nsz | arcp | contract | afn


class OverflowFlags(Flag):
    none = 0
    nsw = auto()
    nuw = auto()


@ARITH.attribute("fastmath", positional="flags", separator=",")
class FastMath(Attribute):
    flags: FastMathFlags


@ARITH.attribute("overflow", positional="flags")
class Overflow(Attribute):
    flags: OverflowFlags


def boolean_like(type: Type) -> Type:
    """The type of a comparison of two values of `type`."""
    if isinstance(type, VectorType):
        return VectorType(type.shape or (), I1, type.scalable_axes)
    return type.with_element(I1) if isinstance(type, TensorType) else I1


def _verify_constant(op: Operation) -> None:
    value = op.attributes["value"]
    assert isinstance(value, IntegerAttr | FloatAttr | ElementsAttr)
    if value.type is not op.result.type:
        raise op.error("failed to verify that all of {value, result} have same type")
    if isinstance(value, IntegerAttr) and value.type.prefix != "i":
        raise op.error("integer return type must be signless")


def _name_constant(op: Operation) -> str:
    value = op.attributes["value"]
    if not isinstance(value, IntegerAttr):
        return "cst"
    if value.type is I1:
        return str(value)
    return f"c{value.value}" if value.type is INDEX else f"c{value.value}_{value.type}"


def _verify_elementwise(op: Operation) -> None:
    if any(type is not op.result.type for type in op.operand_types):
        raise op.error("requires the same type for all operands and results")


def _verify_comparison(op: Operation) -> None:
    left, right = op.operand_types
    if left is not right:
        raise op.error("requires all operands to have the same type")
    if op.result.type is not boolean_like(left):
        raise op.error("failed to verify that result type has i1 element type and same shape as operands")


def _verify_select(op: Operation) -> None:
    condition, *choices = op.operand_types
    if any(type is not op.result.type for type in choices):
        raise op.error("failed to verify that all of {true_value, false_value, result} have same type")
    if condition not in (I1, boolean_like(op.result.type)):
        raise op.error(f"expected condition to be 'i1' or to have the result's shape, but got '{condition}'")


def _verify_cast(op: Operation) -> None:
    if op.operands[0].type.shape != op.result.type.shape:
        raise op.error("requires the same shape for all operands and results")


def _flags(name: str, kind: type[Any], none: Flag) -> AttrSpec:
    return AttrSpec(name, of_kind(kind, f"{kind.layout.name.removeprefix('#arith.')} flags"), default=kind(none))


_FAST_MATH = _flags("fastmath", FastMath, FastMathFlags.none)
_OVERFLOW = _flags("overflowFlags", Overflow, OverflowFlags.none)
_FLOATS = TypeConstraint("floating-point-like", lambda type: isinstance(type.element, FloatType))
_INTEGERS = TypeConstraint(
    "signless-integer-like", lambda type: isinstance(type.element, IntegerType) and type.element.prefix == "i"
)
_NUMBER_ATTR = AttrConstraint(
    "an integer, float or elements attribute", lambda value: isinstance(value, IntegerAttr | FloatAttr | ElementsAttr)
)
_COMMUTATIVE = {"addf", "mulf", "maximumf", "minimumf", "addi", "muli", "andi", "ori", "xori", "maxsi", "minsi"}


def _define_elementwise(names: str, kind: TypeConstraint, *attributes: AttrSpec, arity: int = 2) -> None:
    for name in names.split():
        ARITH.op(
            f"arith.{name}",
            operands=[Port(operand, kind) for operand in ("lhs", "rhs")[:arity]],
            results=[Port("result", kind)],
            attributes=attributes,
            traits=[PURE, COMMUTATIVE] if name in _COMMUTATIVE else [PURE],
            verify=_verify_elementwise,
        )


def _define_comparison(name: str, kind: TypeConstraint, *attributes: AttrSpec) -> None:
    predicate = one_of({word: IntegerAttr(number) for number, word in enumerate(PREDICATES[name])})
    ARITH.op(
        name,
        operands=[Port("lhs", kind), Port("rhs", kind)],
        results=[Port("result")],
        attributes=[AttrSpec("predicate", predicate._replace(description="a known comparison")), *attributes],
        traits=[PURE],
        verify=_verify_comparison,
    )


def _define_casts(names: str, source: TypeConstraint, target: TypeConstraint) -> None:
    ARITH.op(names, operands=[Port("in", source)], results=[Port("out", target)], traits=[PURE], verify=_verify_cast)


ARITH.op(
    "constant",
    results=[Port("result")],
    attributes=[AttrSpec("value", _NUMBER_ATTR)],
    traits=[PURE, CONSTANT],
    verify=_verify_constant,
    result_name=_name_constant,
)
ARITH.op(
    "select",
    operands=[Port("condition"), Port("true_value"), Port("false_value")],
    results=[Port("result")],
    traits=[PURE],
    verify=_verify_select,
)
_define_elementwise("addf subf mulf divf remf maximumf minimumf", _FLOATS, _FAST_MATH)
_define_elementwise("negf", _FLOATS, _FAST_MATH, arity=1)
_define_elementwise("addi subi muli", _INTEGERS, _OVERFLOW)
_define_elementwise("andi ori xori maxsi minsi", _INTEGERS)
_define_comparison("arith.cmpi", _INTEGERS)
_define_comparison("arith.cmpf", _FLOATS, _FAST_MATH)
_define_casts("index_cast extsi extui", _INTEGERS, _INTEGERS)
_define_casts("sitofp uitofp", _INTEGERS, _FLOATS)
_define_casts("fptosi fptoui", _FLOATS, _INTEGERS)
