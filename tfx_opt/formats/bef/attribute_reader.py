"""Reads the section of attributes."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

from tfx_opt.dialects.tfrt.execution.program import Expected, Integers
from tfx_opt.formats.bef.codes import (
    HEADER_SIZE,
    MAX_RANK,
    NUMBER_CODES,
    NUMBER_TYPES,
    SHAPE_PREFIX,
    TYPE_NAMES,
    Code,
    alignment_of,
)
from tfx_opt.formats.bef.sections import MAX_NESTING, Cursor
from tfx_opt.ir import (
    DYNAMIC,
    I1,
    I64,
    ArrayAttr,
    Attribute,
    DenseElementsAttr,
    DiagnosticError,
    FloatAttr,
    FloatType,
    IntegerAttr,
    IntegerType,
    StringAttr,
    SymbolRefAttr,
    TensorType,
    Type,
    TypeAttr,
)
from tfx_opt.ir.elements import element_bytes
from tfx_opt.ir.locations import Source
from tfx_opt.ir.spelling import from_bytes
from tfx_opt.ir.types import spell_shape
from tfx_opt.text.reader import Reader

_EXPECTED_CODES: dict[Any, int] = {
    StringAttr: Code.STRING,
    TypeAttr: Code.TYPE,
    DenseElementsAttr: Code.DENSE,
    SymbolRefAttr: Code.NESTED_SYMBOL,
    ArrayAttr: Code.AGGREGATE,
    Integers: Code.ARRAY + NUMBER_CODES[I64],
} | NUMBER_CODES


def parse_any(text: str) -> Attribute:
    """An attribute or a type, of any dialect."""
    attribute: Attribute = Reader(Source(text), allow_unregistered=True).parse("attribute")
    return attribute


class AttributeReader:
    """`codes` are by offset, and None if the file does not have them."""

    def __init__(self, body: Cursor, codes: Mapping[int, int] | None) -> None:
        self.modules: dict[str, str] = {}
        self._body = body
        self._codes = codes
        self._known: dict[tuple[int, int], Attribute] = {}
        self._parsed: dict[str, Attribute] = {}

    def at(self, offset: int, expected: Expected) -> Attribute:
        code = _EXPECTED_CODES.get(expected) if self._codes is None else self._codes.get(offset)
        if code is None:
            raise self._body.damage(f"has no type for the offset {offset}")
        if (offset, code) not in self._known:
            self._body.seek(offset)
            self._known[offset, code] = self._read(code, 1)
        return self._known[offset, code]

    def _read(self, code: int, depth: int) -> Attribute:
        body = self._body
        if code in NUMBER_TYPES:
            return self._number(NUMBER_TYPES[code])
        match code:
            case Code.STRING:
                return StringAttr(self._text(body.word()))
            case Code.FUNCTION:
                return SymbolRefAttr(self._text(body.word()))
            case Code.TYPE:
                return self._type(body.byte())
            case Code.SHAPE:
                return self._shape()
            case Code.DENSE:
                return self._dense()
            case Code.NESTED_SYMBOL:
                return self._nested_symbol()
            case Code.AGGREGATE:
                return self._aggregate(depth)
        if (element := code - Code.ARRAY) not in (*NUMBER_TYPES, Code.TYPE):
            raise body.damage(f"has one of the unknown kind {code}")
        if count := body.word():
            body.align(alignment_of(element))
        return ArrayAttr(tuple([self._read(element, depth) for _ in range(count)]))

    def _text(self, size: int) -> str:
        return from_bytes(self._body.take(size))

    def _number(self, type: Type) -> Attribute:
        data = self._body.take(element_bytes(type))
        if isinstance(type, IntegerType):
            return IntegerAttr(int.from_bytes(data, "little"), type)
        if isinstance(type, FloatType):
            return FloatAttr(int.from_bytes(data, "little"), type)
        return DenseElementsAttr(TensorType((), type), data)  # MLIR has no attribute for a complex number.

    def _type(self, code: int) -> Attribute:
        if code not in TYPE_NAMES:
            raise self._body.damage(f"names the unknown type {code}")
        return TypeAttr(NUMBER_TYPES[code]) if code in NUMBER_TYPES else self._parse(TYPE_NAMES[code])

    def _parse(self, text: str) -> Attribute:
        if text not in self._parsed:
            try:
                self._parsed[text] = parse_any(text)
            except DiagnosticError:
                raise self._body.damage(f"has the invalid attribute {text}") from None
        return self._parsed[text]

    def _is_blank(self) -> bool:
        """Steps over a header, or over the zero that stands for an unranked shape or an empty array."""
        if self._body.word() == 0:
            return True
        self._body.skip(HEADER_SIZE - 4)
        return False

    def _sizes(self, least: int) -> tuple[int, ...]:
        sizes = self._body.unpack("q", self._body.word())
        if len(sizes) > MAX_RANK or min(sizes, default=0) < least:
            raise self._body.damage("has an invalid shape")
        return sizes

    def _shape(self) -> Attribute:
        return self._parse(f"{SHAPE_PREFIX}<{spell_shape(None if self._is_blank() else self._sizes(DYNAMIC))}>")

    def _dense(self) -> Attribute:
        body, start = self._body, self._body.offset
        element = NUMBER_TYPES.get(body.take(HEADER_SIZE)[1])
        data_offset, count = body.unpack("I", 2)
        shape = self._sizes(0)
        if element is None or count != math.prod(shape):
            raise body.damage("has a tensor whose type does not fit its elements")
        body.seek(start + data_offset)
        data = body.take(count * element_bytes(element))
        if element is I1 and data.translate(None, b"\0\1"):
            raise body.damage("has a boolean that is neither 0 nor 1")
        return DenseElementsAttr(TensorType(shape, element), data)

    def _nested_symbol(self) -> Attribute:
        body = self._body
        body.word()
        sizes = [body.number(), *body.counted(), body.number()]
        root, *nested, module = map(self._text, sizes)
        if not nested or self.modules.setdefault(root, module) != module:
            raise body.damage("has an invalid nested symbol")
        return SymbolRefAttr(root, tuple(nested))

    def _aggregate(self, depth: int) -> Attribute:
        body, start, elements = self._body, self._body.offset, []
        if depth > MAX_NESTING:
            raise body.damage(f"has arrays that are nested more than {MAX_NESTING} deep")
        for offset in () if self._is_blank() else body.unpack("I", body.word()):
            body.seek(start + offset - 1)
            elements.append(self._read(body.byte(), depth + 1))
        return ArrayAttr(tuple(elements))
