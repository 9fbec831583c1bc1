"""How a kernel's annotation for an operand checks and converts the run-time value."""

from __future__ import annotations

from collections.abc import Callable
from inspect import Parameter
from typing import Annotated, TypeAlias

import numpy as np

from tfx_opt.kernels.values import RunValue, TensorList, Variable, dereference, type_of
from tfx_opt.numerics.arrays import Array, check_size
from tfx_opt.numerics.arrays import Indices as Indices
from tfx_opt.numerics.arrays import Ints as Ints
from tfx_opt.numerics.arrays import Mask as Mask
from tfx_opt.numerics.dtypes import Kind, kind_of
from tfx_opt.numerics.errors import KernelError

Strings: TypeAlias = Annotated[Array, Kind.STRING]
AnyArray: TypeAlias = Annotated[Array, Kind.ANY]
"""A tensor whose dtype is its own affair. Operands annotated `Array` must all have the same one."""
Real: TypeAlias = Annotated[Array, Kind.FLOAT]
"""A tensor as the numbers that it means: one of a quantized type is given as floats, and any other as it is."""


def _refuse(expected: str, value: RunValue) -> KernelError:
    return KernelError(f"needs {expected}, but got '{type_of(value)}'")


def _tensor(value: RunValue) -> Array:
    if isinstance(value, np.ndarray) or isinstance(value := dereference(value), np.ndarray):
        return value
    raise _refuse("a tensor", value)


def _of_kind(value: RunValue, kind: Kind, expected: str) -> Array:
    array = _tensor(value)
    if kind_of(array.dtype) is not kind:
        raise _refuse(expected, array)
    check_size(array.shape)
    return array


def _indices(value: RunValue) -> Array:
    return _of_kind(value, Kind.INTEGER, "integer indices").astype(np.int64, copy=False)


def _mask(value: RunValue) -> Array:
    array = _tensor(value)
    if array.dtype != bool:
        raise _refuse("booleans", array)
    return array


def _int(value: RunValue) -> int:
    array = _of_kind(value, Kind.INTEGER, "an integer")
    if array.size != 1 or array.ndim > 1:
        raise _refuse("a single integer", array)
    return int(array.item())


def _float(value: RunValue) -> float:
    array = _of_kind(value, Kind.FLOAT, "a float")
    if array.ndim:
        raise _refuse("a single float", array)
    return float(array)


def _strings(value: RunValue) -> Array:
    return _of_kind(value, Kind.STRING, "strings")


def _bytes(value: RunValue) -> bytes:
    array = _strings(value)
    if array.ndim:
        raise _refuse("a single string", array)
    return bytes(array.item())


def _ints(value: RunValue) -> Ints:
    array = _of_kind(value, Kind.INTEGER, "a vector of integers")
    if array.ndim > 1:
        raise _refuse("a vector of integers", array)
    return tuple(array.reshape(-1).tolist())


def _variable(value: RunValue) -> Variable:
    if isinstance(value, Variable):
        return value
    raise _refuse("a variable", value)


def _tensor_list(value: RunValue) -> TensorList:
    if isinstance(value, TensorList):
        return value
    raise _refuse("a tensor list", value)


def _tuple(value: RunValue) -> tuple[RunValue, ...]:
    if isinstance(value, tuple):
        return value
    raise _refuse("a tuple", value)


Converter: TypeAlias = Callable[[RunValue], object]
CONVERTERS: dict[object, Converter] = {
    Array: _tensor,
    AnyArray: _tensor,
    np.ndarray: _tensor,
    Real: _tensor,
    tuple: _tuple,
    Parameter.empty: dereference,
    Indices: _indices,
    Mask: _mask,
    Strings: _strings,
    int: _int,
    float: _float,
    bytes: _bytes,
    Ints: _ints,
    Variable: _variable,
    TensorList: _tensor_list,
    RunValue: lambda value: value,
}
