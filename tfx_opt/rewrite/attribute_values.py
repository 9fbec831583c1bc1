"""Attributes and constants as the Python values that patterns and conversion rules see and give."""

from __future__ import annotations

from collections.abc import Container, Iterator, Mapping
from typing import Any

from tfx_opt.ir.attributes import (
    UNIT,
    ArrayAttr,
    Attribute,
    DenseArrayAttr,
    FloatAttr,
    IntegerAttr,
    to_attribute,
)
from tfx_opt.ir.elements import DenseElementsAttr, is_numeric
from tfx_opt.ir.operation import Operation
from tfx_opt.ir.spec import OPERAND_SEGMENTS, RESULT_SEGMENTS, AttrSpec, OpSpec
from tfx_opt.ir.types import F32, F64, I1, I32, I64, FloatType, IntegerType, TensorType, Type
from tfx_opt.numerics.attributes import python_value
from tfx_opt.numerics.errors import KernelError
from tfx_opt.rewrite.expressions import Decline


def own_attributes(op: Operation) -> dict[str, Attribute]:
    """The attributes that the op declares, with defaults filled in."""
    return {name: value for name in op.spec.attributes if (value := op.get_attr(name, Attribute)) is not None}


def meaningful_attributes(op: Operation) -> dict[str, Attribute]:
    """Those that may bear on what the op computes. Of an op that declares none, that is all but the inherited."""
    if op.spec.registered:
        return own_attributes(op)
    inherited = op.spec.owner.inherited_from(op)
    return {name: value for name, value in op.attributes.items() if name not in inherited}


def require_defaults(op: Operation, named: Container[str]) -> None:
    """Decline an op that has an optional attribute, not among `named`, which a rule would overlook."""
    for name, value in meaningful_attributes(op).items():
        declared = op.spec.attributes.get(name)
        is_required = declared is not None and not declared.optional and declared.default is None
        if name not in named and not is_required and not _says_nothing(op, name):
            raise Decline(f"'{op.name}' has {name} = {value}, which the rule neither names nor takes as **rest")


def carried_over(op: Operation, attributes: Mapping[str, Attribute], new: OpSpec) -> dict[str, Attribute]:
    """Those of the op's `attributes` that a `new` op takes. It is a `Decline` if one that matters would be lost."""
    kept = {name: value for name, value in attributes.items() if name in new.attributes or not new.registered}
    for name, value in attributes.items():
        if name not in kept and not _says_nothing(op, name):
            raise Decline(f"'{op.name}' has {name} = {value}, but '{new.name}' has no such attribute")
    return kept


def _says_nothing(op: Operation, name: str) -> bool:
    declared = op.spec.attributes.get(name)
    is_default = declared is not None and op.get_attr(name, Attribute) is declared.default
    return is_default or name in (OPERAND_SEGMENTS, RESULT_SEGMENTS)


def to_python(attribute: Attribute | None) -> Any:
    """A number, a string, a type, a tuple or an array; any other attribute stays as it is."""
    try:
        return None if attribute is None else python_value(attribute, lambda own: own)
    except KernelError as error:
        raise Decline(f"it {error}") from None


def as_declared(value: Any, declared: AttrSpec | None) -> Attribute | None:
    """The attribute for a Python value, in the form that the op asks for. None stands for an absent one."""
    if value is not None and declared and declared.constraint.make and (made := declared.constraint.make(value)):
        return made
    if value is None or isinstance(value, Attribute):
        return value
    if _is_numpy(value):
        if value.ndim or (declared and declared.constraint.accepts(constant_for(value))):
            return constant_for(value)
        value = value.item()
    if declared and value is False and declared.constraint.accepts(UNIT) and declared.optional:
        return to_attribute(False) if declared.constraint.accepts(to_attribute(False)) else None
    fitting = (form for form in _forms(value) if declared is None or declared.constraint.accepts(form))
    return next(fitting, None) or to_attribute(value)


def _forms(value: Any) -> Iterator[Attribute]:
    yield to_attribute(value)
    if value is True:
        yield UNIT
    elif isinstance(value, int | float):
        if isinstance(value, int) and I32.wrap(value) == value:
            yield IntegerAttr(value, I32)
        yield from (FloatAttr.of(value, type) for type in (F32, F64))
    elif isinstance(value, list | tuple) and all(isinstance(item, int) for item in value):
        yield DenseArrayAttr(I64, tuple(value))
        if all(I32.wrap(item) == item for item in value):
            yield DenseArrayAttr(I32, tuple(value))
            yield ArrayAttr(tuple([IntegerAttr(item, I32) for item in value]))


def _is_numpy(value: object) -> bool:
    return hasattr(value, "dtype")


def constant_for(value: Any, like: Type | None = None) -> Attribute:
    """The constant for an array, a number or a list of numbers. Python's numbers take the element type of `like`."""
    if isinstance(value, Attribute):
        return value
    if _is_numpy(value):
        from numpy import asarray

        from tfx_opt.numerics.constants import to_constant

        return to_constant(asarray(value))
    numbers = value if isinstance(value, list | tuple) else [value]
    if not all(isinstance(number, int | float | complex) for number in numbers):
        raise TypeError(f"expected a value, an expression, a number or an array, but got {value!r}")
    element = like.element if like else _natural_type(numbers)
    if not is_numeric(element) or not all(_holds(element, number) for number in numbers):
        raise Decline(f"{value!r} is no constant of type '{element}'")
    if numbers is not value and isinstance(like, IntegerType | FloatType):
        return IntegerAttr(int(value), like) if isinstance(like, IntegerType) else FloatAttr.of(value, like)
    return DenseElementsAttr.of(TensorType((len(numbers),) if numbers is value else (), element), numbers)


def _natural_type(numbers: Any) -> Type:
    if numbers and all(isinstance(number, bool) for number in numbers):
        return I1
    return I32 if all(isinstance(number, int) for number in numbers) else F32


def _holds(element: Type, number: Any) -> bool:
    if isinstance(number, complex):
        return not isinstance(element, IntegerType | FloatType)
    if isinstance(element, IntegerType):
        return number in (0, 1) if element is I1 else number % 1 == 0 and element.wrap(int(number)) == number
    return True
