"""Quantization units: locations that say which node of which function an op was, whatever is inlined or fused."""

from __future__ import annotations

from typing import NamedTuple

from tfx_opt.formats.graphdef.errors import CorruptError
from tfx_opt.formats.graphdef.varints import read_varints, varint
from tfx_opt.ir.locations import CallSiteLoc, Location, NameLoc
from tfx_opt.ir.spelling import from_bytes, to_bytes

_PREFIX = "QuantizationUnit("
_TAGS = (0x0A, 0x12, 0x1A)
"""A unit is written as a protocol buffer, with a string field for each of its parts."""


class Unit(NamedTuple):
    op_type: str = ""
    node: str = ""
    function: str = ""

    def location(self) -> Location:
        message = b"".join(bytes([tag]) + varint(len(text)) + text for tag, text in zip(_TAGS, map(to_bytes, self)))
        callee = NameLoc(f"{self.node}@{self.function}", NameLoc(self.op_type))
        return CallSiteLoc(callee, NameLoc(f"{_PREFIX}{from_bytes(message)})"))


def unit_in(location: Location) -> Unit | None:
    for part in location.walk():
        if isinstance(part, NameLoc) and part.name.startswith(_PREFIX):
            return _decoded(to_bytes(part.name[len(_PREFIX) : -1]))
    return None


def _decoded(message: bytes) -> Unit | None:
    fields, position = {}, 0
    while position < len(message):
        try:
            (tag, size), start = read_varints(message, position, 2)
        except CorruptError:
            return None
        position = start + size
        fields[tag] = from_bytes(message[start:position])
    return Unit(*[fields.get(tag, "") for tag in _TAGS])
