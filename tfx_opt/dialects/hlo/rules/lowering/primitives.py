"""StableHLO's structured ops on `Tensor`s. Each chooses between an op's static and dynamic forms."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from tfx_opt.dialects.hlo.ops.attributes import DotDimensions, GatherDimensions, ScatterDimensions
from tfx_opt.dialects.hlo.rules import building
from tfx_opt.dialects.hlo.rules.building import require
from tfx_opt.dialects.hlo.rules.lowering.tensors import (
    Operand,
    Size,
    Sizes,
    Tensor,
    emit,
    emit_all,
    full,
    iota,
    is_static,
    plain,
    region,
    tensor_type,
    vector,
)
from tfx_opt.ir import DYNAMIC, I1, I32, FloatType, Region, TensorType, Type

Combine: TypeAlias = Callable[[Tensor, Tensor], Tensor]


def replaced(sizes: Sequence[Any], axis: int, *new: Any) -> list[Any]:
    return [*sizes[:axis], *new, *sizes[axis + 1 :]]


def with_known(type: Type, sizes: Sizes) -> list[Size]:
    """Shape inference may know sizes that a rule can only compute."""
    if type.shape is None or len(type.shape) != len(sizes):
        return list(sizes)
    return [size if known == DYNAMIC else known for known, size in zip(type.shape, sizes)]


def extreme(element: Type, sign: int) -> float:
    """The greatest value of a type, or with a negative sign the least."""
    return building.highest(element) if sign > 0 else building.lowest(element)


def widened(x: Tensor) -> Tensor:
    return Tensor(building.widened(x.value))


def expanded(x: Tensor, axis: int) -> Tensor:
    """With a new axis of size 1."""
    axis %= x.rank + 1
    return x.reshape([*x.shape[:axis], 1, *x.shape[axis:]])


def moved(x: Tensor, source: int, destination: int) -> Tensor:
    order = [axis for axis in range(x.rank) if axis != x.axis(source)]
    order.insert(x.axis(destination), x.axis(source))
    return x.transpose(order)


def reverse(x: Tensor, axes: Sequence[int]) -> Tensor:
    return emit("reverse", x, dimensions=list(axes)) if axes else x


def concatenate(parts: Sequence[Tensor], axis: int) -> Tensor:
    return Tensor(building.concatenate([part.value for part in parts], parts[0].axis(axis)))


def stack(parts: Sequence[Tensor], axis: int) -> Tensor:
    return concatenate([expanded(part, axis) for part in parts], axis)


def window(x: Tensor, starts: Sizes, counts: Sizes, steps: Sequence[int] | None = None) -> Tensor:
    """`counts` elements along each axis, which must lie within `x`."""
    steps = list(steps or [1] * x.rank)
    spans = [0 if count == 0 else (count - 1) * step + 1 if step > 1 else count for count, step in zip(counts, steps)]
    if all(start == 0 for start in starts) and plain(counts) == plain(x.shape):
        return x
    if is_static([*starts, *counts]):
        limits = [start + span for start, span in zip(starts, spans)]
        return emit("slice", x, start_indices=list(starts), limit_indices=limits, strides=steps)
    if is_static(counts):
        whole = emit("dynamic_slice", x, *[full((), start, I32) for start in starts], slice_sizes=spans)
    else:
        first, ones = vector(starts), full([x.rank], 1, I32)
        if is_static(starts) and max(steps) > 1:
            bounds = first, first + vector(spans).at_least(0), vector(steps)
            return emit("real_dynamic_slice", x, *bounds, type=tensor_type(counts, x.element))
        limit = first + vector(spans).at_least(0)
        whole = emit("real_dynamic_slice", x, first, limit, ones, type=tensor_type(spans, x.element))
    return window(whole, [0] * x.rank, counts, steps) if max(steps) > 1 else whole


def part(x: Tensor, axis: int, start: Size, count: Size, step: int = 1) -> Tensor:
    axis = x.axis(axis)
    starts, steps = replaced([0] * x.rank, axis, start), replaced([1] * x.rank, axis, step)
    return window(x, starts, replaced(x.shape, axis, count), steps)


def item(x: Tensor, axis: int, index: Size) -> Tensor:
    return part(x, axis, index, 1).reshape(replaced(x.shape, x.axis(axis)))


def updated(x: Tensor, update: Tensor, starts: Sizes) -> Tensor:
    return emit("dynamic_update_slice", x, update, *[full((), start, I32) for start in starts])


def pad(x: Tensor, before: Sizes, after: Sizes, between: Sequence[int] | None = None, fill: Operand = 0) -> Tensor:
    value = fill.value if isinstance(fill, Tensor) else fill
    return Tensor(building.pad(x.value, plain(before), plain(after), value, between))


def on_scalars(element: Type, combine: Combine) -> Region:
    return region([TensorType((), element)] * 2, combine)


def reduce(name: str, x: Tensor, axes: Sequence[int]) -> Tensor:
    return Tensor(building.reduce(name, x.value, sorted({x.axis(axis) for axis in axes}))) if axes else x


def total(x: Tensor, *axes: int) -> Tensor:
    return reduce("add", widened(x), axes).astype(x.element)


def greatest(x: Tensor, *axes: int) -> Tensor:
    return reduce("or" if x.element is I1 else "maximum", x, axes)


def least(x: Tensor, *axes: int) -> Tensor:
    return reduce("and" if x.element is I1 else "minimum", x, axes)


def contract(a: Tensor, b: Tensor, a_axis: int, b_axis: int, batch: int = 0) -> Tensor:
    """The result has the first `batch` axes of both, then the others of `a`, then those of `b`."""
    shared, a_axis, b_axis = tuple(range(batch)), a.axis(a_axis), b.axis(b_axis)
    type = TensorType((*replaced(a.dims, a_axis), *replaced(b.dims, b_axis)[batch:]), a.element)
    numbers = DotDimensions(shared, shared, (a_axis,), (b_axis,))
    return emit("dot_general", a, b, dot_dimension_numbers=numbers, type=type)


def gather(x: Tensor, indices: Tensor, axes: Sequence[int], place: int = 0) -> Tensor:
    """The last axis of `indices` has an index for each of `axes`. Its other axes come at `place` in the result."""
    count = indices.rank - 1
    kept = [size for axis, size in enumerate(x.shape) if axis not in axes]
    shape = [*kept[:place], *indices.shape[:-1], *kept[place:]]
    if 0 in x.dims:
        return full(shape, 0, x.element)
    numbers = GatherDimensions(
        offset_dims=(*range(place), *range(place + count, len(shape))),
        collapsed_slice_dims=tuple(sorted(axes)),
        start_index_map=tuple(axes),
        index_vector_dim=count,
    )
    sizes, type = [1 if axis in axes else size for axis, size in enumerate(x.shape)], tensor_type(shape, x.element)
    if is_static(sizes):
        return emit("gather", x, indices, dimension_numbers=numbers, slice_sizes=sizes, type=type)
    return emit("dynamic_gather", x, indices, vector(sizes), dimension_numbers=numbers, type=type)


def take(x: Tensor, indices: Tensor, axis: int, batch: int = 0) -> Tensor:
    """As `tf.gather`. The first `batch` axes of both go together."""
    axis, indices = x.axis(axis), expanded(indices, -1)
    if not batch:
        return gather(x, indices, [axis], axis)
    places = [iota(indices.shape, own, indices.element) for own in range(batch)]
    found = gather(x, concatenate([*places, indices], -1), [*range(batch), axis])
    count, between = indices.rank - 1, axis - batch
    others = range(count + between, found.rank)
    return found.transpose([*range(batch), *range(count, count + between), *range(batch, count), *others])


def scatter(x: Tensor, indices: Tensor, updates: Tensor, combine: Combine) -> Tensor:
    """The last axis of `indices` goes over the first axes of `x`. What falls outside is dropped."""
    count, depth = indices.rank - 1, indices.static_size(-1)
    require(depth <= x.rank, "its indices are longer than the rank")
    if updates.rank == 0:
        updates = updates.broadcast([*indices.shape[:-1], *x.shape[depth:]])
    numbers = ScatterDimensions(
        update_window_dims=tuple(range(count, updates.rank)),
        inserted_window_dims=tuple(range(depth)),
        scatter_dims_to_operand_dims=tuple(range(depth)),
        index_vector_dim=count,
    )
    body = on_scalars(x.element, combine)
    return emit("scatter", x, indices, updates, scatter_dimension_numbers=numbers, regions=[body], type=x.value.type)


def sort(keys: Tensor, *others: Tensor, axis: int = -1, descending: bool = False) -> list[Tensor]:
    """Stable. NaN counts as the greatest number, and both zeros as the same."""

    def precedes(a: Tensor, b: Tensor, *_: Tensor) -> Tensor:
        low, high = (b, a) if descending else (a, b)
        return (low < high) | (high.differs(high) & low.equals(low)) if isinstance(a.element, FloatType) else low < high

    types = [TensorType((), each.element) for each in (keys, *others) for _ in range(2)]
    return emit_all("sort", keys, *others, dimension=keys.axis(axis), is_stable=True, regions=[region(types, precedes)])


def repeat(count: Size, step: Callable[..., Sequence[Tensor]], *state: Tensor) -> list[Tensor]:
    """A loop, in which `step(index, *state)` gives the next state. It must use nothing else."""
    carried = [full((), 0, I32), full((), count, I32), *state]
    types = [each.value.type for each in carried]

    def goes_on(index: Tensor, limit: Tensor, *_: Tensor) -> Tensor:
        return index < limit

    def body(index: Tensor, limit: Tensor, *current: Tensor) -> list[Tensor]:
        return [index + 1, limit, *step(index, *current)]

    return emit_all("while", *carried, types=types, regions=[region(types, goes_on), region(types, body)])[2:]
