"""Slices and splits, their gradients, and writing to a slice."""

from __future__ import annotations

from typing import NamedTuple

from tfx_opt.dialects.hlo.rules.building import require
from tfx_opt.dialects.hlo.rules.lowering.primitives import item, pad, part, reverse, updated, window, with_known
from tfx_opt.dialects.hlo.rules.lowering.table import lowers
from tfx_opt.dialects.hlo.rules.lowering.tensors import (
    Size,
    Sizes,
    Tensor,
    full,
    is_static,
    larger,
    smaller,
    where,
)
from tfx_opt.ir import DYNAMIC, I1, TensorType, Type

_UNRANKED = TensorType(None, I1)
_FAR = 2**31 - 1
"""Beyond the end of any axis, and still an `i32`."""


@lowers("Slice")
def take_slice(x: Tensor, begin: Tensor, size: Tensor, *, result_types: list[Type]) -> Tensor:
    starts, counts = begin.sizes(), with_known(result_types[0], size.sizes())
    require(len(starts) == len(counts) == x.rank, "it needs a start and a size for each axis")
    sides = zip(starts, counts, x.shape)
    return window(x, starts, [where(count < 0, whole - start, count) for start, count, whole in sides])


@lowers("Split")
def split(axis: Tensor, x: Tensor, *, result_types: list[Type]) -> list[Tensor]:
    size = x.shape[x.axis(axis.as_int())] // len(result_types)
    return [part(x, axis.as_int(), index * size if index else 0, size) for index in range(len(result_types))]


@lowers("SplitV")
def split_by_sizes(x: Tensor, sizes: Tensor, axis: Tensor) -> list[Tensor]:
    counts, parts = sizes.sizes(), []
    start: Size = 0
    rest = x.shape[x.axis(axis.as_int())]
    for given in counts:
        rest -= larger(given, 0)
    for given in counts:
        count = where(given < 0, rest, given)
        parts.append(part(x, axis.as_int(), start, count))
        start += count
    return parts


@lowers("Unpack")
def unpack(x: Tensor, *, axis: int = 0, result_types: list[Type]) -> list[Tensor]:
    return [item(x, axis, index) for index in range(len(result_types))]


class _Selection(NamedTuple):
    """What a strided slice takes along each axis, once those in `reversed` are turned round."""

    reversed: list[int]
    starts: list[Size]
    counts: list[Size]
    steps: list[int]
    shape: list[Size]
    """Of the slice: with its new axes, and without those that it drops."""


def _select(shape: Sizes, bounds: list[Tensor], sliced: Type, masks: dict[str, int]) -> _Selection:
    begin, end, strides = bounds[0].sizes(), bounds[1].sizes(), bounds[2].ints()
    require(len(begin) == len(end) == len(strides) and all(strides), "its bounds and strides do not fit")

    def has(mask: str, position: int) -> bool:
        return bool(masks.get(f"{mask}_mask", 0) >> position & 1)

    positions = range(len(begin))
    ellipses = [each for each in positions if has("ellipsis", each)]
    skipped = len(shape) - sum(not (has("ellipsis", each) or has("new_axis", each)) for each in positions)
    require(len(ellipses) <= 1 and skipped >= 0, "it has too many indices")
    found = _Selection([], [], [], [], [])

    def add(start: Size, count: Size, step: int = 1) -> None:
        known = sliced.shape[len(found.shape)] if sliced.shape and len(found.shape) < len(sliced.shape) else DYNAMIC
        count = count if known == DYNAMIC or isinstance(count, int) else known
        found.starts.append(0 if count == 0 else start)
        found.counts.append(count)
        found.steps.append(step)
        found.shape.append(count)

    for position in [*positions, *([] if ellipses else [None])]:
        axis = len(found.starts)
        if position is None or position in ellipses:
            for size in shape[axis : axis + skipped]:
                add(0, size)
        elif has("new_axis", position):
            found.shape.append(1)
        elif has("shrink_axis", position):
            add(_from_start(begin[position], shape[axis]), 1)
            found.shape.pop()
        else:
            first = None if has("begin", position) else begin[position]
            last = None if has("end", position) else end[position]
            found.reversed.extend([axis] if strides[position] < 0 else [])
            add(*_range(first, last, strides[position], shape[axis]), min(abs(strides[position]), _FAR))
    return found


