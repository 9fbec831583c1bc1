"""What a file may hold, and which op each operator is. `scripts/generate_tflite_schema.py` writes the table."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

IDENTIFIER = b"TFL3"
VERSION = 3
ABSENT = -1
"""The tensor index of an operand that is left out."""

_TABLE = json.loads(Path(__file__).with_name("schema.json").read_bytes())
_SCALARS = {
    "bool": "?", "byte": "b", "ubyte": "B", "short": "h", "ushort": "H", "int": "i", "int32": "i", "uint": "I",
    "uint32": "I", "long": "q", "ulong": "Q", "float": "f",
}  # fmt: skip

ENUMS: dict[str, dict[str, int]] = {name: enum["values"] for name, enum in _TABLE["enums"].items()}
UNIONS: dict[str, list[str]] = _TABLE["unions"]
VERSIONS: dict[str, dict[str, Any]] = _TABLE["versions"]


class Field(NamedTuple):
    name: str
    slot: int
    type: str
    """That of an element, for a vector."""
    is_vector: bool
    code: str | None
    """How `struct` spells a number or an enum."""
    default: Any
    align: int


class Table:
    """A table's fields as plain values. An enum is its name, and a union is the table that it holds."""

    def __init__(self, kind: str, /, **fields: Any) -> None:
        self.kind = kind
        self.__dict__.update(fields)

    def __getattr__(self, name: str) -> Any:
        """A field that is not stored has its default."""
        try:
            return fields_of(self.kind)[name].default
        except KeyError:
            raise AttributeError(name) from None

    def __setattr__(self, name: str, value: Any) -> None:
        self.__dict__[name] = value


class Explicit(int):
    """A number that is stored even if it is its field's default, so that it can be changed in place."""


@cache
def enum_names(enum: str) -> dict[int, str]:
    return {number: name for name, number in ENUMS[enum].items()}


@cache
def fields_of(kind: str) -> dict[str, Field]:
    """Without the tags of unions: each is in the slot before its union."""
    return {row["name"]: _field(row) for row in _TABLE["tables"][kind] if "selects" not in row}


def _field(row: dict[str, Any]) -> Field:
    type, is_vector = row["type"].strip("[]"), row["type"].startswith("[")
    code = _SCALARS.get(_TABLE["enums"][type]["type"] if type in ENUMS else type)
    default: Any
    if is_vector:
        default = b"" if type == "ubyte" else ()
    elif type in ENUMS:
        default = row.get("default", 0)
        default = enum_names(type).get(default, default)
    else:
        default = row.get("default", 0) if code else "" if type == "string" else None
    return Field(row["name"], row["slot"], type, is_vector, code, default, row.get("align", 4))


class Builtin(NamedTuple):
    """How an op of the `tfl` dialect is stored."""

    code: str
    options: str | None = None
    attributes: Mapping[str, str] = {}
    """Those that are fields of `options`: each with "i64" or "type" where the field does not tell."""
    derived: Mapping[str, int] = {}
    """The fields that hold the element type of a result, and which one."""
    intermediates: Sequence[str] = ()
    stateful: Sequence[int] = ()
    operands: int = 0
    """How many it has, if that is fixed."""
    weights: int | None = None
    """The operand that is quantized to a narrow range."""


BUILTINS = {name: Builtin(**row) for name, row in _TABLE["builtins"].items()}
