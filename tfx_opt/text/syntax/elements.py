"""Reads tensor constants."""

from __future__ import annotations

import struct
from binascii import unhexlify
from contextlib import suppress
from typing import Any, NamedTuple

from tfx_opt.ir import (
    I64,
    Attribute,
    ComplexType,
    DenseElementsAttr,
    DenseResourceAttr,
    DenseStringsAttr,
    FloatType,
    Shape,
    TensorType,
    Type,
)
from tfx_opt.ir.elements import (
    DenseAttr,
    Scalar,
    SparseElementsAttr,
    from_raw,
    is_numeric,
    pack,
    scalar_type,
)
from tfx_opt.ir.types import ShapedType
from tfx_opt.text.literals import scalar_value, string_bytes
from tfx_opt.text.reader import Reader


class Literal(NamedTuple):
    """Nested brackets, flattened. A complex element is a pair of tokens."""

    shape: Shape
    tokens: list[Any]


def element(reader: Reader, token: str) -> Literal:
    return Literal((), [token])


def long_string(reader: Reader, token: str) -> Literal:
    if "\n" in token:
        raise reader.error("expected '\"' in string literal")
    return Literal((), [token])


def complex_element(reader: Reader, real: str, imaginary: str) -> Literal:
    return Literal((), [(real, imaginary)])


def row(reader: Reader, text: str) -> Literal:
    tokens = text[1:-1].split(", ")
    return Literal((len(tokens),), tokens)


def nested(reader: Reader, *parts: Literal) -> Literal:
    if len({part.shape for part in parts}) > 1:
        raise reader.error("tensor literal is invalid; ranks are not consistent between elements")
    return Literal((len(parts), *(parts[0].shape if parts else ())), [token for part in parts for token in part.tokens])


def dense(reader: Reader, literal: Literal | None, type: Type) -> DenseAttr:
    type = _static(reader, type)
    if literal is None:
        if type.size:
            raise reader.error(f"parsed zero elements, but type ('{type}') expected at least 1")
        literal = Literal((), [])
    elif literal.shape and literal.shape != type.shape:
        written, declared = list(literal.shape), list(type.shape or ())
        raise reader.error(f"inferred shape of elements literal ({written}) does not match type ({declared})")
    tokens = literal.tokens
    if not is_numeric(type.element):
        if any(token[0] != '"' for token in tokens):
            raise reader.error(f"expected string token for elements of type '{type.element}'")
        return DenseStringsAttr(type, tuple([string_bytes(reader, token) for token in tokens]))
    if not literal.shape and tokens and tokens[0][0] == '"':
        return DenseElementsAttr(type, _hex_data(reader, tokens[0], type))
    is_complex = isinstance(type.element, ComplexType)
    if {isinstance(token, tuple) for token in tokens} - {is_complex}:
        raise reader.error(f"expected {'complex' if is_complex else 'scalar'} elements for type '{type}'")
    if is_complex:
        tokens = [part for pair in tokens for part in pair]
    return DenseElementsAttr(type, _decimal_data(reader, tokens, scalar_type(type.element)))


def _decimal_data(reader: Reader, tokens: list[str], scalar: Scalar) -> bytes:
    if isinstance(scalar, FloatType) and scalar.format.struct_code and "".join(tokens).count(".") == len(tokens):
        with suppress(OverflowError, ValueError):  # The exact way below rounds to infinity, or says what is wrong.
            return struct.pack(f"<{len(tokens)}{scalar.format.struct_code}", *map(float, tokens))
    return pack([scalar_value(reader, token, scalar) for token in tokens], scalar)


def hex_bytes(reader: Reader, token: str) -> bytes:
    if token.startswith('"0x'):
        with suppress(ValueError):
            return unhexlify(token[3:-1])
    raise reader.error("expected string containing hex digits starting with `0x`")


def _hex_data(reader: Reader, token: str, type: ShapedType) -> bytes:
    data = from_raw(hex_bytes(reader, token), type)
    if data is None:
        raise reader.error(f"elements hex data size is invalid for provided type: '{type}'")
    return data


def sparse(reader: Reader, indices: Literal | None, values: Literal | None, type: Type) -> Attribute:
    type = _static(reader, type)
    shape = type.shape or ()
    index_shape = (0, len(shape)) if indices is None else indices.shape or (1, len(shape))
    places = dense(reader, indices, TensorType(index_shape, I64))
    assert isinstance(places, DenseElementsAttr)
    if index_shape[1:] != (len(shape),) and (len(index_shape), len(shape)) != (1, 1):
        raise reader.error(f"expected shape ({list(shape)}); inferred shape of indices literal ({list(index_shape)})")
    if any(not 0 <= index < shape[position % len(shape)] for position, index in enumerate(places.ints())):
        raise reader.error(f"sparse index is not contained within the value shape, with type '{type}'")
    return SparseElementsAttr(type, places, dense(reader, values, TensorType(index_shape[:1], type.element)))


def resource(reader: Reader, name: str, type: Type) -> Attribute:
    if not isinstance(type, ShapedType):
        raise reader.error("`dense_resource` expected a shaped type")
    return DenseResourceAttr(type, name)


def _static(reader: Reader, type: Type) -> ShapedType:
    if not isinstance(type, ShapedType):
        raise reader.error("elements literal must be a shaped type")
    if not type.has_static_shape:
        raise reader.error("elements literal type must have static shape")
    return type
