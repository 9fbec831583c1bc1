"""Ops that only rearrange elements become reshapes where they can, and chains of them get shorter."""

from __future__ import annotations

import math
from collections.abc import Sequence

from tfx_opt.dialects.tfl.rules.optimize.operands import (
    activation_of,
    is_plain,
    permutation_of,
    sole_producer,
    static_shape,
)
from tfx_opt.dialects.tfl.rules.optimize.replacements import (
    PSEUDO_CONSTANT,
    can_reshape_to,
    ints,
    rebuild,
    reshape,
    shaped,
)
from tfx_opt.dialects.tfl.rules.transposes import index_vector, transposed
from tfx_opt.ir import I64, Builder, Operation, Value
from tfx_opt.ir.types import Shape
from tfx_opt.rewrite.rule_set import RuleSet

early = RuleSet()
rules = RuleSet()
late = RuleSet()

_MOST_TRANSPOSED_RANK = 5


def _as_reshape(op: Operation, x: Value, build: Builder) -> Value | None:
    shape = op.result.type.shape
    if shape is None or not can_reshape_to(shape) or x.type.element is not op.result.type.element:
        return None
    return reshape(build, x, shape)


@rules("tfl.squeeze")
def squeeze_as_reshape(op: Operation, build: Builder) -> Value | None:
    return _as_reshape(op, op.operands[0], build)


@rules("tfl.expand_dims")
def expand_dims_as_reshape(op: Operation, build: Builder) -> Value | None:
    return _as_reshape(op, op.operands[0], build) if op.result.type.has_static_shape else None


@late("tfl.transpose")
def transpose_as_reshape(op: Operation, build: Builder) -> Value | None:
    """One that moves only axes of size 1."""
    order, shape = permutation_of(op), op.operands[0].type.shape
    if not order or not shape or len(order) != len(shape):
        return None
    long_axes = [axis for axis in order if shape[axis] != 1]
    return _as_reshape(op, op.operands[0], build) if long_axes == sorted(long_axes) else None


@late("tfl.concatenation")
def concatenation_of_unpacked(op: Operation, build: Builder) -> Value | None:
    """Joining the slices along the axis that took the place of theirs merges the two axes."""
    unpack = op.operands[0].defined_by("tfl.unpack")
    shape = op.result.type.shape
    if not unpack or op.operands != list(unpack.results) or not shape or not can_reshape_to(shape):
        return None
    is_same_axis = (unpack.get_int("axis") or 0) % (len(shape) + 1) == (op.get_int("axis") or 0) % len(shape)
    if not is_same_axis or activation_of(op) != "NONE" or unpack.operands[0].type.element is not op.result.type.element:
        return None
    return reshape(build, unpack.operands[0], shape, PSEUDO_CONSTANT)


@rules("tfl.transpose")
def transpose_of_transpose(op: Operation, build: Builder) -> Value | None:
    inner = op.operands[0].defined_by("tfl.transpose")
    first, second = permutation_of(inner), permutation_of(op)
    if not inner or not first or not second or len(first) != len(second):
        return None
    x, order = inner.operands[0], [first[axis] for axis in second]
    if order == sorted(order) and x.type is op.result.type:
        return x
    return rebuild(build, op, [x, index_vector(build, order)], op.result.type)


def _split_axes(shape: Shape, finer: Shape) -> list[list[int]] | None:
    """For each axis of `shape`, those of `finer` that it is split into. None if the reshape merges axes."""
    groups: list[list[int]] = []
    axis = 0
    for size in shape:
        groups.append([])
        covered = 1
        while size > 1 and axis < len(finer) and (covered < size or finer[axis] == 1):
            groups[-1].append(axis)
            covered *= finer[axis]
            axis += 1
        if covered != size:
            return None
    return groups if axis == len(finer) else None


def _reshape_first(inner: Operation | None, finer: Shape | None) -> tuple[Value, list[int], list[int]] | None:
    """To reshape before a transpose and not after it: its operand, the shape for that, and the new order."""
    order = permutation_of(inner)
    if not inner or not order or not finer or len(finer) > _MOST_TRANSPOSED_RANK or not is_plain(inner.result):
        return None
    shape = static_shape(inner.result)
    if not shape or len(shape) != len(order) or not (groups := _split_axes(shape, finer)):
        return None
    sources = [axis for origin in range(len(order)) for axis in groups[order.index(origin)]]
    return inner.operands[0], [finer[axis] for axis in sources], [sources.index(axis) for axis in range(len(finer))]


@early("tfl.squeeze")
def squeeze_before_transpose(op: Operation, build: Builder) -> Value | None:
    """A transpose of fewer axes is faster, and may be none at all."""
    found = _reshape_first(sole_producer(op.operands[0], "tfl.transpose"), static_shape(op.result))
    return found and _reshape_and_transpose(build, *found)


@late("tfl.transpose")
def transposes_around_reshape(op: Operation, build: Builder) -> Value | None:
    middle, second = sole_producer(op.operands[0], "tfl.reshape"), permutation_of(op)
    found = middle and _reshape_first(middle.operands[0].defined_by("tfl.transpose"), static_shape(middle.result))
    if not found or not second or len(second) != len(found[2]):
        return None
    x, shape, first = found
    return _reshape_and_transpose(build, x, shape, [first[axis] for axis in second])


def _reshape_and_transpose(build: Builder, x: Value, shape: Sequence[int], order: Sequence[int]) -> Value:
    x = reshape(build, x, shape)
    return x if list(order) == sorted(order) else transposed(build, x, order)


@early("tfl.reshape")
def broadcast_fewer_axes(op: Operation, build: Builder) -> Value | None:
    """Between two reshapes, a broadcast needs none of the axes that stay at size 1."""
    broadcast = sole_producer(op.operands[0], "tfl.broadcast_to")
    inner = broadcast and sole_producer(broadcast.operands[0], "tfl.reshape")
    if not broadcast or not inner:
        return None
    before, after = static_shape(inner.result), static_shape(broadcast.result)
    if not before or not after or len(before) != len(after) or 1 not in after or math.prod(after) == 1:
        return None
    small, large = zip(*[sizes for sizes in zip(before, after) if sizes[1] != 1])
    x = reshape(build, inner.operands[0], small)
    wide = rebuild(build, broadcast, [x, ints(build, large, I64)], shaped(x, large))
    return rebuild(build, op, [wide, op.operands[1]], op.result.type)
