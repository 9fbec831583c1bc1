"""Ops that make or move elements. Each is the static op if all sizes are numbers, and else its dynamic sibling."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.dialects.hlo.rules.building.constants import scalar, splat
from tfx_opt.dialects.hlo.rules.building.drafts import hlo
from tfx_opt.dialects.hlo.rules.building.operands import rank_of, shape_of
from tfx_opt.dialects.hlo.rules.building.sizes import Size, are_static, noted, size_vector, sizes_of, type_of
from tfx_opt.ir import I32, Type, Value


def reshape(x: Value, sizes: Sequence[Size]) -> Value:
    """No size may be -1."""
    type = type_of(sizes, x.type.element)
    if type is x.type and list(sizes) == sizes_of(x):
        return x
    if are_static(sizes) and x.type.has_static_shape:
        return hlo.reshape(x, type=type)
    return noted(hlo.dynamic_reshape(x, size_vector(sizes), type=type), sizes)


def expand_dims(x: Value, axes: Sequence[int]) -> Value:
    """The result has a size of 1 at each of these axes."""
    own = iter(sizes_of(x))
    return reshape(x, [1 if axis in axes else next(own) for axis in range(rank_of(x) + len(axes))])


def broadcast(x: Value, sizes: Sequence[Size], axes: Sequence[int] | None = None) -> Value:
    """`axes` are those of the result along which `x` lies. By default they are the last ones."""
    type, last = type_of(sizes, x.type.element), list(range(len(sizes) - rank_of(x), len(sizes)))
    axes = last if axes is None else list(axes)
    if type is x.type and axes == last and list(sizes) == sizes_of(x):
        return x
    if are_static(sizes) and x.type.has_static_shape:
        return hlo.broadcast_in_dim(x, broadcast_dimensions=axes, type=type)
    return noted(hlo.dynamic_broadcast_in_dim(x, size_vector(sizes), broadcast_dimensions=axes, type=type), sizes)


def full(sizes: Sequence[Size], number: complex, element: Type) -> Value:
    if are_static(sizes):
        return splat(type_of(sizes, element).shape or (), number, element)
    return broadcast(scalar(number, element), sizes)


def full_like(x: Value, number: complex, element: Type | None = None) -> Value:
    return full(sizes_of(x), number, element or x.type.element)


def iota(sizes: Sequence[Size], axis: int = 0, element: Type = I32) -> Value:
    """Each element is its own index along `axis`."""
    if are_static(sizes):
        return hlo.iota(iota_dimension=axis, type=type_of(sizes, element))
    return noted(hlo.dynamic_iota(size_vector(sizes), iota_dimension=axis, type=type_of(sizes, element)), sizes)


def transpose(x: Value, order: Sequence[int]) -> Value:
    if list(order) == list(range(rank_of(x))):
        return x
    moved, sizes = hlo.transpose(x, permutation=list(order)), sizes_of(x)
    return noted(moved, [sizes[axis] for axis in order])


def concatenate(parts: Sequence[Value], axis: int) -> Value:
    return parts[0] if len(parts) == 1 else hlo.concatenate(list(parts), dimension=axis)


def slice_(x: Value, starts: Sequence[Size], limits: Sequence[Size], strides: Sequence[int] | None = None) -> Value:
    """The bounds must lie inside `x`, and the strides be positive."""
    strides = list(strides or [1] * rank_of(x))
    if all(start == 0 for start in starts) and list(limits) == sizes_of(x) and set(strides) <= {1}:
        return x
    if are_static([*starts, *limits]) and x.type.has_static_shape:
        return hlo.slice(x, start_indices=list(starts), limit_indices=list(limits), strides=strides)
    sizes = [(limit - start + (stride - 1)) // stride for start, limit, stride in zip(starts, limits, strides)]
    bounds = [size_vector(each) for each in (starts, limits, strides)]
    return noted(hlo.real_dynamic_slice(x, *bounds, type=type_of(sizes, x.type.element)), sizes)


def slice_along(x: Value, axis: int, start: Size, limit: Size, stride: int = 1) -> Value:
    starts: list[Size] = [0] * rank_of(x)
    limits, strides = sizes_of(x), [1] * rank_of(x)
    starts[axis], limits[axis], strides[axis] = start, limit, stride
    return slice_(x, starts, limits, strides)


def pad(
    x: Value,
    low: Sequence[Size],
    high: Sequence[Size],
    value: Value | complex = 0,
    between: Sequence[int] | None = None,
) -> Value:
    """A negative amount cuts. `between` is the padding between each two elements."""
    between = list(between or [0] * len(shape_of(x)))
    if all(amount == 0 for amount in (*low, *high, *between)):
        return x
    value = value if isinstance(value, Value) else scalar(value, x.type.element)
    own = zip(sizes_of(x), low, high, between)
    sizes = [size + before + after + ((size - 1) * gap if gap and size != 0 else 0) for size, before, after, gap in own]
    type = type_of(sizes, x.type.element)
    if are_static([*low, *high]):
        amounts = {"edge_padding_low": list(low), "edge_padding_high": list(high), "interior_padding": between}
        return noted(hlo.pad(x, value, type=type, **amounts), sizes)
    return noted(hlo.dynamic_pad(x, value, *map(size_vector, (low, high, between)), type=type), sizes)
