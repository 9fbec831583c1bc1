"""Constraints on types and attributes that many dialects share, worded as MLIR words them."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from tfx_opt.ir.attributes import (
    ArrayAttr,
    Attribute,
    DenseArrayAttr,
    DictAttr,
    FloatAttr,
    IntegerAttr,
    StringAttr,
    SymbolRefAttr,
    TypeAttr,
    UnitAttr,
)
from tfx_opt.ir.spec import ANY_TYPE, AttrConstraint, TypeConstraint
from tfx_opt.ir.types import F32, I1, I32, I64, INDEX, IntegerType, TensorType, Type


def exactly(expected: Type, description: str) -> TypeConstraint:
    return TypeConstraint(description, lambda type: type is expected, expected)


def tensor_of(element: TypeConstraint) -> TypeConstraint:
    return TypeConstraint(
        f"tensor of {element.description} values",
        lambda type: isinstance(type, TensorType) and element.accepts(type.element),
    )


def of_kind(kind: type[Attribute], description: str) -> AttrConstraint:
    return AttrConstraint(description, lambda attribute: isinstance(attribute, kind), kind)


def integer_of(type: IntegerType, description: str) -> AttrConstraint:
    return AttrConstraint(
        description, lambda value: isinstance(value, IntegerAttr) and value.type is type, IntegerAttr, type
    )


def at_least(integer: AttrConstraint, minimum: int) -> AttrConstraint:
    return AttrConstraint(
        f"{integer.description} whose minimum value is {minimum}",
        lambda value: isinstance(value, IntegerAttr) and integer.accepts(value) and value.value >= minimum,
        integer.kind,
        integer.type,
    )


def narrowed(base: AttrConstraint, wording: str, accepts: Callable[[Any], bool]) -> AttrConstraint:
    """`accepts` sees only what `base` accepts."""
    return AttrConstraint(f"{base.description} {wording}", lambda value: base.accepts(value) and accepts(value))


def one_of(cases: Mapping[str, Attribute]) -> AttrConstraint:
    """An enum, whose values a declared syntax writes as these keywords."""
    values = frozenset(cases.values())
    return AttrConstraint(f"one of {', '.join(cases)}", values.__contains__, cases=tuple(cases.items()))


def array_of(element: AttrConstraint, description: str) -> AttrConstraint:
    return AttrConstraint(description, lambda value: isinstance(value, ArrayAttr) and all(map(element.accepts, value)))


def dense_array_of(element: IntegerType) -> AttrConstraint:
    return AttrConstraint(
        f"{element} dense array attribute",
        lambda value: isinstance(value, DenseArrayAttr) and value.element is element,
        DenseArrayAttr,
        element,
    )


BOOL_TYPE = exactly(I1, "1-bit signless integer")
I32_TYPE = exactly(I32, "32-bit signless integer")
INDEX_TYPE = exactly(INDEX, "index")
ANY_TENSOR = tensor_of(ANY_TYPE)

ANY_ATTR = of_kind(Attribute, "any attribute")
UNIT_ATTR = of_kind(UnitAttr, "unit attribute")
STRING_ATTR = of_kind(StringAttr, "string attribute")
TYPE_ATTR = of_kind(TypeAttr, "any type attribute")
DICT_ATTR = of_kind(DictAttr, "dictionary of named attribute values")
SYMBOL_ATTR = of_kind(SymbolRefAttr, "symbol reference attribute")
FLAT_SYMBOL_ATTR = AttrConstraint(
    "flat symbol reference attribute",
    lambda value: isinstance(value, SymbolRefAttr) and not value.nested,
    SymbolRefAttr,
)
BOOL_ATTR = integer_of(I1, "bool attribute")
I32_ATTR = integer_of(I32, "32-bit signless integer attribute")
I64_ATTR = integer_of(I64, "64-bit signless integer attribute")
F32_ATTR = AttrConstraint(
    "32-bit float attribute", lambda value: isinstance(value, FloatAttr) and value.type is F32, FloatAttr, F32
)
DICT_ARRAY_ATTR = array_of(DICT_ATTR, "Array of dictionary attributes")
SEGMENT_SIZES_ATTR = dense_array_of(I32)
