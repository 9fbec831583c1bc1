"""What the rules share: types that agree, and lists of axes that make sense."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias, cast

from tfx_opt.dialects.hlo.ops.types import bounded, bounds_of
from tfx_opt.dialects.quant.types import QuantizedType
from tfx_opt.ir import DYNAMIC, ComplexType, Shape, TensorType, Type
from tfx_opt.ir.types import TokenType, TupleType, shapes_are_compatible
from tfx_opt.shapes.dims import ShapeError, require, same_shape

if TYPE_CHECKING:

    class Ranked(TensorType):
        """A tensor that its op's signature has shown to have a rank."""

        shape: Shape
        rank: int
else:
    Ranked = TensorType

Ints: TypeAlias = tuple[int, ...]
Known: TypeAlias = Callable[[str], Any]
"""The integers in the operand of this name, if it is a constant and may be looked at; else None."""


def tensor(shape: Sequence[int], element: Type) -> Ranked:
    return cast(Ranked, TensorType(tuple(shape), element))


def part_of(element: Type) -> Type:
    return element.part if isinstance(element, ComplexType) else element


def elements_agree(left: Type, right: Type) -> bool:
    """Quantized elements may differ in their scales and zero points."""
    if isinstance(left, QuantizedType) and isinstance(right, QuantizedType):
        return (left.storage, left.expressed) == (right.storage, right.expressed)
    return left is right


def types_agree(left: Type, right: Type) -> bool:
    """Whether some value could have both types."""
    if left is right:
        return True
    if isinstance(left, TupleType) and isinstance(right, TupleType):
        return all_agree(left.members, right.members)
    if isinstance(left, TensorType) and isinstance(right, TensorType):
        is_alike = elements_agree(left.element, right.element) and shapes_are_compatible(left.shape, right.shape)
        return is_alike and _is_within(left, right) and _is_within(right, left)
    return isinstance(left, TokenType) and isinstance(right, TokenType)


def all_agree(left: Sequence[Type], right: Sequence[Type]) -> bool:
    return len(left) == len(right) and all(map(types_agree, left, right))


def _is_within(type: Type, limit: Type) -> bool:
    return all(bound == DYNAMIC or size <= bound for size, bound in zip(type.shape or (), bounds_of(limit) or ()))


def one_element(what: str, *types: Type) -> Type:
    if not all(elements_agree(types[0].element, type.element) for type in types):
        raise ShapeError(f"requires the same element type for {what}")
    return types[0].element


def one_shape(types: Sequence[Type], element: Type) -> TensorType:
    """The shape that all these have, with the tightest of their bounds."""
    try:
        shape = same_shape(*[type.shape for type in types])
    except ShapeError:
        raise ShapeError(f"requires the same shape for all of {listed(types)}") from None
    limits = [bounds for type in types if (bounds := bounds_of(type))]
    if shape is None or not limits:
        return TensorType(shape, element)
    tightest = [min(set(bounds) - {DYNAMIC}, default=DYNAMIC) for bounds in zip(*limits)]
    return bounded(shape, element, tuple(tightest))


def listed(types: Sequence[Type]) -> str:
    return ", ".join([f"'{type}'" for type in types]) or "nothing"


def sizes_agree(left: int, right: int) -> bool:
    return left == right or DYNAMIC in (left, right)


def check_axis(name: str, axis: int, rank: int) -> None:
    require(0 <= axis < rank, f"{name} is {axis}, which is not in the range [0, {rank})")


def check_axes(name: str, axes: Sequence[int], rank: int, *, ascending: bool = False) -> None:
    require(all(0 <= axis < rank for axis in axes), f"{name} {list(axes)} must be in the range [0, {rank})")
    require(len(set(axes)) == len(axes), f"{name} {list(axes)} must not repeat a dimension")
    require(not ascending or list(axes) == sorted(axes), f"{name} {list(axes)} must be sorted")


def check_lengths(count: int, **lists: Sequence[object]) -> None:
    for name, items in lists.items():
        require(len(items) == count, f"{name} must have {count} element{'s' * (count != 1)}, but has {len(items)}")


def others(shape: Shape, *axes: int) -> Shape:
    """The sizes of the dimensions that are not among `axes`."""
    return tuple([size for axis, size in enumerate(shape) if axis not in axes])
