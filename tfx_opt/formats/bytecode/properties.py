"""Reads the properties of an op that its writer knew: attributes in a row, without their names."""

from __future__ import annotations

from tfx_opt.formats.bytecode.cursor import Cursor, Unreadable
from tfx_opt.formats.bytecode.encodings import ENCODINGS, advice_on
from tfx_opt.formats.bytecode.entries import Entry, Tables
from tfx_opt.formats.bytecode.layout import MOVED, Version
from tfx_opt.ir import I32, ArrayAttr, Attribute, DenseArrayAttr, DictAttr, StringAttr
from tfx_opt.ir.spec import OPERAND_SEGMENTS, RESULT_SEGMENTS, OpSpec
from tfx_opt.ir.spelling import printable

_WITH_NAMES = "write it with --emit-bytecode-version=4, which keeps the names of attributes, or as text"


def listed_rows(spec: OpSpec) -> list[list[str]]:
    """The rows that the op's dialect lists for it, the newest first. See `Encoding`."""
    encoding = ENCODINGS.get(spec.dialect)
    rows = encoding.properties.get(spec.name.partition(".")[2]) if encoding else None
    return [] if rows is None else [row.split() for row in rows.split("|")]


def name_in(field: str) -> str:
    return field.removesuffix("?").partition(":")[0]


def moved_properties(source: Entry) -> dict[str, list[str]]:
    """What our writer noted under `MOVED`."""
    count = len(source.tables.attributes)
    last = source.attribute(count - 1) if count else None
    note = last.get(MOVED) if isinstance(last, DictAttr) else None
    return {
        op: [name.value for name in names if isinstance(name, StringAttr)]
        for op, names in (note.entries if isinstance(note, DictAttr) else ())
        if isinstance(names, ArrayAttr)
    }


def _declared_row(spec: OpSpec) -> list[str]:
    segments = {OPERAND_SEGMENTS: f":{len(spec.operands)}", RESULT_SEGMENTS: f":{len(spec.results)}"}
    return [
        name + segments.get(name, "?" if declared.optional or declared.default is not None else "")
        for name, declared in sorted(spec.attributes.items())
    ]


def read_properties(spec: OpSpec, row: Cursor, tables: Tables, version: int) -> dict[str, Attribute]:
    candidates = listed_rows(spec) or ([_declared_row(spec)] if spec.registered else [])
    if not candidates:
        advice = advice_on(spec.dialect) or _WITH_NAMES
        raise row.error(f"we do not know which properties '{printable(spec.name)}' has", advice)
    for fields in candidates:
        if version >= Version.PACKED_SEGMENTS:
            fields = sorted(fields, key=lambda field: ":" in field)
        if _fits(fields, Entry.over(tables, row), version):
            entry = Entry.over(tables, row)
            values = {name_in(field): _read_field(field, entry, version) for field in fields}
            return {name: value for name, value in values.items() if value is not None}
    raise row.error(f"the properties of '{spec.name}' are not those that we know", _WITH_NAMES)


def _fits(fields: list[str], row: Entry, version: int) -> bool:
    try:
        for field in fields:
            if ":" in field and version >= Version.PACKED_SEGMENTS:
                _read_field(field, row, version)
            else:
                row.number()
    except Unreadable:
        return False
    return not row.left


def _read_field(field: str, row: Entry, version: int) -> Attribute | None:
    if ":" in field and version >= Version.PACKED_SEGMENTS:
        return DenseArrayAttr(I32, tuple(map(I32.wrap, _packed_sizes(row, int(field.partition(":")[2])))))
    return row.optional_attribute() if field.endswith("?") else row.attribute()


def _packed_sizes(row: Cursor, length: int) -> list[int]:
    """Where most are zero, each of the others is written with its index in its low bits."""
    count, is_sparse = row.flagged()
    if count > length:
        raise row.error(f"expected at most {length} sizes")
    index_bits = row.number() if is_sparse and count else 0
    if index_bits > 8:
        raise row.error("an index has too many bits")
    sizes = [0] * length
    for position in range(count):
        size, index = divmod(row.number(), 1 << index_bits)
        if index >= length:
            raise row.error(f"there is no size {index}")
        sizes[index if is_sparse else position] = size
    return sizes
