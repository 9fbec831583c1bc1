"""Turns what a user gives for an input into a value of the input's type."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from tfx_opt.dialects.tf.ops.tf_type import VariantType
from tfx_opt.interpreter.errors import InputError
from tfx_opt.interpreter.inputs import Input
from tfx_opt.ir import TensorType, Type
from tfx_opt.ir.spelling import to_bytes
from tfx_opt.kernels import KernelError
from tfx_opt.kernels.values import TensorList, has_type, type_of
from tfx_opt.numerics.arrays import Array, widen
from tfx_opt.numerics.constants import to_array
from tfx_opt.numerics.dtypes import DType, Kind, dtype_of, element_type_of, finite_range, kind_of

Contents = Array | TensorList | None
"""What a variable holds. None is for one that was never written."""
Given = ArrayLike | TensorList


def value_of(input: Input, given: Given | None) -> Contents:
    """The given value, or else the one that the module has. Raises `InputError` if it does not fit."""
    type = input.type
    try:
        if given is None:
            return _stored_value(input)
        if isinstance(given, TensorList):
            return given
        if type is not None and isinstance(type.element, VariantType):
            items = np.atleast_1d(_to_tensor(given, None))
            return TensorList(tuple([items[index, ...] for index in range(len(items))]), items.dtype, items.shape[1:])
        value = _to_tensor(given, type)
        actual = type_of(value)
        if type is None or (has_type(value, type) and (isinstance(type, TensorType) or not value.ndim)):
            return value
    except (KernelError, ValueError, TypeError, OverflowError) as error:
        raise InputError(input.op, f"cannot use the input '{input.name}': {error}") from None
    raise InputError(input.op, f"the input '{input.name}' is '{actual}', but must be '{type}'")


def _stored_value(input: Input) -> Array | None:
    if isinstance(input.stored, bytes):
        return np.array(input.stored, object)
    return None if input.stored is None else to_array(input.stored)


def _to_tensor(given: ArrayLike, type: Type | None) -> Array:
    array, dtype = np.asarray(given), None if type is None else dtype_of(type)
    if array.dtype.kind in "SUO":
        return _to_strings(array)
    array = array if array.dtype.isnative else array.astype(array.dtype.newbyteorder("="))
    if dtype is None or dtype == array.dtype:
        return array
    if array.dtype.type is np.void:  # This is how `numpy.savez` keeps bfloat16 and its like.
        is_raw = dtype.type.__module__ != "numpy" and array.itemsize == dtype.itemsize
        return array.view(dtype) if is_raw else array
    return array if dtype.hasobject and array.size else _convert_numbers(array, dtype)


def _to_strings(array: Array) -> Array:
    items = array.ravel().tolist()
    if all(isinstance(item, bytes) for item in items):
        return array.astype(object, copy=False)
    if not all(isinstance(item, bytes | str) for item in items):
        is_too_large = all(isinstance(item, int) for item in items)
        raise ValueError("an integer has more than 64 bits" if is_too_large else "objects must hold bytes or text")
    return np.array([to_bytes(item) if isinstance(item, str) else item for item in items], object).reshape(array.shape)


def _convert_numbers(array: Array, dtype: DType) -> Array:
    """A number may be rounded to the nearest float, but must not change in any other way."""
    source, kind = widen(array), kind_of(dtype)
    real = source if kind is Kind.COMPLEX else source.real
    with np.errstate(all="ignore"):
        converted = real.astype(dtype)
        if kind in Kind.INEXACT:
            is_kept = np.isfinite(widen(converted)) == np.isfinite(source)
        else:
            is_kept = converted.astype(real.dtype) == real
        if kind is Kind.INTEGER:  # Between signed and unsigned, a number that wraps round also wraps back.
            is_kept &= (real >= 0) | (finite_range(dtype)[0] < 0)
            is_kept &= (real < 0) == (converted.astype(np.float64) < 0)
    if real is not source:
        is_kept &= source.imag == 0
    if not np.all(is_kept):
        raise ValueError(f"'{element_type_of(dtype)}' cannot hold {source[~is_kept].flat[0]}")
    return converted
