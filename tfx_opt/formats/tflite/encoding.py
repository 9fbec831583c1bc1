"""Tables to bytes. Weights never enter the builder, which would copy them each time that it grows."""

from __future__ import annotations

import struct
from collections.abc import Sequence
from typing import Any

import flatbuffers

from tfx_opt.formats.tflite.schema import ENUMS, IDENTIFIER, UNIONS, Explicit, Field, Table, fields_of

ALIGNMENT = 16

_FLAGS = flatbuffers.number_types
_NUMBERS = {
    "?": _FLAGS.BoolFlags, "b": _FLAGS.Int8Flags, "B": _FLAGS.Uint8Flags, "h": _FLAGS.Int16Flags,
    "H": _FLAGS.Uint16Flags, "i": _FLAGS.Int32Flags, "I": _FLAGS.Uint32Flags, "q": _FLAGS.Int64Flags,
    "Q": _FLAGS.Uint64Flags, "f": _FLAGS.Float32Flags,
}  # fmt: skip


def encode(model: Table) -> list[bytes]:
    """The file in pieces. Where an offset from its start belongs, a table may hold the bytes to be found there."""
    return _Encoder().pieces(model)


class _Run:
    """Byte strings in a row, each at a multiple of the alignment."""

    def __init__(self) -> None:
        self.pieces: list[bytes] = []
        self.size = 0

    def add(self, data: bytes, prefix: bytes = b"") -> int:
        """Return where `data` starts."""
        before = bytes(-(self.size + len(prefix)) % ALIGNMENT) + prefix
        self.pieces += [before, data]
        self.size += len(before) + len(data)
        return self.size - len(data)


class _Encoder:
    """A file is its tables, then their vectors of bytes, then the data that is outside the flatbuffer."""

    def __init__(self) -> None:
        self._builder = flatbuffers.Builder(1 << 16)
        self._vectors = _Run()
        self._outside = _Run()
        self._patches: list[tuple[int, int]] = []

    def pieces(self, model: Table) -> list[bytes]:
        self._builder.Prep(ALIGNMENT, 0)  # The tables then end at a multiple of it.
        self._builder.Finish(self._table(model), IDENTIFIER)
        tables = bytearray(self._builder.Output())
        outside = len(tables) + self._vectors.add(b"")
        for from_end, start in self._patches:
            struct.pack_into("<Q", tables, len(tables) - from_end, outside + start)
        if self._patches:
            self._outside.add(bytes(ALIGNMENT))  # Kernels read whole registers, past the end of their weights.
        return [bytes(tables), *self._vectors.pieces, *self._outside.pieces]

    def _table(self, table: Table) -> int:
        builder, fields = self._builder, fields_of(table.kind)
        stored = [(fields[name], value) for name, value in vars(table).items() if name != "kind" and value is not None]
        children = {
            field.name: self._child(field, value) for field, value in stored if field.is_vector or not field.code
        }
        builder.StartObject(max([field.slot + 1 for field, _ in stored], default=0))
        for field, value in stored:
            if field.name in children:
                builder.PrependUOffsetTRelativeSlot(field.slot, children[field.name], 0)
                if field.type in UNIONS:
                    builder.PrependUint8Slot(field.slot - 1, UNIONS[field.type].index(value.kind), 0)
            elif isinstance(value, bytes):
                builder.PrependUint64Slot(field.slot, 1, 0)
                self._patches.append((builder.Offset(), self._outside.add(value)))
            elif value != field.default or isinstance(value, Explicit):
                number = ENUMS[field.type][value] if field.type in ENUMS else value
                builder.PrependSlot(_NUMBERS[field.code or ""], field.slot, number, None)
        return int(builder.EndObject())

    def _child(self, field: Field, value: Any) -> int:
        if field.is_vector:
            return self._vector(field, value)
        if field.type == "string":
            return int(self._builder.CreateString(value, errors="surrogateescape"))
        return self._table(value)

    def _vector(self, field: Field, items: Sequence[Any]) -> int:
        builder = self._builder
        if isinstance(items, bytes):
            # The builder counts back from its end, so what lies after that has a negative offset.
            return 4 - self._vectors.add(items, struct.pack("<I", len(items)))
        if field.code:
            numbers = [ENUMS[field.type][item] for item in items] if field.type in ENUMS else items
            packed, size = struct.pack(f"<{len(items)}{field.code}", *numbers), struct.calcsize(field.code)
            builder.StartVector(size, len(items), max(size, field.align))
            builder.head -= len(packed)
            builder.Bytes[builder.head : builder.head + len(packed)] = packed
        else:
            tables = [self._table(item) for item in items]
            builder.StartVector(4, len(tables), 4)
            for table in reversed(tables):
                builder.PrependUOffsetTRelative(table)
        return int(builder.EndVector())
