"""Writes the section of attributes."""

from __future__ import annotations

import struct
from collections.abc import Callable

from tfx_opt.formats.bef.codes import (
    HEADER_SIZE,
    MAX_RANK,
    NUMBER_CODES,
    SHAPE_PREFIX,
    SHAPE_TEXT,
    TYPE_CODES,
    Code,
    alignment_of,
)
from tfx_opt.formats.bef.sections import MAX_NESTING, Output
from tfx_opt.ir import (
    DYNAMIC,
    ArrayAttr,
    Attribute,
    DenseElementsAttr,
    ElementsAttr,
    FloatAttr,
    IntegerAttr,
    StringAttr,
    SymbolRefAttr,
    TensorType,
    TypeAttr,
)
from tfx_opt.ir.elements import element_bytes, pack
from tfx_opt.ir.spelling import to_bytes

_LARGEST = (1 << 32) - 1


class UnencodableError(Exception):
    """Its message, if it has one, says why."""


class AttributeWriter:
    """`module_text` gives the module that a nested symbol starts with."""

    def __init__(self, module_text: Callable[[str], str]) -> None:
        self.body = Output()
        self.codes: dict[int, int] = {}
        """By offset."""
        self._offsets: dict[Attribute, int] = {}
        self._module_text = module_text

    def add(self, attribute: Attribute) -> int:
        if attribute not in self._offsets:
            code = _code_of(attribute)
            self.body.align(*_placement(attribute, code))
            self._offsets[attribute] = offset = len(self.body)
            self.codes[offset] = code
            self._write(attribute, code, 1)
        return self._offsets[attribute]

    def _write(self, attribute: Attribute, code: int, depth: int) -> None:
        body = self.body
        match attribute:
            case IntegerAttr() | FloatAttr():
                body += pack([attribute.bits if isinstance(attribute, FloatAttr) else attribute.value], attribute.type)
            case TypeAttr():
                body.append(TYPE_CODES[str(attribute.value)])
            case StringAttr():
                self._sized(attribute.data)
            case SymbolRefAttr(nested=()):
                self._sized(to_bytes(attribute.name))
            case SymbolRefAttr():
                self._nested_symbol(attribute)
            case DenseElementsAttr():
                self._dense(attribute)
            case ArrayAttr() if code == Code.AGGREGATE:
                self._aggregate(attribute, depth)
            case ArrayAttr():
                body.words(len(attribute.elements))
                for element in attribute:
                    self._write(element, code - Code.ARRAY, depth)
            case _:
                self._shape(str(attribute)[len(SHAPE_PREFIX) + 1 : -1])

    def _reserve(self, size: int) -> None:
        if len(self.body) + size > _LARGEST:
            raise UnencodableError("the attributes of a file cannot take more than 4 GB")

    def _sized(self, data: bytes) -> None:
        self._reserve(len(data))
        self.body.words(len(data))
        self.body += data

    def _nested_symbol(self, symbol: SymbolRefAttr) -> None:
        root, *rest = parts = [to_bytes(each) for each in (symbol.name, *symbol.nested, self._module_text(symbol.name))]
        sizes = Output()
        sizes.numbers([len(root), len(symbol.nested), *map(len, rest)])
        self._sized(b"".join([sizes, *parts]))

    def _shape(self, text: str) -> None:
        if text == "*":
            self.body.words(0)
            return
        sizes = [DYNAMIC if size == "?" else int(size) for size in text.split("x") if size]
        _check_rank(len(sizes))
        self.body += _header(8, 0, HEADER_SIZE + 4, HEADER_SIZE + 4 + 8 * len(sizes))
        self.body += struct.pack(f"<I{len(sizes)}q", len(sizes), *sizes)

    def _dense(self, tensor: DenseElementsAttr) -> None:
        shape, element = tensor.type.shape or (), tensor.type.element
        start, size = HEADER_SIZE + 12 + 8 * len(shape), tensor.size * element_bytes(element)
        self._reserve(start + size)
        _check_rank(len(shape))
        self.body += _header(8, NUMBER_CODES[element], HEADER_SIZE + 12, start + size)
        self.body += struct.pack(f"<3I{len(shape)}q", start, tensor.size, len(shape), *shape)
        self.body += tensor.data * tensor.size if tensor.is_splat else tensor.data

    def _aggregate(self, array: ArrayAttr, depth: int) -> None:
        if depth > MAX_NESTING:
            raise UnencodableError(f"arrays cannot be nested more than {MAX_NESTING} deep")
        body, start, offsets = self.body, len(self.body), []
        body += bytes(HEADER_SIZE + 4 + 4 * len(array.elements))
        for element in array:
            code = _code_of(element)
            alignment, ahead = _placement(element, code)
            body.align(alignment, ahead + 1)
            body.append(code)
            offsets.append(len(body) - start)
            self._write(element, code, depth + 1)
        self._reserve(0)
        head = _header(4, 0, HEADER_SIZE + 4, len(body) - start)
        head += struct.pack(f"<{len(offsets) + 1}I", len(offsets), *offsets)
        body[start : start + len(head)] = head


def _check_rank(rank: int) -> None:
    if rank > MAX_RANK:
        raise UnencodableError(f"a shape cannot have more than {MAX_RANK} dimensions")


def _header(alignment: int, element: int, before_payload: int, size: int) -> bytes:
    return struct.pack("<BBHI", alignment, element, before_payload, size)


def _fixed_size_code(attribute: Attribute) -> int | None:
    if isinstance(attribute, IntegerAttr | FloatAttr):
        return NUMBER_CODES.get(attribute.type)
    return Code.TYPE if isinstance(attribute, TypeAttr) and str(attribute.value) in TYPE_CODES else None


def _code_of(attribute: Attribute) -> int:
    match attribute:
        case StringAttr(type=None):
            return Code.STRING
        case SymbolRefAttr():
            return Code.NESTED_SYMBOL if attribute.nested else Code.FUNCTION
        case DenseElementsAttr(type=TensorType(encoding=None)) if attribute.type.element in NUMBER_CODES:
            return Code.DENSE
        case ArrayAttr(elements=()):
            return Code.EMPTY_ARRAY
        case ArrayAttr():
            code, *others = {_fixed_size_code(element) for element in attribute}
            return Code.AGGREGATE if code is None or others else Code.ARRAY + code
    if code := _fixed_size_code(attribute):
        return code
    if not isinstance(attribute, ElementsAttr) and SHAPE_TEXT.fullmatch(str(attribute)):
        return Code.SHAPE
    raise UnencodableError


def _placement(attribute: Attribute, code: int) -> tuple[int, int]:
    """An alignment, and how far into the attribute the part is that needs it."""
    if code > Code.ARRAY:
        return max(4, alignment_of(code - Code.ARRAY)), 4
    if code in (Code.SHAPE, Code.DENSE):
        return 8, 4
    return (alignment_of(code), 0) if _fixed_size_code(attribute) else (4, 0)
