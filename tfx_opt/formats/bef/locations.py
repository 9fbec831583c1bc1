"""The sections of locations, both ways."""

from __future__ import annotations

from enum import IntEnum

from tfx_opt.formats.bef.sections import MAX_NESTING, Cursor, Output
from tfx_opt.ir import UNKNOWN_LOC, Location
from tfx_opt.ir.locations import CallSiteLoc, FileLoc, FusedLoc, NameLoc, fuse, node_name
from tfx_opt.ir.spelling import to_bytes

_MOST_PARTS = 1000
"""Inner locations are stored in place, so one that shares its parts could grow without bound."""


class _Tag(IntEnum):
    UNKNOWN = 0
    FILE = 1
    NAME = 2
    CALL_SITE = 3
    FUSED = 4


class _TooLargeError(Exception):
    pass


class LocationWriter:
    def __init__(self) -> None:
        self.strings, self.body = Output(), Output()
        self._offsets: dict[str, int] = {}
        self._parts = 0

    def add(self, location: Location) -> int:
        """A new entry each time, since kernels may tell each other apart by it. A huge one keeps its name and place."""
        offset, self._parts = len(self.body), 0
        try:
            self._write(location, 1)
        except _TooLargeError:
            del self.body[offset:]
            place = next((part for part in location.walk() if isinstance(part, FileLoc)), UNKNOWN_LOC)
            name = node_name(location, with_function=True)
            return self.add(place if name is None else NameLoc(name, place))
        return offset

    def _write(self, location: Location, depth: int) -> None:
        self._parts += 1
        if depth > MAX_NESTING or self._parts > _MOST_PARTS:
            raise _TooLargeError
        location = location.resolved()
        children = location.children()
        if isinstance(location, FileLoc):
            self.body.numbers([_Tag.FILE, self._string(location.file), location.line, location.column])
        elif isinstance(location, NameLoc):
            self.body.numbers([_Tag.NAME, self._string(location.name)])
            children = [location.child]
        elif isinstance(location, FusedLoc):
            self.body.numbers([_Tag.FUSED, len(children)])
        else:
            self.body.append(_Tag.CALL_SITE if isinstance(location, CallSiteLoc) else _Tag.UNKNOWN)
        for child in children:
            self._write(child, depth + 1)

    def _string(self, text: str) -> int:
        if text not in self._offsets:
            self._offsets[text] = len(self.strings)
            self.strings += to_bytes(text.replace("\0", " ")) + b"\0"
        return self._offsets[text]


class LocationReader:
    def __init__(self, strings: Cursor, body: Cursor) -> None:
        self._strings, self._body = strings, body
        self._known: dict[int, Location] = {}

    def at(self, offset: int) -> Location:
        if offset not in self._known:
            self._body.seek(offset)
            self._known[offset] = self._read(1)
        return self._known[offset]

    def _read(self, depth: int) -> Location:
        body = self._body
        if depth > MAX_NESTING:
            raise body.damage(f"has one that is nested more than {MAX_NESTING} deep")
        match body.byte():
            case _Tag.UNKNOWN:
                return UNKNOWN_LOC
            case _Tag.FILE:
                return FileLoc(self._strings.string_at(body.number()), body.number(), body.number())
            case _Tag.NAME:
                return NameLoc(self._strings.string_at(body.number()), self._read(depth + 1))
            case _Tag.CALL_SITE:
                return CallSiteLoc(self._read(depth + 1), self._read(depth + 1))
            case _Tag.FUSED:
                return fuse([self._read(depth + 1) for _ in range(body.count())])
        raise body.damage("has one of an unknown kind")
