"""The bytes of a buffer as a constant, and back."""

from __future__ import annotations

import struct
from itertools import accumulate, pairwise

from tfx_opt.dialects.tf.ops.tf_type import STRING, TensorProtoAttr
from tfx_opt.formats.streams import MAX_INPUT_BYTES
from tfx_opt.formats.tflite.decoding import BadFile
from tfx_opt.formats.tflite.tensors import I4, Unwritable
from tfx_opt.ir import I1, Attribute, DenseElementsAttr, DenseStringsAttr, ElementsAttr, TensorType
from tfx_opt.ir.elements import element_bytes, is_numeric

_TRUTHS = b"\0" + b"\1" * 255
_LOW_HALF = bytes(byte & 15 for byte in range(256))
_HIGH_HALF = bytes(byte >> 4 for byte in range(256))
_MOST_STRING_BYTES = (1 << 31) - 1


def constant_from(data: bytes, type: TensorType) -> ElementsAttr:
    """It shares `data` where it can."""
    count = type.size or 0
    if type.element is STRING:
        return DenseStringsAttr(type, _strings_from(data, count) if data or count else ())
    if not is_numeric(type.element):
        raise BadFile(f"a constant cannot have the type {type}")
    size = (count + 1) // 2 if type.element is I4 else count * element_bytes(type.element)
    if len(data) != size:
        raise BadFile(f"its buffer has {len(data)} bytes, but {type} takes {size}")
    if type.element is I4:
        halves = bytearray(2 * size)
        halves[::2], halves[1::2] = data.translate(_LOW_HALF), data.translate(_HIGH_HALF)
        data = bytes(memoryview(halves)[:count])
    return DenseElementsAttr(type, data.translate(_TRUTHS) if type.element is I1 else data)


def count_in(data: bytes, type: TensorType) -> int:
    """How many numbers of this type's kind there are."""
    if not is_numeric(type.element):
        raise BadFile(f"a sparse tensor cannot have the type {type}")
    return 2 * len(data) if type.element is I4 else len(data) // element_bytes(type.element)


def _strings_from(data: bytes, count: int) -> tuple[bytes, ...]:
    header = 4 * (count + 2)
    if len(data) < header or struct.unpack_from("<i", data)[0] != count:
        raise BadFile(f"its buffer of {len(data)} bytes does not hold {count} strings")
    offsets = struct.unpack_from(f"<{count + 1}i", data, 4)
    if any(start > end for start, end in pairwise((header, *offsets, len(data)))):
        raise BadFile("the offsets of its strings are out of order, or outside its buffer")
    return tuple([data[start:end] for start, end in pairwise(offsets)])


def as_tensor_proto(value: DenseElementsAttr) -> TensorProtoAttr:
    """How TensorFlow's importer spells complex numbers."""
    from tfx_opt.dialects.tf import protos
    from tfx_opt.formats.graphdef.dtypes import dtype_of, write_shape
    from tfx_opt.formats.graphdef.tensors import mangled

    proto = protos.new("TensorProto", dtype=dtype_of(value.type), tensor_content=bytes_of(value, MAX_INPUT_BYTES))
    write_shape(value.type.shape, proto.tensor_shape)
    return mangled(TensorType(value.type.shape, value.type.element), proto)


def bytes_of(value: Attribute | None, room: int) -> bytes:
    """A splat is written in full, unless that takes more than `room`."""
    if isinstance(value, TensorProtoAttr):
        value = _unpacked_proto(value)
    if isinstance(value, DenseStringsAttr):
        return _bytes_of_strings(value, min(room, _MOST_STRING_BYTES))
    if not isinstance(value, DenseElementsAttr):
        raise Unwritable("has a value that is elided or not dense, so it cannot be written")
    repeats = value.size if value.is_splat else 1
    _require_room(len(value.data) * repeats, room)
    data = value.data * repeats
    if value.type.element is not I4:
        return data
    halves = int.from_bytes(data[::2], "little") | int.from_bytes(data[1::2], "little") << 4
    return halves.to_bytes((len(data) + 1) // 2, "little")


def constant_in_blob(blob: str, type: TensorType) -> DenseElementsAttr:
    """The value of a `dense_resource`, from the hex at the end of a text: 4 bytes of alignment, then the elements."""
    try:
        data = bytes.fromhex(blob.strip('"')[10:])
    except ValueError:
        data = None
    if data is None or not is_numeric(type.element) or len(data) != (type.size or 0) * element_bytes(type.element):
        raise Unwritable(f"has a resource that does not hold a {type}")
    return DenseElementsAttr(type, data.translate(_LOW_HALF) if type.element is I4 else data)


def _unpacked_proto(value: TensorProtoAttr) -> ElementsAttr:
    from tfx_opt.formats.graphdef.errors import GraphError
    from tfx_opt.formats.graphdef.tensors import demangle_tensor, import_tensor

    try:
        proto = demangle_tensor(value.data)
        unpacked = import_tensor(proto)
    except GraphError as error:
        raise Unwritable(f"has a value that cannot be read: {error}") from None
    if isinstance(unpacked, TensorProtoAttr):
        raise Unwritable(f"has a value of type {value.type}, which a buffer cannot hold")
    return unpacked


def _bytes_of_strings(value: DenseStringsAttr, room: int) -> bytes:
    repeats, header = value.size if value.is_splat else 1, 4 * (value.size + 2)
    _require_room(header + sum(map(len, value.values)) * repeats, room)
    strings = value.values * repeats
    offsets = accumulate(map(len, strings), initial=header)
    return b"".join([struct.pack(f"<{value.size + 2}i", value.size, *offsets), *strings])


def _require_room(size: int, room: int) -> None:
    if size > room:
        raise Unwritable(f"takes {size} bytes, which is past the limit: {MAX_INPUT_BYTES >> 30} GB for the whole file")
