"""Strided slices get one entry for each axis of their operand, with no ellipsis and no new axes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from tfx_opt.dialects.tf.rules.building import tf
from tfx_opt.dialects.tf.rules.lowering.steps import (
    Steps,
    Term,
    known_ints,
    lowers,
    ranked_shape,
    require,
    shaped,
    static_shape,
    vector,
)
from tfx_opt.dialects.tf.transforms.reshaping import is_decided_by_size
from tfx_opt.ir import I32, Operation
from tfx_opt.rewrite.rule_set import RuleSet

SLICES = RuleSet()


class _Entry(NamedTuple):
    """What the masks say of one item of a subscript. The fields are named as the masks are."""

    begin: bool = False
    end: bool = False
    ellipsis: bool = False
    new_axis: bool = False
    shrink_axis: bool = False


_WHOLE = _Entry(begin=True, end=True)


def _entries(op: Operation) -> list[_Entry]:
    require(len(static_shape(op.operands[1])) == 1, "its bounds are no vectors")
    masks = [op.get_int(f"{name}_mask") or 0 for name in _Entry._fields]
    count = static_shape(op.operands[1])[0]
    require(count < 32, "it has more entries than a mask has bits")
    return [_Entry(*[bool(mask >> index & 1) for mask in masks]) for index in range(count)]


def _masks(entries: Sequence[_Entry]) -> dict[str, int]:
    require(len(entries) < 32, "it would have more entries than a mask has bits")
    return {
        f"{name}_mask": sum(1 << index for index, entry in enumerate(entries) if getattr(entry, name))
        for name in _Entry._fields
    }


def _with_whole_axes(op: Operation, entries: list[_Entry], at: slice, ends: Sequence[int]) -> Term:
    """Put entries that take a whole axis in the place of those `at`. Their masks hide their `ends`."""
    x, *bounds = op.operands
    numbers = [known_ints(bound) for bound in bounds]
    require(all(len(each) == len(entries) for each in numbers), "its bounds differ in length")
    entries[at] = [_WHOLE] * len(ends)
    for each, filling in zip(numbers, ([0] * len(ends), ends, [1] * len(ends))):
        each[at] = filling
    return tf.StridedSlice(x, *[vector(each, bounds[0].type.element) for each in numbers], **_masks(entries))


@lowers(SLICES, "tf.StridedSlice")
def expand_ellipsis(op: Operation, steps: Steps) -> Term:
    require(op.get_int("ellipsis_mask"), "it has no ellipsis")
    entries = _entries(op)
    places = [index for index, entry in enumerate(entries) if entry.ellipsis]
    count = len(ranked_shape(op.operands[0])) - sum(not entry.ellipsis and not entry.new_axis for entry in entries)
    require(len(places) == 1 and count >= 0, "its subscript does not fit")
    return _with_whole_axes(op, entries, slice(places[0], places[0] + 1), [0] * count)


@lowers(SLICES, "tf.StridedSlice")
def add_axes_first(op: Operation, steps: Steps) -> Term:
    require(op.get_int("new_axis_mask") and not op.get_int("ellipsis_mask"), "it has no new axis, or an ellipsis")
    x, *bounds = op.operands
    entries, shape = _entries(op), list(ranked_shape(x))
    for index, entry in enumerate(entries):
        if entry.new_axis:
            shape.insert(index, 1)
            entries[index] = _WHOLE
    require(len(entries) <= len(shape) and is_decided_by_size(tuple(shape)), "no constant shape would do")
    expanded = tf.Reshape(x, vector(shape, I32)).typed(shaped(shape, x))
    return tf.StridedSlice(expanded, *bounds, **_masks(entries))


@lowers(SLICES, "tf.StridedSlice")
def name_every_axis(op: Operation, steps: Steps) -> Term:
    require(not op.get_int("new_axis_mask") and not op.get_int("ellipsis_mask"), "its entries are not its axes")
    entries = _entries(op)
    unnamed = ranked_shape(op.operands[0])[len(entries) :]
    require(unnamed, "it names every axis")
    return _with_whole_axes(op, entries, slice(len(entries), None), unnamed)
