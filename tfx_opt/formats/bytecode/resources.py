"""Resources, which a module holds in its `metadata` as text: a blob is its alignment and its bytes, in hex."""

from __future__ import annotations

import re
from collections.abc import Sequence

from tfx_opt.dialects.builtin import Metadata
from tfx_opt.formats.bytecode.cursor import Cursor
from tfx_opt.formats.bytecode.layout import BLOB, BOOLEAN, STRING
from tfx_opt.formats.bytecode.numbering import Numbering
from tfx_opt.formats.bytecode.output import Output
from tfx_opt.formats.options import FormatError
from tfx_opt.ir import StringAttr
from tfx_opt.ir.spelling import printable, quote, text_of
from tfx_opt.text.parser import parse_attribute

OF_DIALECTS, EXTERNAL = "dialect_resources", "external_resources"
_MAX_ALIGNMENT = 1 << 16


def read_resources(
    sizes: Cursor, values: Cursor, strings: Sequence[str], dialects: Sequence[str]
) -> tuple[Metadata, list[str]]:
    """Also gives the names of the dialects' resources, in the order by which attributes refer to them."""
    metadata: Metadata = {}
    names = []
    external = sizes.count()
    while sizes.left:
        section = EXTERNAL if external > 0 else OF_DIALECTS
        owner = sizes.pick(strings, "string") if external > 0 else sizes.pick(dialects, "dialect")
        if not re.fullmatch(r"[A-Za-z_][\w$.]*", owner, re.ASCII):
            raise sizes.error(f"'{printable(owner)}' cannot own resources")
        for _ in range(sizes.count()):
            name, value = sizes.pick(strings, "string"), values.part(sizes.number(), "the resource")
            kind = sizes.byte()
            if value.left:  # An elided one is only declared.
                metadata.setdefault(section, {}).setdefault(owner, {})[name] = _text(value, kind, strings)
            if section == OF_DIALECTS:
                names.append(name)
        external -= 1
    return metadata, names


def _text(value: Cursor, kind: int, strings: Sequence[str]) -> str:
    if kind == BOOLEAN:
        return "true" if value.byte() else "false"
    if kind == STRING:
        return quote(value.pick(strings, "string"))
    if kind != BLOB:
        raise value.error(f"there is no kind of resource {kind}")
    alignment, size = value.number(), value.number()
    value.align(alignment)
    return f'"0x{text_of(alignment.to_bytes(4, "little"))}{text_of(value.take(size))}"'


def write_resources(metadata: Metadata, tables: Numbering) -> tuple[Output, Output, int]:
    """The two sections, and the alignment of the second. Of the resources of `builtin`, only those in use go in."""
    owners = dict(metadata.get(OF_DIALECTS, {}))
    held = owners.pop("builtin", {})
    used = {name: held.get(name, "") for name in [*tables.resources, *tables.show.resources_used]}
    sizes, values, greatest = Output(tables), Output(tables), 1
    groups = [(tables.strings[owner], entries) for owner, entries in metadata.get(EXTERNAL, {}).items()]
    sizes.number(len(groups))
    groups += [(tables.dialects[owner], entries) for owner, entries in {"builtin": used, **owners}.items() if entries]
    for owner, entries in groups:
        sizes.number(owner)
        sizes.number(len(entries))
        for name, text in entries.items():
            start = values.size
            kind, alignment = _write_value(values, name, text)
            greatest = max(greatest, alignment)
            sizes.string(name)
            sizes.number(values.size - start)
            sizes.byte(kind)
    return sizes, values, greatest


def _write_value(values: Output, name: str, text: str) -> tuple[int, int]:
    """Gives its kind and its alignment."""
    if not text:
        return BLOB, 1
    if text in ("true", "false"):
        values.byte(text == "true")
        return BOOLEAN, 1
    if not text.startswith('"0x'):
        string = parse_attribute(text)
        values.string(string.value if isinstance(string, StringAttr) else text)
        return STRING, 1
    try:
        alignment, data = int.from_bytes(bytes.fromhex(text[3:11]), "little"), bytes.fromhex(text[11:-1])
    except ValueError:
        alignment = 0
    if alignment.bit_count() != 1 or alignment > _MAX_ALIGNMENT:
        raise FormatError(f"the resource '{printable(name)}' is not an alignment followed by bytes, in hex")
    values.number(alignment)
    values.number(len(data))
    values.align(alignment)
    values.raw(data)
    return BLOB, alignment
