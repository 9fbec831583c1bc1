"""Ops that choose each element from one of two tensors."""

from __future__ import annotations

from tfx_opt.dialects.hlo.rules.building import (
    Size,
    body,
    broadcast,
    chlo,
    convert,
    hlo,
    imitating,
    iota,
    lowers,
    rank_of,
    require,
    select,
    shape_of,
    sizes_in,
    sizes_of,
)
from tfx_opt.dialects.hlo.rules.legalize.forms import extents_of, repeated, shape, split_extents, spread, spread_to
from tfx_opt.dialects.shape import WITNESS
from tfx_opt.ir import I32, I64, Type, Value
from tfx_opt.shapes.dims import axis_in


@lowers("tf.SelectV2")
def select_broadcasting(flags: Value, on_true: Value, on_false: Value) -> Value:
    return (chlo.broadcast_select if imitating() else select)(flags, on_true, on_false)


@lowers("tf.Select")
def select_rows(flags: Value, on_true: Value, on_false: Value) -> Value:
    """A vector of flags chooses along the first axis."""
    by_rows = rank_of(flags) == 1 < rank_of(on_true)
    if imitating() and not all(each.type.has_static_shape for each in (flags, on_true, on_false)):
        return _select_with_checks(flags, on_true, on_false, by_rows)
    return hlo.select(spread(flags, [0], on_true) if by_rows else flags, on_true, on_false)


def _select_with_checks(flags: Value, on_true: Value, on_false: Value, by_rows: bool) -> Value:
    of_flags, of_true, of_false = extents_of(flags), extents_of(on_true), extents_of(on_false)
    witness = shape.cstr_eq(of_true, of_false, type=WITNESS)
    if rank_of(flags):
        expected = split_extents([of_true], 1)[0][0] if by_rows else of_true
        witness = shape.assuming_all(witness, shape.cstr_eq(of_flags, expected, type=WITNESS), type=WITNESS)

    def choose() -> Value:
        each = spread_to(flags, [0], of_true, shape_of(on_true)) if by_rows else flags
        return hlo.select(each, on_true, on_false, type=on_true.type)

    return shape.assuming(witness, regions=[body([], choose, "shape.assuming_yield")], type=on_true.type)


@lowers("tf.OneHot")
def one_hot(indices: Value, depth: Value, on: Value, off: Value, *, result_types: list[Type], axis: int = -1) -> Value:
    require(depth.type.size == 1, "its depth must be one number")
    axis = axis_in(rank_of(indices) + 1, axis)
    known = result_types[0].shape
    sizes: list[Size] = sizes_of(indices)
    sizes.insert(axis, known[axis] if known and len(known) > axis and known[axis] >= 0 else sizes_in(depth)[0])
    indices = indices if indices.type.element is I64 else convert(indices, I32)  # The depth may not fit a narrow type.
    positions = iota(sizes, axis, indices.type.element)
    chosen = broadcast(indices, sizes, [each for each in range(len(sizes)) if each != axis])
    is_hot = hlo.compare(chosen, positions, comparison_direction="EQ")
    return hlo.select(is_hot, repeated(on, sizes), repeated(off, sizes))