def _from_start(index: Size, size: Size) -> Size:
    if isinstance(index, int):
        return max(index, -_FAR) + size if index < 0 else min(index, _FAR)
    return where(index < 0, index + size, index)


def _range(first: Size | None, last: Size | None, step: int, size: Size) -> tuple[Size, Size]:
    """The start and the count of `[first:last:step]`. With a negative step, the start is counted from the end."""

    def place(index: Size) -> Size:
        index = _from_start(index, size)
        return 0 if index == 0 and step > 0 else smaller(larger(index if step > 0 else size - 1 - index, 0), size)

    start, stop = 0 if first is None else place(first), size if last is None else place(last)
    span = stop if start == 0 else larger(stop - start, 0)
    return start, span if abs(step) == 1 else where(span > 0, (span - 1) // min(abs(step), _FAR) + 1, 0)


@lowers("StridedSlice")
def strided_slice(x: Tensor, *bounds: Tensor, result_types: list[Type], **masks: object) -> Tensor:
    chosen = _select(x.shape, list(bounds), result_types[0], _numbers(masks))
    sliced = window(reverse(x, chosen.reversed), chosen.starts, chosen.counts, chosen.steps)
    return (
        sliced
        if len(chosen.shape) == x.rank and not _numbers(masks).get("new_axis_mask")
        else sliced.reshape(chosen.shape)
    )


def _numbers(masks: dict[str, object]) -> dict[str, int]:
    return {name: getattr(mask, "value", 0) for name, mask in masks.items()}


def _placed(update: Tensor, chosen: _Selection, shape: Sizes) -> Tensor:
    """Among zeros, where the slice lies."""
    update, zeros = update.reshape(chosen.counts), [0] * len(shape)
    if 0 in update.dims:
        return full(shape, 0, update.element)
    spread = pad(update, zeros, zeros, [step - 1 for step in chosen.steps])
    if is_static([*chosen.starts, *spread.shape, *shape]):
        after = [size - start - span for size, start, span in zip(shape, chosen.starts, spread.shape)]
        return reverse(pad(spread, chosen.starts, after), chosen.reversed)
    return reverse(updated(full(shape, 0, update.element), spread, chosen.starts), chosen.reversed)


@lowers("StridedSliceGrad")
def strided_slice_gradient(
    shape: Tensor, begin: Tensor, end: Tensor, strides: Tensor, dy: Tensor, *, result_types: list[Type], **masks: object
) -> Tensor:
    sizes = with_known(result_types[0], shape.sizes())
    return _placed(dy, _select(sizes, [begin, end, strides], dy.value.type, _numbers(masks)), sizes)


@lowers("TensorStridedSliceUpdate")
def update_strided_slice(
    x: Tensor, begin: Tensor, end: Tensor, strides: Tensor, new: Tensor, **masks: object
) -> Tensor:
    chosen = _select(x.shape, [begin, end, strides], _UNRANKED, _numbers(masks))
    new = new.broadcast(chosen.shape)
    if not chosen.reversed and max(chosen.steps, default=1) == 1:
        return updated(x, new.reshape(chosen.counts), chosen.starts)
    is_new = _placed(full(chosen.shape, True, I1), chosen, x.shape)
    return where(is_new, _placed(new, chosen, x.shape), x)


@lowers("XlaDynamicUpdateSlice")
def update_dynamic_slice(x: Tensor, update: Tensor, starts: Tensor) -> Tensor:
    return updated(x, update, starts.sizes())
