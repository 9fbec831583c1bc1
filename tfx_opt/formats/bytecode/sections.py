"""Reads all of a file but its ops: the header, and the tables that the ops refer to."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tfx_opt.dialects.builtin import Metadata
from tfx_opt.formats.bytecode.cursor import Cursor, Unreadable
from tfx_opt.formats.bytecode.entries import AS_TEXT, Slot, Tables
from tfx_opt.formats.bytecode.layout import MAGIC, Section, Version
from tfx_opt.formats.bytecode.resources import read_resources
from tfx_opt.ir.spelling import from_bytes, printable

_REQUIRED = (Section.STRINGS, Section.DIALECTS, Section.ENTRIES, Section.ENTRY_SIZES, Section.OPS)


class OpName(NamedTuple):
    name: str
    was_registered: bool
    """Whether the writer knew the op, and so wrote its properties in a row."""


class Contents(NamedTuple):
    version: int
    tables: Tables
    op_names: list[OpName]
    properties: Sequence[Cursor]
    metadata: Metadata
    ops: Cursor


def read_header(file: Cursor) -> tuple[int, str]:
    """The version of the format, and the name of the program that wrote the file."""
    if not file.data.startswith(MAGIC):
        raise file.error("it does not start with the magic number")
    file.skip(len(MAGIC))
    version, producer = file.number(), printable(from_bytes(file.until_zero()[:100]))
    return version, producer


def read_contents(file: Cursor, version: int, allow_unregistered: bool) -> Contents:
    """What follows the header."""
    if version > Version.LATEST:
        raise Unreadable(len(MAGIC), f"version {version} is too new; the latest known is {Version.LATEST:d}", AS_TEXT)
    sections = _sections(file)
    strings = _strings(sections[Section.STRINGS])
    dialects = _dialects(sections[Section.DIALECTS], version, strings)
    op_names = _op_names(sections[Section.DIALECTS], version, strings, dialects)
    attributes, types = _slots(sections[Section.ENTRY_SIZES], sections[Section.ENTRIES], dialects)
    metadata: Metadata = {}
    resources: list[str] = []
    if sizes := sections.get(Section.RESOURCE_SIZES):
        values = sections.get(Section.RESOURCES) or file.part(0, Section.RESOURCES.title)
        metadata, resources = read_resources(sizes, values, strings, dialects)
    tables = Tables(strings, attributes, types, resources, allow_unregistered, {})
    return Contents(version, tables, op_names, _rows(sections.get(Section.PROPERTIES)), metadata, sections[Section.OPS])


def _sections(file: Cursor) -> dict[Section, Cursor]:
    sections: dict[Section, Cursor] = {}
    while file.left:
        kind, section = file.section()
        if sections.setdefault(kind, section) is not section:
            raise section.error(f"{kind.title} comes twice")
    for kind in _REQUIRED:
        if kind not in sections:
            raise file.error(f"the file ends without {kind.title}")
    return sections


def _strings(section: Cursor) -> list[str]:
    """Their sizes come first, in reverse. Each ends with a zero."""
    strings = [from_bytes(section.take(size)[:-1]) for size in reversed(section.many(section.number))]
    section.finish()
    return strings


def _dialects(section: Cursor, version: int, strings: list[str]) -> list[str]:
    names = []
    for _ in range(section.count()):
        index, has_version = section.flagged() if version >= Version.DIALECT_VERSIONS else (section.number(), False)
        names.append(section.pick(strings, "string", index))
        if has_version:
            section.nested(Section.DIALECT_VERSION)
    return names


def _grouped(section: Cursor, dialects: list[str]) -> Iterator[str]:
    """The dialect of each item up to the end of the section. The caller reads the item."""
    while section.left:
        dialect = section.pick(dialects, "dialect")
        for _ in range(section.count()):
            yield dialect


def _op_names(section: Cursor, version: int, strings: list[str], dialects: list[str]) -> list[OpName]:
    if version >= Version.OPTIONAL_LOCATIONS:
        section.number()  # How many there are.
    names, total = [], 0
    for dialect in _grouped(section, dialects):
        index, was_registered = section.flagged() if version >= Version.PROPERTIES else (section.number(), False)
        name = section.pick(strings, "string", index)
        names.append(OpName(f"{dialect}.{name}" if name else dialect, was_registered))
        if (total := total + len(names[-1].name)) > 64 * len(section.data):
            raise section.error("the names of the ops stand for far more than the whole file")
    return names


def _slots(sizes: Cursor, entries: Cursor, dialects: list[str]) -> tuple[list[Slot], list[Slot]]:
    attribute_count, type_count = sizes.count(), sizes.count()
    slots: list[Slot] = []
    for dialect in _grouped(sizes, dialects):
        size, is_encoded = sizes.flagged()
        noun = "attribute" if len(slots) < attribute_count else "type"
        slots.append(Slot(noun, dialect, not is_encoded, entries.skip(size), entries.offset))
    if len(slots) != attribute_count + type_count:
        raise sizes.error(f"expected {attribute_count + type_count} attributes and types, but found {len(slots)}")
    return slots[:attribute_count], slots[attribute_count:]


def _rows(section: Cursor | None) -> Sequence[Cursor]:
    if section is None or not section.left:
        return ()
    rows = section.many(lambda: section.part(section.number(), "the row of properties"))
    section.finish()
    return rows
