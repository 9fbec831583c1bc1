from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

from tfx_opt.analysis.constants import constant_of
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tfl.rules.broadcasting import BINARY_OPS, WIDEST_BROADCAST
from tfx_opt.dialects.tfl.rules.transposes import index_vector
from tfx_opt.ir import DYNAMIC, F32, I1, I32, I64, Builder, DenseElementsAttr, Operation, Shape, TensorType, Value
from tfx_opt.ir.hazards import take_hazard
from tfx_opt.ir.storage import quantization_of
from tfx_opt.pipeline import function_pass
from tfx_opt.rewrite.greedy import apply_rules
from tfx_opt.rewrite.rule_set import RuleSet
from tfx_opt.shapes.dims import SCALAR, broadcast

_PRODUCT = "tfl.batch_matmul"
_WIDEST = WIDEST_BROADCAST | {"tfl.select": WIDEST_BROADCAST["tfl.select_v2"], _PRODUCT: 5}


@function_pass("tfl-optimize-broadcast-like")
def optimize_broadcast_like(function: Func, *, unsafe_fuse_dynamic_shaped_broadcast: bool = False) -> None:
    """Leave broadcasting to the ops that do it by themselves, at the ranks at which TFLite's kernels can.

    Where its other operands give an op its shape, it takes the operand of a `tfl.broadcast_to`, the value of a
    `tfl.fill`, or one element of a splat. Where they do not, a `tfl.broadcast_to` moves behind the op, which then has
    less to compute. With `unsafe-fuse-dynamic-shaped-broadcast`, sizes that are not known are taken to be equal.
    """
    rules = RuleSet()

    @rules(*_WIDEST)
    def broadcast_implicitly(op: Operation, build: Builder) -> Value | None:
        return _with_smaller_operand(op, build, unsafe_fuse_dynamic_shaped_broadcast)

    rules(*BINARY_OPS, "tfl.cast")(_broadcast_afterwards)
    apply_rules(function, rules)


class _Spread(NamedTuple):
    """An operand that repeats `source` to the shape `sizes`."""

    source: Value
    sizes: Value


def _spread_of(value: Value) -> _Spread | None:
    if op := value.defined_by("tfl.broadcast_to"):
        return _Spread(*op.operands)
    op = value.defined_by("tfl.fill")
    return _Spread(op.operands[1], op.operands[0]) if op else None


def _can_broadcast(op: Operation) -> bool:
    types = [*op.operand_types, op.result.type]
    if any(type.rank is None or type.rank > _WIDEST[op.name] or quantization_of(type) for type in types):
        return False
    # A `tfl.select` matches a shorter condition with the first axis, and not with the last.
    return op.name != "tfl.select" or op.operands[0].type.rank in (0, op.result.type.rank)


def _with_smaller_operand(op: Operation, build: Builder, trusts_unknown: bool) -> Value | None:
    if not _can_broadcast(op):
        return None
    for position, operand in enumerate(op.operands):
        others = [*op.operands[:position], *op.operands[position + 1 :]]
        spread, constant = _spread_of(operand), constant_of(operand)
        if spread and _is_needless(op, operand, spread, others, trusts_unknown):
            smaller = spread.source
        elif isinstance(constant, DenseElementsAttr) and _is_needless_splat(op, constant, others):
            scalar = DenseElementsAttr(TensorType(SCALAR, constant.type.element), constant.data)
            smaller = build("arith.constant", type=scalar.type, value=scalar)
        else:
            continue
        operands = [*others[:position], smaller, *others[position:]]
        name = "tfl.select_v2" if op.name == "tfl.select" else op.name
        return build.op(name, operands, op.result_types, op.attributes).result
    return None


def _is_needless(op: Operation, operand: Value, spread: _Spread, others: list[Value], trusts_unknown: bool) -> bool:
    whole, source = operand.type.shape or (), spread.source.type.shape
    if source is None:
        return False
    shapes = [source, *[other.type.shape or () for other in others]]
    if op.name == _PRODUCT:
        if len(source) < 2 or source[-2:] != whole[-2:] or DYNAMIC in source[-2:]:
            return False
        whole, shapes = whole[:-2], [shape[:-2] for shape in shapes]
    elif (measured := spread.sizes.defined_by("tfl.shape")) and measured.operands[0] in others:
        return True
    if _is_given_by(whole, shapes):
        return True
    if not trusts_unknown or not _is_given_by(whole, shapes, trusts_unknown=True):
        return False
    return take_hazard(op, "a broadcast is dropped, which is wrong if a size that is not known turns out to be 1")


def _is_needless_splat(op: Operation, constant: DenseElementsAttr, others: list[Value]) -> bool:
    """A file stores a splat in full. One row stays, since that is the form in which a bias fuses."""
    shape = constant.type.shape
    if op.name == _PRODUCT or not constant.is_splat or not shape or constant.size == shape[-1]:
        return False
    return _is_given_by(shape, [other.type.shape or () for other in others])


def _is_given_by(whole: Shape, shapes: Sequence[Shape], *, trusts_unknown: bool = False) -> bool:
    """Whether `shapes` broadcast to a shape that `whole` cannot widen."""
    if max(map(len, shapes)) < len(whole):
        return False
    for axis in range(-len(whole), 0):
        sizes = {shape[axis] for shape in shapes if len(shape) >= -axis} - {1}
        if whole[axis] != 1 and not (sizes if trusts_unknown else sizes - {DYNAMIC}):
            return False
    return True


def _broadcast_afterwards(op: Operation, build: Builder) -> Value | None:
    type = op.result.type
    if type.size is None or type.element not in (F32, I32, I64, I1) or (op.name in _WIDEST and not _can_broadcast(op)):
        return None
    spreads = [_spread_of(operand) if operand.use_count == 1 else None for operand in op.operands]
    operands = [spread.source if spread else operand for spread, operand in zip(spreads, op.operands)]
    if not any(spreads) or not all(operand.type.has_static_shape for operand in operands):
        return None
    smaller = TensorType(reduce(broadcast, [operand.type.shape for operand in operands]), type.element)
    if smaller.size is None or smaller.size >= type.size:
        return None
    result = build.op(op.name, operands, [smaller], op.attributes).result
    return build("tfl.broadcast_to", result, index_vector(build, type.shape or ()), like=op)
