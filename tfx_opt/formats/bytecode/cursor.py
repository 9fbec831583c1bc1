"""Reads numbers and runs of bytes from a part of a file, and never past its end."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TypeVar

from tfx_opt.formats.bytecode.layout import ALIGNED, PADDING, Section

Item = TypeVar("Item")


class Unreadable(Exception):
    """The file is at fault, at this byte."""

    def __init__(self, offset: int, message: str, advice: str = "") -> None:
        super().__init__(message)
        self.offset = offset
        self.advice = advice


class Cursor:
    """Offsets count from the start of the file. `title` names the part in messages."""

    __slots__ = ("data", "offset", "end", "title")

    def __init__(self, data: bytes, offset: int, end: int, title: str) -> None:
        self.data = data
        self.offset = offset
        self.end = end
        self.title = title

    @property
    def left(self) -> int:
        return self.end - self.offset

    def error(self, message: str, advice: str = "") -> Unreadable:
        return Unreadable(self.offset, message, advice)

    def skip(self, size: int) -> int:
        """Move on, and give the offset from before."""
        start = self.offset
        if size > self.end - start:
            raise self.error(f"{self.title} ends too soon: it has {self.left} of the next {size} bytes")
        self.offset += size
        return start

    def finish(self) -> None:
        if self.left:
            raise self.error(f"{self.title} is longer than what it holds")

    def take(self, size: int) -> bytes:
        return self.data[self.skip(size) : self.offset]

    def part(self, size: int, title: str) -> Cursor:
        return Cursor(self.data, self.skip(size), self.offset, title)

    def byte(self) -> int:
        return self.data[self.skip(1)]

    def number(self) -> int:
        """The zeros at the low end of its first byte count the bytes that follow."""
        offset = self.offset
        if offset + 1 < self.end:  # Nearly all have one byte or two.
            first = self.data[offset]
            if first & 1:
                self.offset = offset + 1
                return first >> 1
            if first & 2:
                self.offset = offset + 2
                return first >> 2 | self.data[offset + 1] << 6
        first = self.byte()
        if not first:
            return int.from_bytes(self.take(8), "little")
        size = (first & -first).bit_length()
        self.skip(size - 1)
        return int.from_bytes(self.data[offset : self.offset], "little") >> size

    def signed(self) -> int:
        number = self.number()
        return (number >> 1) ^ -(number & 1)

    def flagged(self) -> tuple[int, bool]:
        number = self.number()
        return number >> 1, bool(number & 1)

    def count(self) -> int:
        """The number of some items that follow, each of at least a byte."""
        count = self.number()
        if count > self.end - self.offset:
            raise self.error(f"{self.title} has no room for {count} more items")
        return count

    def many(self, read: Callable[[], Item]) -> tuple[Item, ...]:
        return tuple([read() for _ in range(self.count())])

    def pick(self, items: Sequence[Item], noun: str, index: int | None = None) -> Item:
        """The item whose index comes next, unless that has been read already."""
        index = self.number() if index is None else index
        if index >= len(items):
            raise self.error(f"there is no {noun} {index}")
        return items[index]

    def until_zero(self) -> bytes:
        end = self.data.find(b"\0", self.offset, self.end)
        if end < 0:
            raise self.error(f"{self.title} ends inside a string")
        return self.take(end + 1 - self.offset)[:-1]

    def align(self, alignment: int) -> None:
        if alignment.bit_count() != 1 or alignment >> 32:
            raise self.error(f"{alignment} cannot be an alignment")
        if self.take(-self.offset % alignment).strip(PADDING):
            raise self.error("the padding holds other bytes")

    def section(self) -> tuple[Section, Cursor]:
        first = self.byte()
        kind, size = self.pick(_SECTIONS, "kind of section", first & ~ALIGNED), self.number()
        if first & ALIGNED:
            self.align(self.number())
        return kind, self.part(size, kind.title)

    def nested(self, expected: Section) -> Cursor:
        kind, section = self.section()
        if kind is not expected:
            raise section.error(f"expected {expected.title}, but found {kind.title}")
        return section


_SECTIONS = list(Section)
