"""What a value of a dialect's type is at run time. `Type.stored_as` gives a builtin type, or one of these."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple, TypeAlias

from tfx_opt.ir.types import (
    ComplexType,
    FloatType,
    IntegerType,
    NoneType,
    OpaqueType,
    ShapedType,
    TensorType,
    TokenType,
    Type,
)
from tfx_opt.support.registry import Registry

BYTES = OpaqueType("bytes")
"""An element that is a string."""

SHOWN_AS = Registry[Type]("shown-as")
"""MLIR has no type for "bytes", a "variable" or a "list". A dialect lends one, for messages and for constants."""


class Quantized(NamedTuple):
    """Integers that mean `(stored - zero_point) * scale`. With an `axis`, each index along it has its own pair."""

    storage: IntegerType
    scale: float | Sequence[float]
    zero_point: int | Sequence[int] = 0
    axis: int | None = None
    limits: tuple[int, int] | None = None
    """The least and the greatest stored value, if not those of `storage`."""


class Handle(NamedTuple):
    """A variable, and the type of what it holds if that is known."""

    held: Type | None = None
    is_reference: bool = False
    """True if it stands for its value wherever a tensor is expected. Then `held` is its element type."""


class ListOf(NamedTuple):
    """A list of tensors, and their type if that is known."""

    item: Type | None = None


Storage: TypeAlias = Type | Quantized | Handle | ListOf


def is_reference(type: Type) -> bool:
    storage = type.element.stored_as
    return isinstance(storage, Handle) and storage.is_reference


def is_handle(type: Type) -> bool:
    """Whether it is a variable that is no reference."""
    storage = type.element.stored_as
    return isinstance(storage, Handle) and not storage.is_reference


def quantization_of(type: Type) -> Quantized | None:
    storage = type.element.stored_as
    if isinstance(storage, Type) and storage is not type.element:
        return quantization_of(storage)
    return storage if isinstance(storage, Quantized) else None


@cache
def array_type(type: Type) -> TensorType | None:
    """The shape and the builtin element type, or `BYTES`, of the arrays that hold its values. None if no arrays do."""
    element = type.element
    storage = element.stored_as
    if isinstance(storage, Quantized):
        storage = storage.storage
    elif isinstance(storage, Handle) and storage.is_reference and storage.held is not None:
        storage = storage.held
    if not isinstance(storage, Type):
        return None
    shape = type.shape if isinstance(type, ShapedType) else ()
    if storage is element:
        is_plain = element is BYTES or isinstance(element, IntegerType | FloatType | ComplexType)
        return TensorType(shape, element) if is_plain else None
    if (inner := array_type(storage)) is None:
        return None
    return TensorType(None if shape is None or inner.shape is None else shape + inner.shape, inner.element)


def holds_nothing(type: Type) -> bool:
    """Whether it is a token, or the `none` of an operand that is left out."""
    return isinstance(type.stored_as, NoneType | TokenType)
