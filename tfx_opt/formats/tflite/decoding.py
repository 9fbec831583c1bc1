"""Bytes to tables. The `flatbuffers` library trusts every offset that it reads, so they are followed here."""

from __future__ import annotations

import struct
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from mmap import mmap
from typing import Any, TypeVar

from tfx_opt.formats.tflite.schema import ENUMS, UNIONS, Field, Table, enum_names, fields_of

Item = TypeVar("Item")

_MOST_SHARING = 4  # Offsets may share a target, so a small file could unfold without end.


class BadFile(Exception):
    """What is wrong with a file. The place grows as the error leaves each part."""

    def __init__(self, cause: str, *place: str) -> None:
        self.cause = cause
        self.place = list(place)

    def __str__(self) -> str:
        return f"{'.'.join(self.place).replace('.[', '[')}: {self.cause}" if self.place else self.cause


@contextmanager
def inside(part: str) -> Iterator[None]:
    try:
        yield
    except BadFile as error:
        error.place.insert(0, part)
        raise


def item_at(items: Sequence[Item], index: int, noun: str) -> Item:
    if not 0 <= index < len(items):
        raise BadFile(f"{noun} {index} is out of range: there are {len(items)}")
    return items[index]


class Decoder:
    """`extent` is where the last thing that was read ends."""

    def __init__(self, data: bytes | mmap) -> None:
        self._data = data
        self._allowance = _MOST_SHARING * len(data)
        self._copies: dict[tuple[int, int], bytes] = {}
        self._uncopied = len(data)
        self.extent = 0

    def root(self, kind: str) -> Table:
        """Its own unknown fields are skipped: they matter only to tables that have unknown fields too."""
        return self._table(kind, self._follow(0), is_strict=False)

    def bytes_at(self, start: int, size: int) -> bytes:
        """One copy, however many tables point here."""
        if (start, size) not in self._copies:
            self._claim(start, size)
            self._uncopied -= size
            if self._uncopied < 0:
                raise BadFile("its data overlaps other data")
            self._copies[start, size] = self._data[start : start + size]
        return self._copies[start, size]

    def _claim(self, start: int, size: int) -> None:
        end = start + size
        if start < 0 or end > len(self._data):
            raise BadFile(
                f"bytes {start} to {end} are outside the file, which has {len(self._data)}: it is truncated or damaged"
            )
        if end > self.extent:
            self.extent = end

    def _spend(self, size: int) -> None:
        self._allowance -= size
        if self._allowance < 0:
            raise BadFile(f"the tables overlap, and unfold to over {_MOST_SHARING} times the size of the file")

    def _number(self, code: str, position: int) -> Any:
        self._claim(position, struct.calcsize(code))
        return struct.unpack_from("<" + code, self._data, position)[0]

    def _numbers(self, code: str, position: int, count: int) -> tuple[Any, ...]:
        size = count * struct.calcsize(code)
        self._claim(position, size)
        self._spend(size)
        return struct.unpack_from(f"<{count}{code}", self._data, position)

    def _follow(self, position: int) -> int:
        return position + int(self._number("I", position))

    def _table(self, kind: str, position: int, is_strict: bool = True) -> Table:
        vtable = position - self._number("i", position)
        size = self._number("H", vtable)
        if size < 4 or size % 2:
            raise BadFile(f"there is no table at byte {position}: the file is damaged")
        offsets = self._numbers("H", vtable + 4, size // 2 - 2)
        values, slots = {}, 0
        for field in fields_of(kind).values():
            slots = field.slot + 1
            if field.slot >= len(offsets) or not offsets[field.slot]:
                continue
            try:
                if field.type in UNIONS:
                    tag = offsets[field.slot - 1] and self._number("B", position + offsets[field.slot - 1])
                    values[field.name] = self._member(field.type, tag, position + offsets[field.slot])
                else:
                    values[field.name] = self._value(field, position + offsets[field.slot])
            except BadFile as error:
                error.place.insert(0, field.name)
                raise
        if is_strict and any(offsets[slots:]):
            raise BadFile(f"this {kind} has a field that is newer than the schema of TensorFlow 2.21")
        return Table(kind, **values)

    def _member(self, union: str, tag: int, position: int) -> Table | None:
        if tag >= len(UNIONS[union]):
            raise BadFile(_too_new(union, tag))
        return self._table(UNIONS[union][tag], self._follow(position)) if tag else None

    def _value(self, field: Field, position: int) -> Any:
        if field.is_vector:
            return self._vector(field, self._follow(position))
        if field.code:
            number = self._number(field.code, position)
            return enum_name(field.type, number) if field.type in ENUMS else number
        start = self._follow(position)
        if field.type != "string":
            return self._table(field.type, start)
        size = self._number("I", start)
        self._claim(start + 4, size + 1)
        self._spend(size)
        return self._data[start + 4 : start + 4 + size].decode(errors="surrogateescape")

    def _vector(self, field: Field, position: int) -> Sequence[Any]:
        count, start = self._number("I", position), position + 4
        if field.type == "ubyte":
            return self.bytes_at(start, count)
        numbers = self._numbers(field.code or "I", start, count)
        if field.code:
            return [enum_name(field.type, number) for number in numbers] if field.type in ENUMS else numbers
        tables: list[Table] = []
        try:
            for index, offset in enumerate(numbers):
                tables.append(self._table(field.type, start + 4 * index + offset))
        except BadFile as error:
            error.place.insert(0, f"[{len(tables)}]")
            raise
        return tables


def enum_name(enum: str, number: int) -> str:
    if number not in enum_names(enum):
        raise BadFile(_too_new(enum, number))
    return enum_names(enum)[number]


def _too_new(enum: str, number: int) -> str:
    return f"{number} is no {enum} of TensorFlow 2.21: the file is newer than that, or damaged"
