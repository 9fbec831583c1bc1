"""Collects what is to be written: numbers, and references into the tables of the file."""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import TYPE_CHECKING, Any, TypeVar

from tfx_opt.formats.bytecode.layout import ALIGNED, DYNAMIC_SIZE, PADDING, Section
from tfx_opt.ir import DYNAMIC, F64, Attribute, Location, Shape, StringAttr, Type

if TYPE_CHECKING:
    from tfx_opt.formats.bytecode.numbering import Numbering

Item = TypeVar("Item")

_LONGEST_COPIED = 4096
_WORD = (1 << 64) - 1


class Output:
    """Long runs of bytes, such as weights, are kept as the objects that they are, and never copied."""

    __slots__ = ("tables", "_pieces", "_pieces_size", "_tail")

    def __init__(self, tables: Numbering) -> None:
        self.tables = tables
        self._pieces: list[bytes] = []
        self._pieces_size = 0
        self._tail = bytearray()

    def pieces(self) -> list[bytes]:
        return [*self._pieces, bytes(self._tail)]

    @property
    def size(self) -> int:
        return self._pieces_size + len(self._tail)

    def raw(self, data: bytes) -> None:
        if len(data) > _LONGEST_COPIED:
            self._pieces += [bytes(self._tail), data]
            self._pieces_size += len(self._tail) + len(data)
            self._tail.clear()
        else:
            self._tail += data

    def extend(self, other: Output) -> None:
        for piece in other.pieces():
            self.raw(piece)

    def byte(self, value: int) -> None:
        self._tail.append(value)

    def number(self, value: int) -> None:
        if value < 128:
            self._tail.append(value << 1 | 1)
        elif (size := (value.bit_length() + 6) // 7) <= 8:
            self._tail += ((value << 1 | 1) << (size - 1)).to_bytes(size, "little")
        else:
            self._tail += b"\0" + (value & _WORD).to_bytes(8, "little")

    def signed(self, value: int) -> None:
        value &= _WORD
        self.number(((value << 1) ^ -(value >> 63)) & _WORD)

    def flagged(self, value: int, flag: bool) -> None:
        self.number(value << 1 | flag)

    def many(self, write: Callable[[Item], Any], items: Collection[Item]) -> None:
        self.number(len(items))
        for item in items:
            write(item)

    def blob(self, data: bytes) -> None:
        self.number(len(data))
        self.raw(data)

    def shape(self, shape: Shape) -> None:
        self.many(self.signed, [DYNAMIC_SIZE if size == DYNAMIC else size for size in shape])

    def bits(self, value: int, width: int) -> None:
        value &= (1 << width) - 1
        if width <= 8:
            self.byte(value)
        elif width <= 64:
            self.signed(value)
        else:
            self.many(self.signed, [value >> shift for shift in range(0, value.bit_length() or 1, 64)])

    def double(self, value: float) -> None:
        self.signed(F64.format.encode(value))

    def string(self, text: str) -> None:
        self.number(self.tables.strings[text])

    def attribute(self, attribute: Attribute | Location) -> None:
        self.number(self.tables.attributes[attribute])

    def name(self, text: str) -> None:
        self.attribute(StringAttr(text))

    def type(self, type: Type) -> None:
        self.number(self.tables.types[type])

    def align(self, alignment: int) -> None:
        self.raw(PADDING * (-self.size % alignment))

    def section(self, kind: Section, content: Output, alignment: int = 1) -> None:
        self.byte(kind | (ALIGNED if alignment > 1 else 0))
        self.number(content.size)
        if alignment > 1:
            self.number(alignment)
            self.align(alignment)
        self.extend(content)
