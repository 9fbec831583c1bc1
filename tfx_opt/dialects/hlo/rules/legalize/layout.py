"""Ops that move elements."""

from __future__ import annotations

from tfx_opt.analysis.constants import constant_ints
from tfx_opt.dialects.hlo.rules.building import (
    add,
    are_static,
    axes_of,
    axis_of,
    binary,
    broadcast,
    concatenate,
    convert,
    expand_dims,
    hlo,
    imitating,
    ints,
    ints_of,
    iota,
    larger,
    lowers,
    pad,
    rank_of,
    require,
    reshape,
    scalar,
    shape_of,
    size_of,
    size_value,
    size_vector,
    sizes_in,
    sizes_of,
    slice_along,
    tf,
    transpose,
)
from tfx_opt.ir import I32, Type, Value
from tfx_opt.shapes.dims import axis_in


@lowers("tf.BroadcastTo")
def broadcast_to(x: Value, shape: Value, *, result_types: list[Type]) -> Value:
    [result] = result_types
    if imitating() and result.rank is not None:
        axes = range(result.rank - rank_of(x), result.rank)
        return hlo.dynamic_broadcast_in_dim(x, shape, broadcast_dimensions=axes, type=result)
    return broadcast(x, sizes_in(shape, result))


@lowers("tf.ConcatV2")
def concat(parts: list[Value], axis: Value) -> Value:
    return concatenate(parts, axis_of(axis, rank_of(parts[0])))


@lowers("tf.Concat")
def concat_with_axis_first(axis: Value, parts: list[Value]) -> Value:
    return concat(parts, axis)


@lowers("tf.Pack")
def pack(parts: list[Value], *, axis: int = 0) -> Value:
    axis = axis_in(rank_of(parts[0]) + 1, axis)
    return concatenate([expand_dims(part, [axis]) for part in parts], axis)


@lowers("tf.Pad", "tf.PadV2")
def pad_with_constant(x: Value, paddings: Value, value: Value | None = None, *, result_types: list[Type]) -> Value:
    rank, value = rank_of(x), value or scalar(0, x.type.element)
    if (amounts := constant_ints(paddings)) is not None:
        require(len(amounts) == 2 * rank and min(amounts, default=0) >= 0, "its paddings do not fit its input")
        return pad(x, amounts[::2], amounts[1::2], value)
    sides = reshape(transpose(paddings, [1, 0]), [2 * rank])
    low, high = slice_along(sides, 0, 0, rank), slice_along(sides, 0, rank, 2 * rank)
    if imitating() or not (x.type.has_static_shape and result_types[0].has_static_shape):
        return hlo.dynamic_pad(x, value, low, high, ints([0] * rank, paddings.type.element))
    # Only the place of `x` in the result depends on data, which XLA allows in a slice but not in a padding.
    sizes = result_types[0].shape or ()
    slack = [size - own for size, own in zip(sizes, shape_of(x))]
    starts = hlo.subtract(ints(slack, paddings.type.element), low)
    return hlo.dynamic_slice(
        pad(x, slack, slack, value), [_item(starts, axis) for axis in range(rank)], slice_sizes=sizes
    )


@lowers("tf.ReverseV2")
def reverse(x: Value, axes: Value) -> Value:
    reversed_axes = axes_of(axes, rank_of(x))
    return hlo.reverse(x, dimensions=reversed_axes) if reversed_axes else x


@lowers("tf.Transpose")
def permute(x: Value, order: Value) -> Value:
    axes = [axis_in(rank_of(x), axis) for axis in ints_of(order, "its permutation")]
    if axes == [1, 0] and not imitating() and _stacks_shapes(x):
        # XLA works out shapes through slices and concatenations, but not through a transpose.
        rows, columns = shape_of(x)
        sizes = sizes_in(reshape(x, [rows * columns]))
        return reshape(size_vector([size for at in range(columns) for size in sizes[at::columns]]), [columns, rows])
    return transpose(x, axes)


def _stacks_shapes(x: Value) -> bool:
    """As the gradient of a `tf.Tile` does, to interleave the multiples and the sizes."""
    pack = x.defined_by("tf.Pack")
    has_shape = pack is not None and any(row.defined_by("tf.Shape") for row in pack.operands)
    return has_shape and x.type.element is I32 and bool(x.type.size)


@lowers("tf.Roll")
def roll(x: Value, shifts: Value, axes: Value) -> Value:
    along = [axis_in(rank_of(x), axis) for axis in ints_of(axes, "its axes")]
    require(shifts.type.size == len(along), "it needs a shift for each axis")
    for index, axis in enumerate(along):
        if shape_of(x)[axis] not in (0, 1):
            x = _rolled(x, axis, shifts, index)
    return x


def _rolled(x: Value, axis: int, shifts: Value, index: int) -> Value:
    size, known = size_of(x, axis), constant_ints(shifts)
    if known and isinstance(size, int):
        cut = -known[index] % size
        return concatenate([slice_along(x, axis, cut, size), slice_along(x, axis, 0, cut)], axis) if cut else x
    zero, length = scalar(0, shifts.type.element), size_value(larger(size, 1), shifts.type.element)
    shift = hlo.remainder(hlo.add(hlo.remainder(_item(shifts, index), length), length), length)
    doubled, start = concatenate([x, x], axis), hlo.subtract(length, shift)
    if are_static(sizes := sizes_of(x)):
        starts = [start if each == axis else zero for each in range(rank_of(x))]
        return hlo.dynamic_slice(doubled, starts, slice_sizes=sizes)
    # The start depends on data, which the bounds of a slice may not: sizes must follow from those of the inputs.
    return _gather_along(x, axis, convert(start, I32))


def _gather_along(x: Value, axis: int, start: Value) -> Value:
    size = size_of(x, axis)
    sources = binary("remainder", add(iota([size]), start), larger(size, 1))
    return tf.GatherV2(x, sources, scalar(axis, I32), batch_dims=0, type=x.type)


def _item(numbers: Value, index: int) -> Value:
    return reshape(slice_along(numbers, 0, index, index + 1), []) if rank_of(numbers) else numbers


@lowers("tf.XlaDynamicSlice")
def dynamic_slice(x: Value, starts: Value, sizes: Value) -> Value:
    require(shape_of(starts) == (rank_of(x),), "it needs a start for each axis")
    each = [_item(starts, axis) for axis in range(rank_of(x))]
    return hlo.dynamic_slice(x, each, slice_sizes=ints_of(sizes, "the sizes of its slice"))
