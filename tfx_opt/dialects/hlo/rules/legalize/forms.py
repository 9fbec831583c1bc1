"""Steps that TensorFlow's patterns spell with `chlo` and `shape`. Unless those are imitated, it is StableHLO."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from tfx_opt.dialects.hlo.rules.building import (
    Size,
    aligned,
    are_static,
    broadcast,
    chlo,
    convert,
    full_like,
    hlo,
    imitating,
    shape_of,
    sizes_of,
    tensor,
)
from tfx_opt.dialects.hlo.rules.building.drafts import Eager
from tfx_opt.ir import DYNAMIC, FloatAttr, FloatType, IntegerAttr, IntegerType, Type, Value
from tfx_opt.ir.types import INDEX

shape, arith = Eager("shape"), Eager("arith")

_ONLY_IN_CHLO = ("next_after", "polygamma", "zeta")


def broadcasting(name: str, x: Value, y: Value, *, placed: bool = True, **attributes: Any) -> Value:
    """An op on two tensors that broadcast. With `placed`, `chlo` is told where the one of lower rank lies."""
    if not imitating():
        return (chlo if name in _ONLY_IN_CHLO else hlo)[name](*aligned(x, y), **attributes)
    if placed and x.type.rank is not None and y.type.rank is not None and x.type.rank != y.type.rank:
        low, high = sorted([x.type.rank, y.type.rank])
        attributes["broadcast_dimensions"] = list(range(high - low, high))
    return chlo[f"broadcast_{name}"](x, y, **attributes)


def comparing(direction: str, x: Value, y: Value, *, placed: bool = True) -> Value:
    return broadcasting("compare", x, y, placed=placed, comparison_direction=direction)


def like(x: Value, number: float) -> Value:
    """A tensor of the same type, filled with the number."""
    element = x.type.element
    if imitating() and isinstance(element, FloatType):
        return chlo.constant_like(x, value=FloatAttr.of(number, element))
    if imitating() and isinstance(element, IntegerType):
        return chlo.constant_like(x, value=IntegerAttr(int(number), element))
    return full_like(x, number)


def converted(x: Value, element: Type) -> Value:
    """TensorFlow converts even to the type that a tensor has."""
    return hlo.convert(x, type=tensor(shape_of(x), element)) if imitating() else convert(x, element)


def index_vector(length: int | None) -> Type:
    return tensor([DYNAMIC if length is None else length], INDEX)


def extents_of(x: Value) -> Value:
    return shape.shape_of(x, type=index_vector(x.type.rank))


def spread(x: Value, axes: Sequence[int], model: Value) -> Value:
    """Broadcast `x` to the shape of `model`, along whose `axes` it lies."""
    if not imitating():
        return broadcast(x, sizes_of(model), axes)
    extents = extents_of(model)
    return spread_to(x, axes, extents, shape_of(model))


def spread_to(x: Value, axes: Sequence[int], extents: Value, sizes: Sequence[int]) -> Value:
    extents = shape.to_extent_tensor(extents, type=index_vector(len(sizes)))
    return hlo.dynamic_broadcast_in_dim(x, extents, broadcast_dimensions=list(axes), type=tensor(sizes, x.type.element))


def repeated(x: Value, sizes: Sequence[Size]) -> Value:
    """`x` under new leading axes."""
    if imitating() and are_static(sizes):
        return hlo.broadcast(x, broadcast_sizes=list(sizes))
    return broadcast(x, [*sizes, *sizes_of(x)])


def feature_axis(x: Value, data_format: str) -> int:
    return 1 if data_format.startswith("NC") else len(shape_of(x)) - 1


def split_extents(shapes: Sequence[Value], index: int) -> list[list[Value]]:
    """The head and the tail of each shape."""
    position, parts = arith.constant(value=IntegerAttr(index, INDEX), type=INDEX), []
    for extents in shapes:
        axes = range(shape_of(extents)[0])
        types = [index_vector(len(axes[:index])), index_vector(len(axes[index:]))]
        parts.append(shape.results("split_at", extents, position, types=types))
    return parts
