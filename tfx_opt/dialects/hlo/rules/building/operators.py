"""Python's operators, as the StableHLO ops that they stand for."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, Self, TypeVar

T = TypeVar("T", bound="Operators")


def binary_operator(name: str, *, is_reflected: bool = False, **attributes: Any) -> Callable[[T, T | complex], T]:
    return lambda x, other: x.combine(name, other, is_reflected, **attributes)


def unary_operator(name: str) -> Callable[[T], T]:
    return lambda x: x.apply(name)


class Operators(ABC):
    """A subclass wraps a tensor, and says how a number or another tensor is brought to the same type."""

    @abstractmethod
    def apply(self, name: str) -> Self:
        """The op of this name, on the tensor alone."""

    @abstractmethod
    def combine(self, name: str, other: Self | complex, is_reflected: bool, **attributes: Any) -> Self:
        """The op of this name, on both. With `is_reflected`, `other` stood on the left."""

    __add__ = binary_operator("add")
    __radd__ = binary_operator("add", is_reflected=True)
    __sub__ = binary_operator("subtract")
    __rsub__ = binary_operator("subtract", is_reflected=True)
    __mul__ = binary_operator("multiply")
    __rmul__ = binary_operator("multiply", is_reflected=True)
    __truediv__ = binary_operator("divide")
    __rtruediv__ = binary_operator("divide", is_reflected=True)
    __mod__ = binary_operator("remainder")
    __pow__ = binary_operator("power")
    __and__ = binary_operator("and")
    __or__ = binary_operator("or")
    __xor__ = binary_operator("xor")
    __lshift__ = binary_operator("shift_left")
    __rshift__ = binary_operator("shift_right_logical")
    __lt__ = binary_operator("compare", comparison_direction="LT")
    __le__ = binary_operator("compare", comparison_direction="LE")
    __gt__ = binary_operator("compare", comparison_direction="GT")
    __ge__ = binary_operator("compare", comparison_direction="GE")
    equals = binary_operator("compare", comparison_direction="EQ")
    differs = binary_operator("compare", comparison_direction="NE")
    at_least = binary_operator("maximum")
    at_most = binary_operator("minimum")
    __neg__ = unary_operator("negate")
    __invert__ = unary_operator("not")
    __abs__ = unary_operator("abs")
