"""Reads tensors from a checkpoint: an index file, and the shards of data that it points into."""

from __future__ import annotations

import glob
import math
import re
import struct
from collections.abc import Sequence
from typing import Any

from tfx_opt.dialects.tf import protos
from tfx_opt.dialects.tf.ops.tf_type import STRING, HandleType, is_ref
from tfx_opt.dialects.tf.protos import Proto
from tfx_opt.formats.foreign import TABLE_MAGIC, V1_ADVICE, V1_CHECKPOINT
from tfx_opt.formats.graphdef.dtypes import dtype_of, element_of, write_shape
from tfx_opt.formats.graphdef.errors import CorruptError, GraphError
from tfx_opt.formats.graphdef.tensors import import_tensor
from tfx_opt.formats.graphdef.varints import read_varints, split_strings
from tfx_opt.formats.saved_model.folder import Folder, file_error
from tfx_opt.formats.saved_model.sorted_table import checksum, read_table
from tfx_opt.ir import DenseElementsAttr, DenseStringsAttr, ElementsAttr, TensorType, Type
from tfx_opt.ir.elements import element_bytes, is_numeric
from tfx_opt.shapes.dims import MAX_SIZE

Box = Sequence[range]
"""A part of a tensor: the indices that it covers along each axis."""
Contents = bytes | list[bytes]
"""Packed numbers, or strings."""

IN_SAVED_MODEL = "variables/variables"
_READER_VERSION = 1
_WHOLE_AXIS = -1
_SLICE = re.compile(r"((?:\d{1,18} +)+)((?:-|\d{1,18},\d{1,18})(?::(?:-|\d{1,18},\d{1,18}))*)", re.ASCII)


class Checkpoint:
    """Only the tensors that are asked for are read. Any fault is a `DiagnosticError` that names its file."""

    def __init__(self, folder: Folder, prefix: str = IN_SAVED_MODEL) -> None:
        self._folder, self._prefix = folder, prefix
        self.path = folder.path(f"{prefix}.index")
        if not folder.has(f"{prefix}.index") and (old := _v1_files(folder, prefix)):
            raise file_error(folder.path(old[0]), f"this is {V1_CHECKPOINT}, which cannot be read").hint(V1_ADVICE)
        try:
            self._entries = read_table(folder.read(f"{prefix}.index"))
            if b"" not in self._entries:
                raise CorruptError("it has no header")
            self._header = protos.decode("BundleHeaderProto", self._entries[b""])
        except (CorruptError, protos.ProtoError) as error:
            raise file_error(self.path, f"the checkpoint's index is corrupt: {error}") from None
        if self._header.endianness:
            raise file_error(self.path, "the checkpoint was written on a big-endian machine, which is not supported")
        version = self._header.version
        if version.min_consumer > _READER_VERSION or _READER_VERSION in version.bad_consumers:
            raise file_error(self.path, f"the checkpoint has the newer format {version.producer}")

    def has(self, name: bytes) -> bool:
        return bool(name) and name in self._entries

    def tensor(self, name: bytes, shape_and_slice: str = "") -> ElementsAttr:
        """A tensor, or the part of it that `RestoreV2` would read: "4 2 0,2:-" is two rows of a 4x2 matrix."""
        label = f"tensor '{name.decode(errors='replace')}'"
        try:
            entry = self._entry(name)
            element, shape = element_of(entry.dtype), _shape(entry)
            if isinstance(element, HandleType) or is_ref(element):
                raise CorruptError(f"its type {element} cannot be a constant")
            box = _requested(shape_and_slice, shape)
            if entry.slices or shape_and_slice:
                contents = self._assemble(name, entry, box, label)
            else:
                contents = self._contents(entry, label)
            return _constant(TensorType(tuple(map(len, box)), element), contents)
        except (CorruptError, GraphError, protos.ProtoError) as error:
            raise file_error(self.path, f"cannot read the {label}: {error}") from None

    def _entry(self, key: bytes) -> Proto:
        if not key or key not in self._entries:
            raise CorruptError("it, or a slice of it, is not in the checkpoint")
        return protos.decode("BundleEntryProto", self._entries[key])

    def _contents(self, entry: Proto, label: str) -> Contents:
        shards, count = self._header.num_shards, math.prod(_shape(entry))
        if not 0 <= entry.shard_id < shards or entry.offset < 0 or entry.size < 0:
            raise CorruptError(f"its entry points at {entry.size} bytes from {entry.offset} in shard {entry.shard_id}")
        shard = f"{self._prefix}.data-{entry.shard_id:05}-of-{shards:05}"
        data = self._folder.read(shard, entry.offset, entry.size)
        element = element_of(entry.dtype)
        if element is not STRING and len(data) != count * _width(element):
            raise CorruptError(f"it has {len(data)} bytes, but its shape needs {count * _width(element)}")
        try:
            contents, crc = _strings(data, count) if element is STRING else (data, checksum(data))
            if crc != entry.crc32c:
                raise CorruptError("its bytes do not match their checksum")
        except CorruptError as error:
            raise file_error(self._folder.path(shard), f"the {label} is corrupt: {error}") from None
        return contents

    def _assemble(self, name: bytes, entry: Proto, wanted: Box, label: str) -> Contents:
        """Cut a part out of a tensor, which may itself be stored in slices."""
        import numpy as np

        element, shape = element_of(entry.dtype), _shape(entry)
        dtype = np.dtype(object if element is STRING else f"V{_width(element)}")
        stored = {_slice_key(name, part): _box(part, shape) for part in entry.slices} or {name: [*map(range, shape)]}
        pieces: list[tuple[Any, Any]] = []
        for key, box in stored.items():
            common = [range(max(a.start, b.start), min(a.stop, b.stop)) for a, b in zip(box, wanted)]
            if all(common):
                part = self._entry(key)
                if part.dtype != entry.dtype or _shape(part) != tuple(map(len, box)):
                    raise CorruptError("a slice of it has the wrong type or shape")
                contents = self._contents(part, label)
                flat = np.frombuffer(contents, dtype) if isinstance(contents, bytes) else np.array(contents, dtype)
                pieces.append((_within(common, wanted), flat.reshape(_shape(part))[_within(common, box)]))
        size = math.prod(map(len, wanted))
        if sum([piece.size for _, piece in pieces]) != size:
            raise CorruptError("its slices leave gaps or overlap")
        if not size:
            return [] if element is STRING else b""
        whole = np.empty([*map(len, wanted)], dtype)
        is_filled = np.zeros(whole.shape, bool)
        for place, piece in pieces:
            whole[place], is_filled[place] = piece, True
        if not is_filled.all():
            raise CorruptError("its slices leave gaps or overlap")
        return [bytes(item) for item in whole.ravel().tolist()] if element is STRING else whole.tobytes()


