"""Tensor attributes as arrays and back. A splat is a broadcast view, and is expanded in neither direction."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from tfx_opt.ir.attributes import Attribute, FloatAttr, IntegerAttr
from tfx_opt.ir.elements import (
    DenseElementsAttr,
    DenseResourceAttr,
    DenseStringsAttr,
    ElementsAttr,
    SparseElementsAttr,
    is_numeric,
)
from tfx_opt.ir.storage import array_type, quantization_of
from tfx_opt.ir.types import FloatType, IntegerType, TensorType, Type
from tfx_opt.numerics.arrays import Array, check_size, compact, writable, zeros
from tfx_opt.numerics.dtypes import dtype_of, element_type_of
from tfx_opt.numerics.errors import KernelError, UnsupportedError, require
from tfx_opt.numerics.packing import packed
from tfx_opt.support.registry import Registry


class ConstantForm(NamedTuple):
    read: Callable[[ElementsAttr], Array]
    write: Callable[[Array, TensorType], ElementsAttr]


CONSTANT_FORMS = Registry[ConstantForm]("constant-form")
"""By the text of an element type whose constants are not dense."""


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
            if form := CONSTANT_FORMS.get(str(attribute.type.element)):
                return form.read(attribute)
            raise unreadable(attribute)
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


def unreadable(attribute: ElementsAttr) -> UnsupportedError:
    return UnsupportedError(f"has a constant of type '{attribute.type}' in a form that cannot be read")


def to_constant(array: Array, element: Type | None = None) -> ElementsAttr:
    """The attribute that holds `array`. `element` chooses among the types that share its dtype."""
    type = TensorType(array.shape, element or element_type_of(array.dtype))
    if dtype_of(type) != array.dtype:  # Not `require`: spelling the message would take longer than the rest.
        raise KernelError(f"cannot hold {array.dtype} elements in '{type}'")
    if not is_numeric(type.element) and (form := CONSTANT_FORMS.get(str(type.element))):
        return form.write(array, type)
    if not (array.dtype.hasobject or is_numeric(type.element)):
        raise KernelError(f"cannot write a constant of type '{type}'")
    stored = compact(array)
    if stored.size != 1:
        stored = array
        check_size(array.shape)
    if array.dtype.hasobject:
        return DenseStringsAttr(type, tuple(stored.flat))
    return DenseElementsAttr(type, packed(stored))


def value_of_constant(attribute: Attribute) -> Array:
    """The same as `to_array`, and a number as an array of rank zero."""
    if isinstance(attribute, IntegerAttr | FloatAttr):
        return np.array(attribute.value, dtype_of(attribute.type))
    if not isinstance(attribute, ElementsAttr):
        raise UnsupportedError(f"cannot run with the attribute {attribute}")
    return to_array(attribute)


def constant_of_type(array: Array, type: Type) -> Attribute:
    """The attribute for a value of `type`: a number for a scalar type, else a tensor of what is stored."""
    if isinstance(type, IntegerType):
        return IntegerAttr(int(array), type)
    if isinstance(type, FloatType):
        return FloatAttr(int(array.view(f"u{array.itemsize}")), type)
    is_own_element = isinstance(type, TensorType) and not quantization_of(type)
    return to_constant(array, (type if is_own_element else array_type(type) or type).element)
