"""Tensor attributes as arrays and back. A splat is a broadcast view, and is expanded in neither direction."""

from __future__ import annotations

import numpy as np

from tfx_opt.ir.elements import (
    DenseAttr,
    DenseElementsAttr,
    DenseResourceAttr,
    DenseStringsAttr,
    ElementsAttr,
    SparseElementsAttr,
    is_numeric,
)
from tfx_opt.ir.types import TensorType, Type
from tfx_opt.kernels.arrays import Array, check_size, compact, writable, zeros
from tfx_opt.kernels.dtypes import dtype_of, element_type_of
from tfx_opt.kernels.errors import UnsupportedError, require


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


def to_constant(array: Array, element: Type | None = None) -> DenseAttr:
    """The attribute that holds `array`. `element` chooses among the types that share its dtype."""
    type = TensorType(array.shape, element or element_type_of(array.dtype))
    require(dtype_of(type) == array.dtype, f"cannot hold {array.dtype} elements in '{type}'")
    require(array.dtype.hasobject or is_numeric(type.element), f"cannot write a constant of type '{type}'")
    stored = compact(array)
    if stored.size != 1:
        stored = array
        check_size(array.shape)
    if array.dtype.hasobject:
        return DenseStringsAttr(type, tuple(stored.flat))
    return DenseElementsAttr(type, stored.tobytes())
