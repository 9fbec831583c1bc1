"""Reads locations."""

from __future__ import annotations

from tfx_opt.ir import UNKNOWN_LOC, Attribute, Location
from tfx_opt.ir.locations import CallSiteLoc, FileLoc, LocationAttr, NameLoc, fuse
from tfx_opt.text.literals import string_value
from tfx_opt.text.reader import LaterLocation, Reader


def attribute(reader: Reader, location: Location) -> Attribute:
    return LocationAttr(location)


def alias(reader: Reader, name: str) -> Location:
    meaning = reader.attribute_aliases.get(name)
    if meaning is None:
        raise reader.error(f"undefined symbol alias id '{name[1:]}'")
    if not isinstance(meaning, LocationAttr):
        raise reader.error(f"expected location, but found '{meaning}'")
    return meaning.value


def later_alias(reader: Reader, name: str) -> Location:
    if name in reader.attribute_aliases:
        return alias(reader, name)
    return reader.later_locations.setdefault(name, LaterLocation(name, reader.here()))


def unknown(reader: Reader) -> Location:
    return UNKNOWN_LOC


def file(
    reader: Reader, path: str, line: str, column: str | None, end_line: str | None, end_column: str | None
) -> Location:
    end = None if end_column is None else (int(end_line or line), int(end_column))
    return FileLoc(string_value(reader, path), int(line), int(column or 0), end)


def name(reader: Reader, token: str, child: Location | None) -> Location:
    return NameLoc(string_value(reader, token), child)


def call_site(reader: Reader, callee: Location, caller: Location) -> Location:
    return CallSiteLoc(callee, caller)


def fused(reader: Reader, metadata: Attribute | None, *parts: Location) -> Location:
    return fuse(parts, metadata)
