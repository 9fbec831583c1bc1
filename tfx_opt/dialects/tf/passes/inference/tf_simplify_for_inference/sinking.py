"""Moves reshapes and transposes down, past elementwise ops."""

from __future__ import annotations

from tfx_opt.analysis.constants import constant_of
from tfx_opt.analysis.effects import is_effect_free
from tfx_opt.dialects.tf.rules.building import cannot_widen
from tfx_opt.dialects.tf.transforms.reshaping import (
    RESHAPES,
    build_shape,
    only_user,
    permutation_of,
    without_ones,
)
from tfx_opt.ir import Operation, TensorType, Value
from tfx_opt.kernels import has_kernel
from tfx_opt.rewrite.rule_set import RuleSet
from tfx_opt.rewrite.worklist import Rewriter

rule = RuleSet()

_TRANSPOSE = "tf.Transpose"


@rule(*RESHAPES, _TRANSPOSE)
def sink_below_elementwise(op: Operation, build: Rewriter) -> bool:
    """Further down it may meet its inverse, and an activation comes to stand next to its convolution."""
    user, source = only_user(op.result), op.operands[0]
    if user is None or source.type.shape is None or constant_of(source) or not _is_elementwise(user):
        return False
    if not is_effect_free(op) or not all(_can_bypass(operand, op) for operand in user.operands):
        return False
    build.move_to(user)
    operands = [_bypassed(build, operand, op) for operand in user.operands]
    type = TensorType(source.type.shape, user.result.type.element)
    early = build.op(user.name, operands, [type], user.attributes, location=op.location).result
    build.replace(user, build.op(op.name, [early, *op.operands[1:]], user.result_types, op.attributes).results)
    return True


def _is_elementwise(op: Operation) -> bool:
    from tfx_opt.kernels.registry import kernel_for  # It loads numpy.

    return len(op.results) == 1 and is_effect_free(op) and has_kernel(op.name) and kernel_for(op.name).is_elementwise


def _can_bypass(operand: Value, like: Operation) -> bool:
    """Whether an operand of the user of `like` can be had in the layout that `like` starts from, at no cost."""
    other = operand.op
    if other is like or operand.type.shape == ():
        return True
    if like.name == _TRANSPOSE and (order := permutation_of(like)) is not None:
        if constant_of(operand):
            is_vector = operand.type.has_static_shape and len(without_ones(operand.type.shape or ())) <= 1
            return is_vector and cannot_widen(operand.type, like.result.type)
        if other is None or other.name != _TRANSPOSE or not is_effect_free(other):
            return False
        return permutation_of(other) == order and other.operands[0].type is like.operands[0].type
    if other is None or like.name not in RESHAPES or other.name not in RESHAPES or not is_effect_free(other):
        return False
    # Equal types do not make equal shapes: a size that is unknown may be 1 in one, and broadcast.
    is_static = operand.type.has_static_shape and other.operands[0].type.has_static_shape
    return is_static and (operand.type, other.operands[0].type) == (like.result.type, like.operands[0].type)


def _bypassed(build: Rewriter, operand: Value, like: Operation) -> Value:
    if operand.type.shape == () and operand.op is not like:
        return operand
    if not constant_of(operand):
        assert operand.op is not None
        return operand.op.operands[0]
    order, own = permutation_of(like) or [], operand.type.shape or ()
    padded = (1,) * (len(order) - len(own)) + own
    shape = tuple([padded[order.index(axis)] for axis in range(len(order))])
    return build("tf.Reshape", operand, build_shape(build, shape), type=TensorType(shape, operand.type.element))
