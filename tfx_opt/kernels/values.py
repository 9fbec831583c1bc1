"""What an SSA value is at run time. Nothing but a `Variable` ever changes, so values are shared freely."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from typing import TypeAlias

import numpy as np

from tfx_opt.dialects.tf.ops.tf_type import HandleType, ResourceType, VariantType, drop_ref, is_ref
from tfx_opt.ir.types import Shape, TensorType, Type, shapes_are_compatible
from tfx_opt.numerics.arrays import Array
from tfx_opt.numerics.dtypes import DType, dtype_of, element_type_of
from tfx_opt.numerics.errors import KernelError


@dataclass(eq=False, slots=True)
class Variable:
    """A resource handle. A write replaces `value`, which is None until the first one."""

    value: Array | TensorList | None = None
    name: str = ""
    is_reference: bool = False
    """True for a legacy variable, which stands for its value wherever a tensor is expected."""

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
    """A variant that holds tensors. An item that was never set is None, and reads as zeros."""

    items: tuple[Array | None, ...]
    dtype: DType | None
    """None for a list that has held nothing yet, and whose type does not say what it will."""
    element_shape: Shape | None = None
    max_size: int = -1


RunValue: TypeAlias = Array | Variable | TensorList


def type_of(value: RunValue) -> TensorType:
    """The most exact type of a tensor; for a handle, a type without subtypes."""
    if isinstance(value, np.ndarray):
        return TensorType(value.shape, element_type_of(value.dtype))
    return TensorType((), ResourceType() if isinstance(value, Variable) else VariantType())


def has_type(value: RunValue, type: Type) -> bool:
    """Whether an SSA value of `type` may hold `value`. What a handle holds is not looked at."""
    if isinstance(value, np.ndarray):
        fits = value.shape == type.shape or shapes_are_compatible(value.shape, type.shape)
        return fits and _holds_dtype(type.element, value.dtype)
    element = drop_ref(type.element)
    if isinstance(value, Variable):
        return is_ref(type) if value.is_reference else isinstance(element, ResourceType)
    return isinstance(element, VariantType)


@cache
def _holds_dtype(element: Type, dtype: DType) -> bool:
    return not isinstance(drop_ref(element), HandleType) and dtype == dtype_of(element)


def dereference(value: RunValue) -> RunValue:
    """The value of a legacy variable; anything else as it is."""
    return value.read() if isinstance(value, Variable) and value.is_reference else value
