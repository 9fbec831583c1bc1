"""Ops that move no element, and shapes that the types already tell."""

from __future__ import annotations

from tfx_opt.dialects.tf.rules.building import index_constant, index_values, splat, splat_value
from tfx_opt.ir import DYNAMIC, Attribute, DenseElementsAttr, Operation, TensorType, Value
from tfx_opt.rewrite.registry import fold
from tfx_opt.rewrite.rule_set import Constants


def _operand_if_same_type(op: Operation) -> Value | None:
    x = op.operands[0]
    return x if x.type is op.result.type else None


@fold("tfl.cast", "tfl.bitcast")
def keep_type(op: Operation, constants: Constants) -> Value | None:
    return _operand_if_same_type(op)


@fold("tfl.squeeze")
def keep_rank(op: Operation, constants: Constants) -> Value | None:
    return None if op.result.type.rank is None else _operand_if_same_type(op)


@fold("tfl.reshape")
def keep_shape(op: Operation, constants: Constants) -> Value | None:
    """One size that is not known follows from the others, unless the tensor is empty anyway."""
    shape = op.result.type.shape
    if shape is None or shape.count(DYNAMIC) > (0 if 0 in shape else 1):
        return None
    return _operand_if_same_type(op)


@fold("tfl.reshape")
def reshape_constant(op: Operation, constants: Constants) -> Attribute | None:
    """The weights keep their bytes, which the kernel would copy."""
    constant, type = constants[0], op.result.type
    if isinstance(constant, DenseElementsAttr) and isinstance(type, TensorType) and type.size == constant.size:
        return DenseElementsAttr(type, constant.data) if type.element is constant.type.element else None
    return None


@fold("tfl.transpose")
def keep_order(op: Operation, constants: Constants) -> Value | None:
    order = index_values(constants[1])
    return _operand_if_same_type(op) if order is not None and order == list(range(len(order))) else None


@fold("tfl.pad", "tfl.padv2")
def pad_nothing(op: Operation, constants: Constants) -> Value | None:
    return _operand_if_same_type(op) if splat_value(constants[1]) == 0 else None


@fold("tfl.slice")
def slice_whole(op: Operation, constants: Constants) -> Value | None:
    shape, counts = op.operands[0].type.shape, index_values(constants[2])
    if shape is None or counts is None or len(counts) != len(shape) or splat_value(constants[1]) != 0:
        return None
    return _operand_if_same_type(op) if all(count in (-1, size) for count, size in zip(counts, shape)) else None


@fold("tfl.strided_slice")
def stride_over_whole(op: Operation, constants: Constants) -> Value | None:
    shape, begin, end = op.operands[0].type.shape, index_values(constants[1]), index_values(constants[2])
    if shape is None or begin is None or end is None or splat_value(constants[3]) != 1:
        return None
    if any(op.get_int(f"{name}_mask") for name in ("ellipsis", "new_axis", "shrink_axis")) or op.get_flag("offset"):
        return None
    open_starts, open_ends = op.get_int("begin_mask") or 0, op.get_int("end_mask") or 0
    for axis, (size, start, stop) in enumerate(zip(shape, begin, end)):
        is_from_first = start == 0 or open_starts >> axis & 1
        is_to_last = (size != DYNAMIC and stop >= size) or open_ends >> axis & 1
        if not (is_from_first and is_to_last):
            return None
    return _operand_if_same_type(op)


@fold("tfl.dynamic_update_slice")
def update_whole(op: Operation, constants: Constants) -> Value | None:
    """The start does not matter: a window that sticks out is moved back inside."""
    x, update, _ = op.operands
    return update if x.type.has_static_shape and x.type is update.type is op.result.type else None


@fold("tfl.shape")
def static_shape(op: Operation, constants: Constants) -> Attribute | None:
    type, result = op.operands[0].type, op.result.type
    if type.shape is None or not type.has_static_shape or result.shape not in (None, (DYNAMIC,), (type.rank,)):
        return None
    return index_constant(type.shape, result.element)


@fold("tfl.rank")
def known_rank(op: Operation, constants: Constants) -> Attribute | None:
    rank = op.operands[0].type.rank
    return splat(op.result.type, rank) if rank is not None and op.result.type.size == 1 else None
