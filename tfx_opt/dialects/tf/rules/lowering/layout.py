"""Ops that only move elements, as pads, reshapes, transposes, slices and concatenations."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from typing import TypeVar

from tfx_opt.analysis.constants import constant_ints
from tfx_opt.dialects.tf.ops.tf_type import TFType
from tfx_opt.dialects.tf.rules.building import splat, tf
from tfx_opt.dialects.tf.rules.lowering.steps import (
    Steps,
    Term,
    cast,
    is_number_or_bool,
    known_ints,
    lowers,
    ranked_shape,
    require,
    reshape,
    scalar,
    shape_of,
    shaped,
    size_of,
    static_shape,
    transpose,
    vector,
)
from tfx_opt.ir import DYNAMIC, I32, I64, Operation, TensorType, Value
from tfx_opt.rewrite.expressions import Sides, Variable
from tfx_opt.rewrite.patterns import pattern
from tfx_opt.rewrite.rule_set import RuleSet

LAYOUT = RuleSet()

Item = TypeVar("Item")


@pattern(LAYOUT)
def pad_with_zeros(x: Variable, paddings: Variable) -> Sides:
    return tf.Pad(x.where(is_number_or_bool), paddings), tf.PadV2(x, paddings, 0)


@lowers(LAYOUT, "tf.Pack")
def pack(op: Operation, steps: Steps) -> Term:
    require(is_number_or_bool(op.result) or op.result.type.element is TFType("string"), "it packs handles")
    axis = tf.Const(value=scalar(op.get_int("axis") or 0, I64))
    parts = [tf.ExpandDims(part, axis) for part in op.operands]
    return tf.ConcatV2(*parts, axis) if len(parts) > 1 else parts[0]


@lowers(LAYOUT, "tf.Roll")
def roll(op: Operation, steps: Steps) -> Term:
    """Along each axis, the tail goes in front of the head."""
    x, shape = op.operands[0], static_shape(op.operands[0])
    shifts, axes = known_ints(op.operands[1]), known_ints(op.operands[2])
    require(len(shifts) == len(axes) and all(-len(shape) <= axis < len(shape) for axis in axes), "an axis is wrong")
    totals = Counter[int]()
    for shift, axis in zip(shifts, axes):
        totals[axis % len(shape)] += shift
    for axis, total in sorted(totals.items()):
        size = shape[axis]
        if size and (cut := -total % size):
            x = steps(tf.ConcatV2(_part(x, axis, cut, size), _part(x, axis, 0, cut), scalar(axis, I32)))
    return x


def _part(x: Value, axis: int, start: int, stop: int) -> Term:
    sizes = list(static_shape(x))
    begin = [0] * len(sizes)
    begin[axis], sizes[axis] = start, stop - start
    return tf.Slice(x, vector(begin), vector(sizes)).typed(shaped(sizes, x))


def _interleaved(first: Sequence[Item], second: Sequence[Item]) -> list[Item]:
    return [item for pair in zip(first, second) for item in pair]


@lowers(LAYOUT, "tf.SpaceToBatchND")
def space_to_batch(op: Operation, steps: Steps) -> Term:
    """Pad, split each spatial axis into blocks, and move the position within a block in front of the batch."""
    x, block_shape, paddings = op.operands
    rank, count = len(ranked_shape(x)), math.prod(static_shape(block_shape))
    require(is_number_or_bool(x) and count < rank and ranked_shape(paddings) in [(count, 2)], "its operands do not fit")
    padded_shape, split_shape = _shapes_of_blocks(x, count, constant_ints(block_shape), constant_ints(paddings))

    axis, none = scalar(0, I64), splat(TensorType((1, 2), I64), 0)
    widths = steps(tf.ConcatV2(none, cast(paddings, I64), *[none] * (rank - count - 1), axis))
    padded = tf.PadV2(x, widths, 0).typed(shaped(padded_shape, x))
    before, after = steps.results(tf.Unpack(widths, axis=1).typed(*[TensorType((rank,), I64)] * 2))
    batch, *sizes = _elements(steps, tf.AddV2(tf.AddV2(before, after), shape_of(x, I64)), rank)
    blocks = _elements(steps, cast(block_shape, I64), count)
    outer, rest = [tf.Div(size, block) for size, block in zip(sizes, blocks)], sizes[count:]

    split = tf.Reshape(padded, tf.ConcatV2(batch, *_interleaved(outer, blocks), *rest, axis))
    end = 2 * count + 1
    order = [*range(2, end, 2), 0, *range(1, end, 2), *range(end, rank + count)]
    moved = transpose(steps(split.typed(shaped(split_shape, x))), order)
    for block in blocks:
        batch = steps(tf.Mul(batch, block))
    return tf.Reshape(moved, tf.ConcatV2(batch, *outer, *rest, axis))


def _elements(steps: Steps, numbers: Term, count: int) -> Sequence[Value]:
    return steps.results(tf.Split(scalar(0, I32), numbers).typed(*[TensorType((1,), I64)] * count))


def _shapes_of_blocks(
    x: Value, count: int, blocks: list[int] | None, paddings: list[int] | None
) -> tuple[list[int], list[int]]:
    """What is known of the padded tensor's shape, before and after its spatial axes are split."""
    require(count and all(block > 0 for block in blocks or ()), "a block is empty")
    batch, *sizes = ranked_shape(x)
    padded = [
        DYNAMIC if paddings is None or size == DYNAMIC else size + paddings[2 * axis] + paddings[2 * axis + 1]
        for axis, size in enumerate(sizes[:count])
    ]
    require(all(width >= 0 for width in paddings or ()), "a padding is negative")
    blocks = blocks or [DYNAMIC] * count
    outer = [DYNAMIC if DYNAMIC in (size, block) else size // block for size, block in zip(padded, blocks)]
    return [batch, *padded, *sizes[count:]], [batch, *_interleaved(outer, blocks), *sizes[count:]]


@lowers(LAYOUT, "tf.BatchToSpaceND")
def batch_to_space(op: Operation, steps: Steps) -> Term:
    """The reverse of `space_to_batch`. Only the batch may be of unknown size."""
    x, blocks, crops = op.operands[0], known_ints(op.operands[1]), known_ints(op.operands[2])
    shape, count = ranked_shape(x), len(blocks)
    require(count < len(shape) and len(crops) == 2 * count, "its operands do not fit")
    require(all(size > 0 for size in [*blocks, *shape[1:]]), "a size is unknown, or 0")
    batch = DYNAMIC if shape[0] == DYNAMIC else shape[0] // math.prod(blocks)
    outer, rest = shape[1 : count + 1], shape[count + 1 :]
    whole = [size_of(pair) for pair in zip(outer, blocks)]
    cropped = [size - before - after for size, before, after in zip(whole, crops[::2], crops[1::2])]
    require(all(size >= 0 for size in crops + cropped), "it crops too much")

    split = steps(reshape(x, [*blocks, batch, *outer, *rest]))
    end = 2 * count + 1
    order = [count, *_interleaved(range(count + 1, end), range(count)), *range(end, len(shape) + count)]
    joined = reshape(steps(transpose(split, order)), [batch, *whole, *rest])
    return tf.Slice(joined, vector([0, *crops[::2], *[0] * len(rest)]), vector([batch, *cropped, *rest]))
