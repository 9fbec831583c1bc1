"""`TensorProto`s as constants, and back."""

from __future__ import annotations

import math
import struct
import sys
from array import array

from tfx_opt.dialects.tf import protos
from tfx_opt.dialects.tf.ops.tf_type import STRING, HandleType, TensorProtoAttr, TFType, is_ref
from tfx_opt.dialects.tf.protos import Proto
from tfx_opt.formats.graphdef.dtypes import dtype_of, element_of, shape_of, write_shape
from tfx_opt.formats.graphdef.errors import CorruptError, GraphError
from tfx_opt.formats.graphdef.large_tensors import stand_in, stood_for
from tfx_opt.formats.graphdef.varints import read_varints, split_strings
from tfx_opt.ir import (
    DYNAMIC,
    F32,
    F64,
    I1,
    I64,
    DenseElementsAttr,
    DenseResourceAttr,
    DenseStringsAttr,
    ElementsAttr,
    FloatType,
    IntegerType,
    TensorType,
    Type,
)
from tfx_opt.ir.elements import element_bytes, pack, unpack
from tfx_opt.ir.types import BF16, COMPLEX64, COMPLEX128, F16, UI16, UI32, UI64

MANGLED = b"tftensor$"
"""Starts the text of a `TensorProto` that is kept in an attribute."""

_MOST_BYTES = 1 << 31  # No message is larger, so no honest tensor is padded to more.
_MOST_LISTED = 64
_MOST_IN_FULL = 1 << 20
_FLOAT_FIELDS: dict[Type, tuple[str, str]] = {
    F32: ("float_val", "f"),
    F64: ("double_val", "d"),
    COMPLEX64: ("scomplex_val", "f"),
    COMPLEX128: ("dcomplex_val", "d"),
}
_INTEGER_FIELDS: dict[Type, str] = {
    I1: "bool_val", I64: "int64_val", UI32: "uint32_val", UI64: "uint64_val", F16: "half_val", BF16: "half_val",
}  # fmt: skip
_TRUTHS = b"\0" + b"\1" * 255


def import_tensor(proto: Proto) -> ElementsAttr:
    """A list of values that is too short repeats its last one, and an empty list means zeros."""
    element, shape = element_of(proto.dtype), shape_of(proto.tensor_shape)
    type = TensorType(shape, element)
    if shape is None or DYNAMIC in shape or math.prod(shape) >> 63 or is_ref(element):
        raise GraphError(f"a constant cannot have the type {type}")
    if element is STRING:
        return DenseStringsAttr(type, _strings(proto, math.prod(shape)))
    if isinstance(element, HandleType):
        return mangled(type, proto)
    stored = _stored_as(element)
    data = _numbers(proto, type, stored)
    if stored is element:
        return DenseElementsAttr(type, data.translate(_TRUTHS) if element is I1 else data)
    whole = protos.new("TensorProto", dtype=proto.dtype, tensor_content=_padded(data, type, stored))
    write_shape(shape, whole.tensor_shape)
    return mangled(type, whole)


def _stored_as(element: Type) -> Type:
    """The type of the bytes of an element: itself, if TensorFlow's importer gives it a dense attribute."""
    if isinstance(element, TFType):
        return IntegerType(int(element.name.lstrip("quint")))
    return IntegerType(8) if isinstance(element, IntegerType | FloatType) and 1 < element.width < 8 else element


def mangled(type: TensorType, proto: Proto) -> TensorProtoAttr:
    return TensorProtoAttr(type, MANGLED + protos.to_text(proto, one_line=True).encode())


def _numbers(proto: Proto, type: TensorType, stored: Type) -> bytes:
    """The bytes of every element, or of one that stands for all."""
    width, size = element_bytes(stored), type.size or 0
    data = stood_for(proto.tensor_content)
    if data:
        if len(data) != size * width:
            raise GraphError(f"tensor_content has {len(data)} bytes, but {type} takes {size * width}")
        return data
    data = _listed_numbers(proto, stored)
    data = (data[: len(data) - len(data) % width] or bytes(width))[: size * width]
    return data if len(data) == width else _padded(data, type, stored)


