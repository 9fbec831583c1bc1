"""Tensor attributes as arrays and back. A splat is a broadcast view, and is expanded in neither direction."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from tfx_opt.dialects.tf.ops.tf_type import TensorProtoAttr, TFType
from tfx_opt.ir.elements import (
    DenseElementsAttr,
    DenseResourceAttr,
    DenseStringsAttr,
    ElementsAttr,
    SparseElementsAttr,
    is_numeric,
)
from tfx_opt.ir.types import ShapedType, TensorType, Type
from tfx_opt.numerics.arrays import Array, check_size, compact, writable, zeros
from tfx_opt.numerics.dtypes import DType, dtype_of, element_type_of, is_quantized
from tfx_opt.numerics.errors import UnsupportedError, require

if TYPE_CHECKING:
    from tfx_opt.dialects.tf.protos import Proto

_MANGLED = b"tftensor$"
_MOST_QUANTIZED = 1 << 25  # They are written as text, and a splat in full.


def to_array(attribute: ElementsAttr) -> Array:
    """The attribute's elements, not to be written to. An elided constant is an `UnsupportedError`."""
    shape = attribute.type.shape or ()
    dtype = dtype_of(attribute.type)
    match attribute:
        case DenseElementsAttr():
            stored = np.frombuffer(attribute.data, dtype)
        case DenseStringsAttr() if dtype.hasobject:
            stored = np.array(attribute.values, dtype)
        case SparseElementsAttr():
            return _expand_sparse(attribute)
        case TensorProtoAttr() if is_quantized(attribute.type.element):
            return _read_quantized(attribute, dtype)
        case DenseResourceAttr(is_elided=True):
            raise UnsupportedError("has a constant whose contents were elided")
        case _:
            raise UnsupportedError(f"has a constant of type '{attribute.type}' in a form that cannot be read")
    try:
        return np.broadcast_to(stored.reshape(()), shape) if attribute.is_splat else stored.reshape(shape)
    except ValueError as error:
        raise UnsupportedError(f"has a constant of type '{attribute.type}' that numpy cannot hold") from error


def _expand_sparse(attribute: SparseElementsAttr) -> Array:
    shape = attribute.type.shape or ()
    dense = writable(zeros(shape, dtype_of(attribute.type)))
    if attribute.indices.size:
        indices = to_array(attribute.indices).reshape(-1, len(shape))
        require(((indices >= 0) & (indices < shape)).all(), "has a sparse constant with an index outside it")
        dense[tuple(indices.T)] = to_array(attribute.values)
    return dense


def _read_quantized(attribute: TensorProtoAttr, dtype: DType) -> Array:
    from tfx_opt.dialects.tf import protos

    shape = attribute.type.shape or ()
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
    from tfx_opt.dialects.tf import protos

    assert isinstance(type.element, TFType)
    shape = {"dim": [{"size": size} for size in type.shape or ()]}
    return protos.new("TensorProto", dtype=f"DT_{type.element.name.upper()}", tensor_shape=shape)


def _quantized_constant(array: Array, type: TensorType) -> TensorProtoAttr:
    from tfx_opt.dialects.tf import protos

    require(array.size <= _MOST_QUANTIZED, f"cannot write a constant as large as '{type}'")
    proto = _empty_proto(type)
    proto.tensor_content = array.tobytes()
    return TensorProtoAttr(type, _MANGLED + protos.to_text(proto, one_line=True).encode())


def to_constant(array: Array, element: Type | None = None) -> ElementsAttr:
    """The attribute that holds `array`. `element` chooses among the types that share its dtype."""
    type = TensorType(array.shape, element or element_type_of(array.dtype))
    require(dtype_of(type) == array.dtype, f"cannot hold {array.dtype} elements in '{type}'")
    if is_quantized(type.element):
        return _quantized_constant(array, type)
    require(array.dtype.hasobject or is_numeric(type.element), f"cannot write a constant of type '{type}'")
    stored = compact(array)
    if stored.size != 1:
        stored = array
        check_size(array.shape)
    if array.dtype.hasobject:
        return DenseStringsAttr(type, tuple(stored.flat))
    return DenseElementsAttr(type, stored.tobytes())
