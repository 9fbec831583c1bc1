"""Turns what a user gives for an input into a value of the input's type."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Mapping
from typing import TypeAlias, TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike

from tfx_opt.interpreter.errors import InputError
from tfx_opt.interpreter.inputs import Input
from tfx_opt.ir import Type
from tfx_opt.ir.spelling import to_bytes
from tfx_opt.ir.storage import ListOf, holds_nothing, quantization_of
from tfx_opt.ir.types import TupleType
from tfx_opt.kernels import KernelError
from tfx_opt.kernels.values import Nothing, RunValue, TensorList, Variable, has_type, meaning_of, type_of
from tfx_opt.numerics.arrays import Array, widen
from tfx_opt.numerics.constants import to_array
from tfx_opt.numerics.dtypes import DType, Kind, dtype_of, element_type_of, finite_range, kind_of
from tfx_opt.numerics.quantization import limits_of, quantize

Contents: TypeAlias = Array | TensorList | Nothing | tuple["Contents", ...] | None
"""What a caller sees of a value. None is for a variable that was never written."""
Tensors: TypeAlias = Array | Nothing | tuple["Tensors", ...]
"""An input that can be saved, and given again."""
Given: TypeAlias = ArrayLike | TensorList | Nothing | tuple[object, ...]
Value = TypeVar("Value")


def contents_of(value: RunValue) -> Contents:
    if isinstance(value, tuple):
        return tuple(map(contents_of, value))
    return value.value if isinstance(value, Variable) else value


def meant(value: Value, type: Type | None) -> Value:
    """What is quantized in the value, as real numbers."""
    is_data = isinstance(value, np.ndarray | tuple)
    return cast(Value, meaning_of(cast(RunValue, value), type)) if type is not None and is_data else value


def value_of(input: Input, given: Given | None) -> Tensors | TensorList | None:
    """The given value, or else the one that the module has. Raises `InputError` if it does not fit."""
    type = input.type
    try:
        if given is None:
            return _stored_value(input)
        if isinstance(given, TensorList):
            return given
        if type is not None and isinstance(type.element.stored_as, ListOf):
            items = np.atleast_1d(to_tensor(given, None))
            return TensorList(tuple([items[index, ...] for index in range(len(items))]), items.dtype, items.shape[1:])
        value = _to_tensors(given, type)
        actual = type_of(value)
        if type is None or has_type(value, type):
            return value
    except (KernelError, ValueError, TypeError, OverflowError) as error:
        raise InputError(input.op, f"cannot use the input '{input.label}': {error}") from None
    raise InputError(input.op, f"the input '{input.label}' is '{actual}', but must be '{type}'")


def with_tuples(given: Mapping[str, Given], inputs: Iterable[Input]) -> Mapping[str, Given]:
    """A file has the members of the tuple `x` as `x/0`, `x/1`, ... Put those together."""
    tuples = {
        name: input.type
        for input in inputs
        if input.type is not None and isinstance(input.type.stored_as, TupleType)
        for name in input.names
        if name not in given
    }
    members = {key: name for name in tuples for key in given if key.startswith(f"{name}/")}
    if not members:
        return given

    def gather(name: str, type: Type) -> Given:
        if isinstance(storage := type.stored_as, TupleType):
            return tuple([gather(f"{name}/{index}", member) for index, member in enumerate(storage.members)])
        return given.get(name, Nothing(type))

    gathered = {name: gather(name, tuples[name]) for name in members.values()}
    return {key: given[key] for key in given if key not in members} | gathered


def _to_tensors(given: object, type: Type | None) -> Tensors:
    if type is None:
        return to_tensor(given, None)
    if holds_nothing(type):
        return Nothing(type)
    if isinstance(given, Nothing):
        raise ValueError(f"its member of type '{type}' has no value")
    if isinstance(storage := type.stored_as, TupleType):
        if not isinstance(given, tuple | list) or len(given) != len(storage.members):
            raise ValueError(f"'{type}' takes a tuple of {len(storage.members)}")
        return tuple(map(_to_tensors, given, storage.members))
    if (meaning := quantization_of(type)) is None:
        return to_tensor(given, type)
    array = to_tensor(given, None)
    if kind_of(array.dtype) is Kind.FLOAT:  # Floats are what is meant, and integers what is stored.
        return quantize(array, meaning)
    stored, (lowest, highest) = to_tensor(array, type), limits_of(meaning)
    if stored.size and not lowest <= stored.min() <= stored.max() <= highest:
        raise ValueError(f"'{type.element}' stores only integers from {lowest} to {highest}")
    return stored


def _stored_value(input: Input) -> Array | None:
    if isinstance(input.stored, bytes):
        return np.array(input.stored, object)
    return None if input.stored is None else to_array(input.stored)


def to_tensor(given: object, type: Type | None) -> Array:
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
    if array.dtype.kind == "U":
        codes = np.frombuffer(array.tobytes(), f"{array.dtype.byteorder}u4")
        if (codes > sys.maxunicode).any():
            raise ValueError("its text is damaged: it holds a number that is no character")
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