def _padded(data: bytes, type: TensorType, stored: Type) -> bytes:
    width, size = element_bytes(stored), type.size or 0
    if size * width > max(_MOST_BYTES, len(data)):
        raise GraphError(f"{len(data) // width} values cannot fill {type}, which is larger than a GraphDef can hold")
    return data + data[-width:] * (size - len(data) // width)


def _listed_numbers(proto: Proto, element: Type) -> bytes:
    if element in _FLOAT_FIELDS:
        field, code = _FLOAT_FIELDS[element]
        numbers = array(code, getattr(proto, field))
        if sys.byteorder == "big":
            numbers.byteswap()
        return numbers.tobytes()
    if isinstance(element, FloatType) and element.width == 8:
        return bytes(proto.float8_val)
    return pack(getattr(proto, _INTEGER_FIELDS.get(element, "int_val")), IntegerType(8 * element_bytes(element)))


def _strings(proto: Proto, size: int) -> tuple[bytes, ...]:
    if content := proto.tensor_content:
        return _packed_strings(content, size)
    values = (tuple(proto.string_val) or (b"",))[:size]
    if len(values) < 2:
        return values
    if size > _MOST_BYTES // 8:
        raise GraphError(f"{len(values)} strings cannot fill a tensor of {size}")
    return values + values[-1:] * (size - len(values))


def _packed_strings(content: bytes, size: int) -> tuple[bytes, ...]:
    """The lengths as varints, then the strings end to end."""
    try:
        lengths, start = read_varints(content, 0, size)
        return tuple(split_strings(content, start, lengths))
    except CorruptError:
        raise GraphError(f"tensor_content has {len(content)} bytes, which do not hold {size} strings") from None


def export_tensor(value: ElementsAttr, proto: Proto, *, in_full: bool = False) -> None:
    """Fill in an empty `TensorProto`. `in_full` writes out a splat of up to 1 MB, which some readers need."""
    if isinstance(value, TensorProtoAttr):
        proto.CopyFrom(demangle_tensor(value.data))
        return
    proto.dtype = dtype_of(value.type)
    write_shape(value.type.shape, proto.tensor_shape)
    require_dense(value)
    if isinstance(value, DenseElementsAttr):
        _export_numbers(value, proto, in_full)
    elif isinstance(value, DenseStringsAttr):
        # Each string also takes a tag and a length.
        is_repeated = in_full and len(value.values) == 1 and value.size * (len(value.values[0]) + 2) <= _MOST_IN_FULL
        proto.string_val.extend(value.values * value.size if is_repeated or not value.size else value.values)


def require_dense(value: ElementsAttr) -> None:
    if isinstance(value, DenseResourceAttr) and value.is_elided:
        raise GraphError("its constant was elided when the IR was printed, so its values are lost")
    is_strings = isinstance(value, DenseStringsAttr) and value.type.element is STRING
    if not (is_strings or isinstance(value, DenseElementsAttr | TensorProtoAttr)):
        raise GraphError(f"only dense constants can be exported, and this {value.type} is not one")


def stored_elements(value: ElementsAttr) -> tuple[bytes, int]:
    """A tensor of numbers as it lies in memory: some bytes, and how many times they repeat."""
    assert isinstance(value.type, TensorType)
    stored = _stored_as(value.type.element)
    if isinstance(value, TensorProtoAttr):
        data = _numbers(demangle_tensor(value.data), value.type, stored)
    else:
        assert isinstance(value, DenseElementsAttr)
        data = value.data
    return data, value.size if len(data) == element_bytes(stored) else 1


def demangle_tensor(data: bytes) -> Proto:
    try:
        return protos.parse_text("TensorProto", data.removeprefix(MANGLED).decode("latin-1"))
    except protos.ProtoError as error:
        raise GraphError(f"a tensor_proto attribute does not hold a TensorProto: {error}") from None


def _export_numbers(value: DenseElementsAttr, proto: Proto, in_full: bool) -> None:
    element, data, is_single = value.type.element, value.data, value.is_splat
    if not value.size:
        return
    if is_single and in_full and value.size * len(data) <= _MOST_IN_FULL:
        data, is_single = data * value.size, value.size == 1
    elif is_single and not any(data):
        return
    is_usually_listed = element in (F16, BF16, I1, COMPLEX64, COMPLEX128) and value.size <= _MOST_LISTED
    if isinstance(element, IntegerType) and 1 < element.width < 8:
        proto.int_val.extend(unpack(data, element))
    elif not (is_single or is_usually_listed):
        proto.tensor_content = stand_in(data)
    elif element in _FLOAT_FIELDS:
        field, code = _FLOAT_FIELDS[element]
        getattr(proto, field).extend(number for (number,) in struct.iter_unpack(f"<{code}", data))
    elif isinstance(element, IntegerType):
        numbers = unpack(data, element)
        getattr(proto, _INTEGER_FIELDS.get(element, "int_val")).extend(map(bool, numbers) if element is I1 else numbers)
    elif element in _INTEGER_FIELDS:
        proto.half_val.extend(unpack(data, UI16))
    else:
        proto.float8_val = data
