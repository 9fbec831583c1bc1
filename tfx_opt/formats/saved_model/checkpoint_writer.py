"""Writes a checkpoint of one shard."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from tfx_opt.dialects.tf import protos
from tfx_opt.formats.graphdef.dtypes import dtype_of, write_shape
from tfx_opt.formats.graphdef.tensors import stored_elements
from tfx_opt.formats.graphdef.varints import varint
from tfx_opt.formats.saved_model.checkpoint import IN_SAVED_MODEL, counted_lengths
from tfx_opt.formats.saved_model.sorted_table import checksum, write_table
from tfx_opt.ir import DenseStringsAttr, ElementsAttr

_PIECE_BYTES = 1 << 20


def checkpoint_files(tensors: Mapping[bytes, ElementsAttr]) -> dict[str, tuple[bytes, ...]]:
    """The pieces of the index and of the data, by their names in a SavedModel. No weights are copied."""
    entries = {b"": protos.encode(protos.new("BundleHeaderProto", num_shards=1, version={"producer": 1}))}
    data: list[bytes] = []
    offset = 0
    for key, value in sorted(tensors.items()):
        pieces, crc = _strings(value) if isinstance(value, DenseStringsAttr) else _numbers(value)
        size = sum(map(len, pieces))
        entry = protos.new("BundleEntryProto", dtype=dtype_of(value.type), offset=offset, size=size, crc32c=crc)
        write_shape(value.type.shape, entry.shape)
        entries[key] = protos.encode(entry)
        data += pieces
        offset += size
    return {f"{IN_SAVED_MODEL}.index": (write_table(entries),), f"{IN_SAVED_MODEL}.data-00000-of-00001": tuple(data)}


def _numbers(value: ElementsAttr) -> tuple[Sequence[bytes], int]:
    data, repeats = stored_elements(value)
    per_piece = max(1, min(repeats, _PIECE_BYTES // max(len(data), 1)))
    whole, rest = divmod(repeats, per_piece)
    pieces = [data * per_piece] * whole + [data * rest]
    return pieces, checksum(*pieces)


def _strings(value: DenseStringsAttr) -> tuple[Sequence[bytes], int]:
    """The lengths, a checksum of those, and the bytes."""
    strings = value.values * value.size if value.is_splat else value.values
    lengths = [len(string) for string in strings]
    counted = counted_lengths(lengths)
    rest = [checksum(counted).to_bytes(4, "little"), *strings]
    return [b"".join(map(varint, lengths)), *rest], checksum(counted, *rest)
