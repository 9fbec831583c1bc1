"""Reads builtin attributes other than tensors and affine maps, aliases, and other dialects' attributes."""

from __future__ import annotations

from collections.abc import Sequence
from types import MappingProxyType

from tfx_opt.ir import (
    F64,
    FALSE,
    I64,
    TRUE,
    UNIT,
    ArrayAttr,
    Attribute,
    DenseArrayAttr,
    DictAttr,
    FloatAttr,
    FloatType,
    IntegerAttr,
    IntegerType,
    StringAttr,
    SymbolRefAttr,
    Type,
    TypeAttr,
)
from tfx_opt.ir.attribute_access import Attributes
from tfx_opt.ir.attributes import DistinctAttr, OpaqueAttr, StridedLayoutAttr
from tfx_opt.text.literals import integer_value, scalar_value, string_value, symbol_value
from tfx_opt.text.opaque import opaque_text, read_dialect_item
from tfx_opt.text.reader import Reader


def unit(reader: Reader) -> Attribute:
    return UNIT


def boolean(reader: Reader, token: str) -> Attribute:
    return TRUE if token == "true" else FALSE


def number(reader: Reader, token: str, type: Type | None) -> Attribute:
    type = type or (F64 if "." in token else I64)
    if isinstance(type, FloatType):
        return FloatAttr(scalar_value(reader, token, type), type)
    if "." in token or not isinstance(type, IntegerType):
        raise reader.error(
            f"{'floating point value' if '.' in token else 'integer literal'} not valid for specified type"
        )
    return IntegerAttr(scalar_value(reader, token, type), type)


def string(reader: Reader, token: str, type: Type | None) -> Attribute:
    return StringAttr(string_value(reader, token), type)


def of_type(reader: Reader, type: Type) -> Attribute:
    return TypeAttr(type)


def symbol_reference(reader: Reader, *tokens: str) -> Attribute:
    root, *nested = [symbol_value(reader, token) for token in tokens]
    return SymbolRefAttr(root, tuple(nested))


def array(reader: Reader, *elements: Attribute) -> Attribute:
    return ArrayAttr(elements)


def quoted_key(reader: Reader, token: str) -> str:
    if token == '""':
        raise reader.error("expected valid attribute name")
    return string_value(reader, token)


def entry(reader: Reader, key: str, value: Attribute | None) -> tuple[str, Attribute]:
    return key, value or UNIT


def dictionary(reader: Reader, *entries: tuple[str, Attribute]) -> Attributes:
    attributes: dict[str, Attribute] = {}
    for key, value in entries:
        if key in attributes:
            raise reader.error(f"duplicate key '{key}' in dictionary attribute")
        attributes[key] = value
    return MappingProxyType(attributes)


def dictionary_attribute(reader: Reader, attributes: Attributes) -> Attribute:
    return DictAttr(tuple(attributes.items()))


def dense_array(reader: Reader, element: Type, tokens: Sequence[str] | None) -> Attribute:
    if not isinstance(element, IntegerType | FloatType):
        raise reader.error(f"expected integer or float type, got: '{element}'")
    return DenseArrayAttr(element, tuple([scalar_value(reader, token, element) for token in tokens or ()]))


def strided(reader: Reader, strides: Sequence[str] | None, offset: str | None) -> Attribute:
    *steps, start = [None if token == "?" else integer_value(token) for token in (*(strides or ()), offset or "0")]
    return StridedLayoutAttr(tuple(steps), start)


def distinct(reader: Reader, identifier: str, value: Attribute | None) -> Attribute:
    known = reader.distinct_attributes.setdefault(identifier, DistinctAttr(object(), value or UNIT))
    if known.value is not (value or UNIT):
        raise reader.error(f"referenced attribute does not match previous definition: {known.value}")
    return known


def named(reader: Reader, name: str, body: str | None, type: Type | None) -> Attribute:
    if "." not in name and body is None:
        if name not in reader.attribute_aliases:
            raise reader.error(f"undefined symbol alias id '{name[1:]}'")
        return reader.attribute_aliases[name]
    attribute: Attribute | None = read_dialect_item(reader, name, body, type)
    return attribute or OpaqueAttr(opaque_text(reader, name, body), type)
