"""Elementwise ops move in front of reshapes and transposes, next to the layers that can absorb them."""

from __future__ import annotations

from tfx_opt.analysis.constants import constant_ints, constant_of
from tfx_opt.dialects.tfl.rules.optimize.layers import DENSE, LAYERS
from tfx_opt.dialects.tfl.rules.optimize.operands import (
    MOST_BROADCAST_RANK,
    broadcasts_into,
    float_array,
    has_rank_at_most,
    is_plain,
    permutation_of,
    sole_producer,
    static_shape,
    without_leading_ones,
)
from tfx_opt.dialects.tfl.rules.optimize.replacements import array_constant, rebuild, shaped
from tfx_opt.ir import Builder, Operation, Value
from tfx_opt.ir.types import Shape, broadcast_shapes
from tfx_opt.rewrite.rule_set import RuleSet
from tfx_opt.rewrite.worklist import Rewriter

rules = RuleSet()
late = RuleSet()

_ARITHMETIC = ("tfl.add", "tfl.sub", "tfl.mul", "tfl.div")
_BINARY = (*_ARITHMETIC, "tfl.floor_div", "tfl.floor_mod", "tfl.maximum", "tfl.minimum")
UNARY = (
    *("tfl.relu", "tfl.relu6", "tfl.relu_n1_to_1", "tfl.tanh", "tfl.logistic"),
    *("tfl.ceil", "tfl.floor", "tfl.round", "tfl.exp", "tfl.neg", "tfl.sqrt", "tfl.square"),
)
_MOVES = ("tfl.reshape", "tfl.squeeze", "tfl.expand_dims", "tfl.transpose", "tfl.depth_to_space")


def _before(move: Operation, op: Operation, others: list[Value], build: Builder) -> Value:
    """Apply `op` to the operand of `move` and to `others`, and then move the result."""
    x, *rest = move.operands
    return rebuild(build, move, [rebuild(build, op, [x, *others], x.type), *rest], op.result.type)


@rules(*UNARY)
def unary_before_move(op: Operation, build: Builder) -> Value | None:
    move = sole_producer(op.operands[0], *_MOVES)
    if not move or move.operands[0].type.element is not op.result.type.element:
        return None
    return _before(move, op, [], build)


def _ends_with(shape: Shape | None, tail: Shape) -> bool:
    return shape is not None and shape[len(shape) - len(tail) :] == tail


@rules(*_BINARY)
def constant_before_reshape(op: Operation, build: Builder) -> Value | None:
    """The constant must span only axes that the reshape leaves alone, or else just a dense layer's channels."""
    value, constant = op.operands
    move, shape = sole_producer(value, "tfl.reshape"), static_shape(constant)
    if not move or not constant_of(constant) or shape is None or not is_plain(value):
        return None
    x, tail = move.operands[0], without_leading_ones(shape)
    if not _ends_with(value.type.shape, tail) or not broadcasts_into(shape, value.type.shape):
        return None
    if not has_rank_at_most(MOST_BROADCAST_RANK, x) or not is_plain(op.result):
        return None
    if _ends_with(x.type.shape, tail) and broadcasts_into(shape, x.type.shape):
        return _before(move, op, [constant], build)
    array = float_array(constant) if op.name in _ARITHMETIC and sole_producer(x, DENSE) else None
    if array is None or not _ends_with(x.type.shape, (array.size,)):
        return None
    return _before(move, op, [array_constant(build, array.reshape(-1))], build)


@rules(*_BINARY)
def binary_before_reshapes(op: Operation, build: Builder) -> Value | None:
    left, right = [sole_producer(operand, "tfl.reshape") for operand in op.operands]
    if not left or not right or left.result.type is not right.result.type or not is_plain(op.result):
        return None
    x, y = left.operands[0], right.operands[0]
    if x.type is not y.type or not static_shape(x) or left.result.type.shape is None:
        return None
    is_same_reshape = left.result.type.has_static_shape or left.operands[1] is right.operands[1]
    return _before(left, op, [y], build) if is_same_reshape and has_rank_at_most(MOST_BROADCAST_RANK, x) else None


@rules(*_ARITHMETIC)
def constant_before_transpose(op: Operation, build: Builder) -> Value | None:
    """A constant for each channel of a layer whose result was turned to channels first."""
    move = sole_producer(op.operands[0], "tfl.transpose")
    order = permutation_of(move)
    if not move or not order or not sole_producer(move.operands[0], *LAYERS):
        return None
    array, rank = float_array(op.operands[1]), len(order)
    if array is None or order != [0, rank - 1, *range(1, rank - 1)] or rank > MOST_BROADCAST_RANK:
        return None
    shape = (1,) * (rank - array.ndim) + array.shape
    if not broadcasts_into(shape, move.result.type.shape) or array.size != shape[1]:
        return None
    return _before(move, op, [array_constant(build, array.reshape(-1))], build)


def _is_broadcast_anyway(op: Operation, side: int, smaller: Shape) -> bool:
    """Whether the op gives the same shape if one operand is only `smaller`."""
    shape, other = static_shape(op.operands[side]), op.operands[1 - side].type.shape
    if shape is None or other is None or not has_rank_at_most(MOST_BROADCAST_RANK, *op.operands):
        return False
    return broadcast_shapes(smaller, other) == broadcast_shapes(shape, other)


@late("tfl.reshape")
def reshape_that_broadcasts(op: Operation, rewriter: Rewriter) -> bool:
    """One that only adds axes of size 1 in front, which each of its users would add itself."""
    x, shape = op.operands[0], static_shape(op.result)
    before = static_shape(x)
    if before is None or shape is None or not _ends_with(shape, before) or x.type.element is not op.result.type.element:
        return False
    for user, side in op.result.uses:
        if user.name not in _ARITHMETIC or user.operands[1 - side] is op.result:
            return False
        if not _is_broadcast_anyway(user, side, before):
            return False
    rewriter.replace(op, [x])
    return True


@rules(*_ARITHMETIC)
def tile_that_broadcasts(op: Operation, build: Builder) -> Value | None:
    for side, value in enumerate(op.operands):
        tile = value.defined_by("tfl.tile")
        before = tile and static_shape(tile.operands[0])
        if not tile or not before or not broadcasts_into(before, value.type.shape):
            continue
        if constant_ints(tile.operands[1]) and _is_broadcast_anyway(op, side, before):
            other = op.operands[1 - side]
            operands = [other, tile.operands[0]] if side else [tile.operands[0], other]
            return rebuild(build, op, operands, op.result.type)
    return None


_GATHERED_WIDTHS = {"i1": 1, "i8": 8, "ui8": 8, "i16": 16, "i32": 32, "f32": 32, "i64": 64}
"""The bits of each element type that TFLite gathers."""


@rules("tfl.gather")
def gather_before_cast(op: Operation, build: Builder) -> Value | None:
    """A table stays in its narrower type."""
    cast, shape = sole_producer(op.operands[0], "tfl.cast"), op.result.type.shape
    if not cast or shape is None:
        return None
    table = cast.operands[0]
    before, after = [_GATHERED_WIDTHS.get(str(value.type.element)) for value in (table, cast.result)]
    if not before or not after or before > after:
        return None
    rows = rebuild(build, op, [table, op.operands[1]], shaped(table, shape))
    return rebuild(build, cast, [rows], op.result.type)
