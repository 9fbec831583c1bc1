"""A file's sections, and the numbers and strings in them, both ways."""

from __future__ import annotations

import struct
from collections.abc import Iterable, Mapping, Sequence
from enum import IntEnum
from typing import Any

from tfx_opt.formats.bef.format import MAGIC
from tfx_opt.formats.input_file import InputFile
from tfx_opt.ir import DiagnosticError
from tfx_opt.ir.spelling import from_bytes

VERSION = 0
PADDING = b"\xcc"
ENTRY_KERNEL = (0xABABABAB, 0xCDCDCDCD)
"""The name and the location of the kernel that is made up to give a function its arguments."""
MAX_NESTING = 200
"""Of a location, or of an array."""
_REREADS = 4


class Section(IntEnum):
    STRINGS = 0
    ATTRIBUTES = 1
    KERNELS = 2
    TYPES = 3
    FUNCTION_INDEX = 4
    FUNCTIONS = 5
    LOCATION_STRINGS = 6
    LOCATIONS = 7
    ATTRIBUTE_TYPES = 8
    ATTRIBUTE_NAMES = 9
    REGISTER_TYPES = 10


OPTIONAL = (Section.ATTRIBUTE_TYPES, Section.ATTRIBUTE_NAMES, Section.REGISTER_TYPES)
_ALIGNMENTS = {Section.ATTRIBUTES: 8, Section.FUNCTIONS: 4}


class Output(bytearray):
    """The body of a section that is being written."""

    def number(self, value: int) -> None:
        """In groups of 7 bits, the most significant first."""
        for shift in range((value.bit_length() - 1) // 7 * 7, 0, -7):
            self.append(value >> shift & 0x7F | 0x80)
        self.append(value & 0x7F)

    def numbers(self, values: Iterable[int]) -> None:
        for value in values:
            self.number(value)

    def counted(self, values: Sequence[int]) -> None:
        self.numbers([len(values), *values])

    def words(self, *values: int) -> None:
        self.extend(struct.pack(f"<{len(values)}I", *values))

    def align(self, alignment: int, ahead: int = 0) -> None:
        """Pad, so that what comes `ahead` bytes later is aligned."""
        self.extend(PADDING * (-(len(self) + ahead) % alignment))


def join_sections(sections: Mapping[Section, Output]) -> tuple[Any, ...]:
    """The file in pieces, which saves copying its weights."""
    pieces: list[bytes | bytearray] = [MAGIC + bytes([VERSION])]
    size = len(pieces[0])
    for id, body in sorted(sections.items()):
        head, alignment = Output([id]), _ALIGNMENTS.get(id, 1)
        head.number(2 * len(body))
        if (size + len(head)) % alignment:
            head[-1] |= 1
            head.append(alignment)
            head.align(alignment, size)
        pieces += [head, body]
        size += len(head) + len(body)
    return tuple(pieces)


class Cursor:
    """Reads a part of a file, and refuses to leave it.

    Offsets let a small file name the same bytes many times, so each part may be read only a few times over.
    """

    def __init__(self, file: InputFile, title: str, data: bytes, start: int = 0, end: int | None = None) -> None:
        self._file, self._title, self._data = file, title, data
        self._start = self._at = start
        self._end = len(data) if end is None else end
        self._allowance = _REREADS * (self._end - start)
        self._strings: dict[int, str] = {}

    @property
    def offset(self) -> int:
        return self._at - self._start

    @property
    def left(self) -> int:
        return self._end - self._at

    def damage(self, problem: str) -> DiagnosticError:
        return self._file.error(f"the BEF file is damaged: {self._title} {problem}, at byte {self._at}")

    def seek(self, offset: int) -> None:
        if not 0 <= offset <= self._end - self._start:
            raise self.damage(f"has no offset {offset}")
        self._at = self._start + offset

    def skip(self, size: int) -> int:
        """Returns where in the file the skipped bytes start."""
        if size > self._end - self._at:
            raise self.damage("ends too early")
        self._allowance -= size
        if self._allowance < 0:
            raise self.damage("has entries that overlap")
        self._at += size
        return self._at - size

    def align(self, alignment: int) -> None:
        self.skip(-self.offset % alignment)

    def take(self, size: int) -> bytes:
        start = self.skip(size)
        return self._data[start : start + size]

    def byte(self) -> int:
        return self._data[self.skip(1)]

    def unpack(self, code: str, count: int) -> tuple[int, ...]:
        start = self.skip(count * struct.calcsize(code))
        return struct.unpack_from(f"<{count}{code}", self._data, start)

    def word(self) -> int:
        return self.unpack("I", 1)[0]

    def number(self) -> int:
        value = 0
        while (group := self.byte()) & 0x80:
            value = (value | group & 0x7F) << 7
            if value >> 64:
                raise self.damage("has a number of over 64 bits")
        return value | group

    def count(self) -> int:
        """Of things that follow, each in a byte or more."""
        if (count := self.number()) > self.left:
            raise self.damage("ends too early")
        return count

    def counted(self) -> list[int]:
        return [self.number() for _ in range(self.count())]

    def string_at(self, offset: int) -> str:
        if offset not in self._strings:
            self.seek(offset)
            if (end := self._data.find(0, self._at, self._end)) < 0:
                raise self.damage("has a string with no end")
            self._strings[offset] = from_bytes(self.take(end - self._at))
        return self._strings[offset]


def split_sections(file: InputFile) -> dict[Section, Cursor]:
    """All that the file has, which includes all that are not optional."""
    data = file.read()
    if not data.startswith(MAGIC):
        raise file.error("this is not a BEF file" if data else "the file is empty")
    whole, sections = Cursor(file, "the file", data), {}
    whole.skip(len(MAGIC))
    if (version := whole.byte()) != VERSION:
        raise file.error(f"this BEF file is too new: it has version {version}, and only {VERSION} can be read")
    while whole.left:
        id = whole.byte()
        size, is_aligned = divmod(whole.number(), 2)
        if is_aligned:
            whole.align(whole.byte() or 1)
        start = whole.skip(size)
        if id in sections:
            raise whole.damage(f"has section {id} twice")
        if id <= max(Section):
            sections[Section(id)] = Cursor(file, f"its section of {_title(id)}", data, start, start + size)
    for id in Section:
        if id not in sections and id not in OPTIONAL:
            raise whole.damage(f"has no section of {_title(id)}")
    return sections


def _title(id: int) -> str:
    return Section(id).name.lower().replace("_", " ")
