"""The `tfr` dialect and its types."""

from __future__ import annotations

from typing import Any

from tfx_opt.ir import Attribute, Type
from tfx_opt.ir.dialect import Dialect, dialect_named
from tfx_opt.ir.spelling import Speller

NAME, DEFAULT, KIND = "tfr.name", "tfr.default", "tfr.type"
"""On an argument: the attribute of the op that it stands for, its default, and its kind."""


class _Definitions(Dialect):
    def constant_op(self, value: Attribute, type: Type) -> str | None:
        return self.constant if type is ATTR else dialect_named("arith").constant_op(value, type)

    def tolerates(self, type: Type, in_place_of: Type) -> bool:
        """Keys matter only in a signature."""
        return holds_tensors(type) and type.__class__ is in_place_of.__class__


TFR = _Definitions("tfr", constant="tfr.constant", inlinable=True, evaluates=False)


def _keys_as_fields(text: str) -> str:
    keys = [key.strip() for key in text.strip().removeprefix("[").removesuffix("]").split(",") if key.strip()]
    if not all(key.isidentifier() for key in keys):
        raise ValueError(f"expected the names of attributes, but found '{text}'")
    return "keys = [" + ", ".join([f'"{key}"' for key in keys]) + "]"


def _spell(type: Any, show: Speller) -> str:
    return f"{type.layout.name}<{', '.join(type.keys)}>" if type.keys else str(type.layout.name)


@TFR.type("tensor")
class Tensor:
    """Any tensor. A key names the attribute that has its element type."""

    keys: tuple[str, ...] = ()
    as_fields = staticmethod(_keys_as_fields)
    spell = _spell


@TFR.type("tensor_list")
class TensorList:
    """A run of tensors. The keys name its length and its element type, or else one list of types."""

    keys: tuple[str, ...] = ()
    as_fields = staticmethod(_keys_as_fields)
    spell = _spell


@TFR.type("attr")
class AnyAttribute:
    """An attribute that is no number: a type, a string, an array or a symbol."""


TENSOR: Any = Tensor()
TENSOR_LIST: Any = TensorList()
ATTR: Any = AnyAttribute()


def is_tensor(type: object) -> bool:
    return isinstance(type, Tensor)


def is_list(type: object) -> bool:
    return isinstance(type, TensorList)


def holds_tensors(type: object) -> bool:
    return is_tensor(type) or is_list(type)


def keys_of(type: object) -> tuple[str, ...]:
    return type.keys if isinstance(type, Tensor | TensorList) else ()
