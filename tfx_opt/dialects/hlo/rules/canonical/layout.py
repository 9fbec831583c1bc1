"""Ops that move no element, and two moves in a row."""

from __future__ import annotations

from tfx_opt.dialects.hlo.ops.values import value_of
from tfx_opt.dialects.hlo.rules.canonical.declaring import make, producer, simplifies
from tfx_opt.ir import DYNAMIC, Operation, Value
from tfx_opt.rewrite.worklist import Rewriter


def _if_same_static_type(op: Operation) -> Value | None:
    x = op.operands[0]
    return x if x.type is op.result.type and x.type.has_static_shape else None


def _is_in_order(axes: tuple[int, ...]) -> bool:
    return list(axes) == sorted(axes)


@simplifies("reshape broadcast slice")
def keeps_every_element(op: Operation, build: Rewriter) -> Value | None:
    return _if_same_static_type(op)


@simplifies("reshape")
def reshape_twice(op: Operation, build: Rewriter) -> Value | None:
    inner = producer(op.operands[0], "reshape")
    return make(build, op, "reshape", *inner.operands) if inner and _keeps_element_type(inner, op) else None


def _keeps_element_type(inner: Operation, op: Operation) -> bool:
    """One that is quantized along an axis changes as the axis moves."""
    return inner.operands[0].type.element is op.result.type.element


@simplifies("transpose")
def simplify_transpose(op: Operation, build: Rewriter) -> Value | None:
    order = value_of(op, "permutation")
    if _is_in_order(order):
        return op.operands[0]
    if inner := producer(op.operands[0], "transpose"):
        first = value_of(inner, "permutation")
        return make(build, op, "transpose", *inner.operands, permutation=[first[axis] for axis in order])
    return None


@simplifies("broadcast_in_dim")
def simplify_broadcast(op: Operation, build: Rewriter) -> Value | None:
    axes = value_of(op, "broadcast_dimensions")
    if _is_in_order(axes) and (same := _if_same_static_type(op)):
        return same
    inner = producer(op.operands[0], "broadcast_in_dim")
    if inner is None or not _keeps_element_type(inner, op):
        return None
    placed = [axes[axis] for axis in value_of(inner, "broadcast_dimensions")]
    return make(build, op, "broadcast_in_dim", *inner.operands, broadcast_dimensions=placed)


@simplifies("reverse")
def reverse_nothing(op: Operation, build: Rewriter) -> Value | None:
    shape = op.operands[0].type.shape or ()
    return op.operands[0] if all(shape[axis] == 1 for axis in value_of(op, "dimensions")) else None


@simplifies("pad")
def pad_with_nothing(op: Operation, build: Rewriter) -> Value | None:
    amounts = [value_of(op, name) for name in ("edge_padding_low", "edge_padding_high", "interior_padding")]
    return None if any(map(any, amounts)) else op.operands[0]


def _lengths(concatenation: Operation) -> list[int]:
    axis = value_of(concatenation, "dimension")
    return [(part.type.shape or ())[axis] for part in concatenation.operands]


@simplifies("concatenate")
def drop_empty_parts(op: Operation, build: Rewriter) -> Value | None:
    parts = [part for part, length in zip(op.operands, _lengths(op)) if length]
    if len(parts) == 1:
        return parts[0]
    is_shorter = 0 < len(parts) < len(op.operands)
    return make(build, op, "concatenate", *parts, dimension=value_of(op, "dimension")) if is_shorter else None


@simplifies("slice")
def slice_of_one_part(op: Operation, build: Rewriter) -> Value | None:
    """This takes a size back out of a shape that was put together."""
    whole = producer(op.operands[0], "concatenate")
    if whole is None:
        return None
    axis, offset = value_of(whole, "dimension"), 0
    starts, limits = list(value_of(op, "start_indices")), list(value_of(op, "limit_indices"))
    for part, length in zip(whole.operands, _lengths(whole)):
        if length == DYNAMIC:
            return None
        if offset <= starts[axis] and limits[axis] <= offset + length:
            starts[axis] -= offset
            limits[axis] -= offset
            strides = value_of(op, "strides")
            return make(build, op, "slice", part, start_indices=starts, limit_indices=limits, strides=strides)
        offset += length
    return None


@simplifies("dynamic_update_slice")
def update_all_or_nothing(op: Operation, build: Rewriter) -> Value | None:
    x, update = op.operands[:2]
    if update.type.size == 0:
        return x
    return update if update.type is x.type and x.type.has_static_shape else None
