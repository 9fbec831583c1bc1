"""Constants of TensorFlow's quantized types, which MLIR's dense form cannot hold."""

from __future__ import annotations

import math

import numpy as np

from tfx_opt.dialects.tf import protos
from tfx_opt.dialects.tf.ops.tf_type import QUANTIZED, TensorProtoAttr, TFType
from tfx_opt.dialects.tf.protos import Proto
from tfx_opt.ir.elements import ElementsAttr
from tfx_opt.ir.types import ShapedType, TensorType
from tfx_opt.numerics.arrays import Array, check_size
from tfx_opt.numerics.constants import CONSTANT_FORMS, ConstantForm, unreadable
from tfx_opt.numerics.dtypes import dtype_of
from tfx_opt.numerics.errors import UnsupportedError, require

_MANGLED = b"tftensor$"
_MOST_QUANTIZED = 1 << 25  # They are written as text, and a splat in full.


def _read_quantized(attribute: ElementsAttr) -> Array:
    if not isinstance(attribute, TensorProtoAttr):
        raise unreadable(attribute)
    shape, dtype = attribute.type.shape or (), dtype_of(attribute.type)
    try:
        proto = protos.parse_text("TensorProto", attribute.data.removeprefix(_MANGLED).decode("latin-1"))
    except protos.ProtoError as error:
        raise UnsupportedError(f"has a tensor_proto constant that cannot be read: {error}") from None
    expected, content = _empty_proto(attribute.type), proto.tensor_content
    size = math.prod(shape)
    is_same_type = (proto.dtype, proto.tensor_shape.dim) == (expected.dtype, expected.tensor_shape.dim)
    if not is_same_type or len(content) not in (0, size * dtype.itemsize):
        raise UnsupportedError(f"has a tensor_proto constant that does not hold a '{attribute.type}'")
    if content:
        return np.frombuffer(content, dtype).reshape(shape)
    check_size(shape)
    listed = np.array(proto.int_val or [0]).astype(dtype)  # A short list repeats its last value.
    return np.pad(listed, (0, max(size - len(listed), 0)), "edge")[:size].reshape(shape)


def _empty_proto(type: ShapedType) -> Proto:
    assert isinstance(type.element, TFType)
    shape = {"dim": [{"size": size} for size in type.shape or ()]}
    return protos.new("TensorProto", dtype=f"DT_{type.element.name.upper()}", tensor_shape=shape)


def _quantized_constant(array: Array, type: TensorType) -> TensorProtoAttr:
    require(array.size <= _MOST_QUANTIZED, f"cannot write a constant as large as '{type}'")
    proto = _empty_proto(type)
    proto.tensor_content = array.tobytes()
    return TensorProtoAttr(type, _MANGLED + protos.to_text(proto, one_line=True).encode())


for _type in QUANTIZED:
    CONSTANT_FORMS.add(str(_type), ConstantForm(_read_quantized, _quantized_constant))
