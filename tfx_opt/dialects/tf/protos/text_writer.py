"""Writes the text form of a message as protobuf's C++ library does, which TensorFlow's tests expect.

Python's own writer leaves out a map's key or value where it is zero, spells floats differently, and
takes ten times as long over weights.
"""

from __future__ import annotations

import struct
from collections.abc import Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tfx_opt.dialects.tf.protos import Proto

_ESCAPES = [chr(byte) if 32 <= byte < 127 else f"\\{byte:03o}" for byte in range(256)]
for _character, _letter in zip("\n\r\t\"'\\", "nrt\"'\\"):
    _ESCAPES[ord(_character)] = f"\\{_letter}"


def lines(message: Proto, indent: str = "") -> Iterator[str]:
    for field, value in message.ListFields():
        if field.message_type is not None and field.message_type.GetOptions().map_entry:
            key_field, value_field = field.message_type.fields
            for key in sorted(value):
                yield f"{indent}{field.name} {{"
                yield from _field(key_field, key, indent + "  ")
                yield from _field(value_field, value[key], indent + "  ")
                yield f"{indent}}}"
        else:
            is_single = isinstance(value, int | float | str | bytes) or hasattr(value, "ListFields")
            for item in [value] if is_single else value:
                yield from _field(field, item, indent)


def _field(field: Proto, value: Proto, indent: str) -> Iterator[str]:
    if field.message_type is None:
        yield f"{indent}{field.name}: {_scalar(field, value)}"
    else:
        yield f"{indent}{field.name} {{"
        yield from lines(value, indent + "  ")
        yield f"{indent}}}"


def _scalar(field: Proto, value: int | float | str | bytes) -> str:
    if isinstance(value, str | bytes):
        data = value.encode() if isinstance(value, str) else value
        return f'"{data.decode("latin-1").translate(_ESCAPES)}"'
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return _number(value, is_single=field.type == field.TYPE_FLOAT)
    known = field.enum_type and field.enum_type.values_by_number.get(value)
    return str(known.name if known else value)


def _number(value: float, is_single: bool) -> str:
    """With few digits if they give the same number back, and else with all."""
    short, full = (f"{value:.6g}", f"{value:.9g}") if is_single else (f"{value:.15g}", f"{value:.17g}")
    is_same = struct.pack("f", float(short)) == struct.pack("f", value) if is_single else float(short) == value
    return short if is_same else full
