"""What an SSA value is at run time. Nothing but a `Variable` ever changes, so values are shared freely."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache
from typing import TypeAlias

import numpy as np

from tfx_opt.ir.storage import SHOWN_AS, Handle, ListOf, array_type, holds_nothing, quantization_of
from tfx_opt.ir.types import OpaqueType, Shape, TensorType, TupleType, Type, shapes_are_compatible
from tfx_opt.numerics.arrays import Array
from tfx_opt.numerics.dtypes import DType, dtype_of, element_type_of
from tfx_opt.numerics.errors import KernelError
from tfx_opt.numerics.quantization import dequantize


@dataclass(eq=False, slots=True)
class Variable:
    """What a `Handle` is. A write replaces `value`, which is None until the first one."""

    value: Array | TensorList | None = None
    name: str = ""
    is_reference: bool = False
    """True if it stands for its value wherever a tensor is expected."""

    def read(self) -> Array | TensorList:
        if self.value is None:
            raise KernelError(f"reads the uninitialized variable '{self.name}'")
        return self.value

    def read_tensor(self, dtype: DType | None = None) -> Array:
        value = self.read()
        if isinstance(value, TensorList):
            raise KernelError(f"needs a tensor, but the variable '{self.name}' holds a tensor list")
        if dtype is not None and value.dtype != dtype:
            raise KernelError(f"needs {dtype} elements, but the variable '{self.name}' holds {value.dtype}")
        return value


@dataclass(frozen=True, eq=False, slots=True)
class TensorList:
    """What a `ListOf` is. An item that was never set is None, and reads as zeros."""

    items: tuple[Array | None, ...]
    dtype: DType | None
    """None for a list that has held nothing yet, and whose type does not say what it will."""
    element_shape: Shape | None = None
    max_size: int = -1


@dataclass(frozen=True, slots=True)
class Nothing:
    """The one value of a token type, or of `none`."""

    type: Type


RunValue: TypeAlias = Array | Variable | TensorList | Nothing | tuple["RunValue", ...]


def type_of(value: RunValue) -> Type:
    """The most exact type of a tensor; for a variable or a list, a type that does not say what it holds."""
    if isinstance(value, np.ndarray):
        return TensorType(value.shape, element_type_of(value.dtype))
    if isinstance(value, tuple):
        return TupleType(tuple(map(type_of, value)))
    if isinstance(value, Nothing):
        return value.type
    name = "variable" if isinstance(value, Variable) else "list"
    return TensorType((), SHOWN_AS.get(name) or OpaqueType(name))


def has_type(value: RunValue, type: Type) -> bool:
    """Whether an SSA value of `type` may hold `value`. What a variable or a list holds is not looked at."""
    if isinstance(value, np.ndarray):
        return _holds_array(type, value.shape, value.dtype)
    if isinstance(value, Nothing):
        return holds_nothing(type)
    storage = type.element.stored_as
    if isinstance(value, tuple):
        members = storage.members if isinstance(storage, TupleType) else None
        return members is not None and len(members) == len(value) and all(map(has_type, value, members))
    if isinstance(storage, Handle):
        if isinstance(value, Variable) and value.is_reference == storage.is_reference:
            return True
        return storage.is_reference and storage.held is not None and has_type(value, storage.held)
    return isinstance(value, TensorList) and isinstance(storage, ListOf)


@lru_cache(maxsize=4096)
def _holds_array(type: Type, shape: Shape, dtype: DType) -> bool:
    stored = array_type(type)
    if stored is None:
        if isinstance(type.element.stored_as, Handle | ListOf | TupleType) or holds_nothing(type):
            return False
        return dtype == dtype_of(type)  # Which says that nothing of this type can be computed.
    return shapes_are_compatible(shape, stored.shape) and dtype == dtype_of(type)


def dereference(value: RunValue) -> RunValue:
    """The value of a reference; anything else as it is."""
    return value.read() if isinstance(value, Variable) and value.is_reference else value


def meaning_of(value: RunValue, type: Type) -> RunValue:
    """The real numbers that a value of a quantized type stands for; any other value as it is."""
    if isinstance(value, tuple) and isinstance(storage := type.stored_as, TupleType):
        return tuple(map(meaning_of, value, storage.members))
    meaning = quantization_of(type)
    return dequantize(value, meaning) if meaning and isinstance(value, np.ndarray) else value