def has_checkpoint(folder: Folder, prefix: str) -> bool:
    """Whether any file of one is there, in either format."""
    shards = folder.matching(f"{glob.escape(prefix)}.data-?????-of-?????")
    return folder.has(f"{prefix}.index") or bool(shards or _v1_files(folder, prefix))


def _v1_files(folder: Folder, prefix: str) -> list[str]:
    """That format has no index: it is one file named as the prefix, or numbered shards."""
    names = [prefix, *folder.matching(f"{glob.escape(prefix)}-?????-of-?????")]
    return [name for name in names if folder.ends_with(name, TABLE_MAGIC)]


def _shape(entry: Proto) -> tuple[int, ...]:
    shape = tuple([dimension.size for dimension in entry.shape.dim])
    is_in_range = all(0 <= size <= MAX_SIZE for size in shape)
    if entry.shape.unknown_rank or not is_in_range or len(shape) > 32 or math.prod(shape) >> 63:
        raise CorruptError("its shape is not a valid one")
    return shape


def _width(element: Type) -> int:
    """A quantized integer's name ends in its number of bits."""
    return element_bytes(element) if is_numeric(element) else int(re.sub(r"\D", "", str(element))) // 8


def _constant(type: TensorType, contents: Contents) -> ElementsAttr:
    if isinstance(contents, list):
        return DenseStringsAttr(type, tuple(contents))
    if is_numeric(type.element) and element_bytes(type.element) > 1:  # No copy is made of the usual kinds of weights.
        return DenseElementsAttr(type, contents)
    proto = protos.new("TensorProto", dtype=dtype_of(type), tensor_content=contents)
    write_shape(type.shape, proto.tensor_shape)
    return import_tensor(proto)


def _strings(data: bytes, count: int) -> tuple[list[bytes], int]:
    """The strings and their checksum. They are stored as their lengths, a checksum of those, and their bytes."""
    lengths, end = read_varints(data, 0, count)
    strings = split_strings(data, end + 4, lengths)
    return strings, checksum(counted_lengths(lengths), data[end:])


def counted_lengths(lengths: Sequence[int]) -> bytes:
    """The lengths of strings as a checksum sees them."""
    return b"".join([struct.pack("<Q" if length >> 32 else "<I", length) for length in lengths])


def _requested(shape_and_slice: str, shape: tuple[int, ...]) -> Box:
    if not shape_and_slice:
        return [*map(range, shape)]
    match = _SLICE.fullmatch(shape_and_slice)
    if match is None or tuple(map(int, match[1].split())) != shape:
        raise CorruptError(f"the graph asks for the slice '{shape_and_slice}', but its shape is {list(shape)}")
    extents = [text.replace("-", f"0,{_WHOLE_AXIS}").split(",") for text in match[2].split(":")]
    return _ranges([(int(start), int(length)) for start, length in extents], shape)


def _extents(part: Proto) -> list[tuple[int, int]]:
    return [(each.start, each.length) if each.HasField("length") else (0, _WHOLE_AXIS) for each in part.extent]


def _box(part: Proto, shape: tuple[int, ...]) -> Box:
    return _ranges(_extents(part), shape)


def _ranges(extents: Sequence[tuple[int, int]], shape: tuple[int, ...]) -> Box:
    box = [
        range(start, size if count == _WHOLE_AXIS else start + count) for (start, count), size in zip(extents, shape)
    ]
    if len(extents) != len(shape) or not all(0 <= axis.start <= axis.stop <= size for axis, size in zip(box, shape)):
        raise CorruptError(f"a slice does not fit its shape {list(shape)}")
    return box


def _within(inner: Box, outer: Box) -> tuple[Any, ...]:
    return (*[slice(a.start - b.start, a.stop - b.start) for a, b in zip(inner, outer)], ...)


def _slice_key(name: bytes, part: Proto) -> bytes:
    """The key of a slice's entry, in an encoding that sorts as the name and the numbers do."""
    escaped = re.sub(rb"[\x00\xff]", lambda byte: byte[0] + bytes([byte[0][0] ^ 0xFF]), name)
    rank = bytes([1, len(part.extent) % 256]) if part.extent else b"\0"
    numbers = [number for extent in _extents(part) for number in extent]
    return b"\0" + escaped + b"\0\1" + rank + b"".join(map(_sortable, numbers))


def _sortable(number: int) -> bytes:
    """Two's complement in n bytes, with the first n bits flipped."""
    size = max(number, ~number).bit_length() // 7 + 1
    return (number % (1 << 8 * size) ^ ((1 << size) - 1) << 7 * size).to_bytes(size, "big")
