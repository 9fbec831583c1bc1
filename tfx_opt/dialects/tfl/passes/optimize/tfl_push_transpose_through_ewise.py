from __future__ import annotations

from tfx_opt.analysis.constants import constant_of
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.tf.transforms.data_formats import inverse
from tfx_opt.dialects.tf.transforms.weights import SMALL_BYTES, stored_bytes
from tfx_opt.dialects.tfl.ops.constraints import type_constraint
from tfx_opt.dialects.tfl.ops.table import facts_of
from tfx_opt.dialects.tfl.rules.broadcasting import BINARY_OPS
from tfx_opt.dialects.tfl.rules.transposes import (
    Transpose,
    has_scale_per_axis,
    transpose_of,
    transposed,
    transposed_type,
)
from tfx_opt.ir import Builder, DenseElementsAttr, Operation, Value
from tfx_opt.pipeline import module_pass
from tfx_opt.rewrite.greedy import apply_rules
from tfx_opt.rewrite.rule_set import RuleSet

_pushes = RuleSet()


@module_pass("tfl-push-transpose-through-ewise")
def push_transpose_through_ewise(module: Module) -> None:
    """Move transposes behind the binary element-wise ops that use them, where they may meet and cancel others.

    The other operand must be transposed alike, or be a constant that does not widen the result. A transpose moves
    only if that leaves no more of them than there were.
    """
    apply_rules(module, _pushes)


@_pushes(*BINARY_OPS)
def merge_transposes(op: Operation, build: Builder) -> Value | None:
    left, right = map(transpose_of, op.operands)
    if left is None or right is None or left.order != right.order or not _can_transpose_result(op, left):
        return None
    if not any(operand.users == [op] for operand in op.operands):
        return None
    return _transpose_after(op, build, [left.source, right.source], left)


@_pushes(*BINARY_OPS)
def transpose_constant_instead(op: Operation, build: Builder) -> Value | None:
    for x, other in (op.operands, op.operands[::-1]):
        transpose = transpose_of(x)
        if transpose is None or x.users != [op] or x.type.shape != op.result.type.shape:
            continue
        if other.type.rank not in (0, x.type.rank) or not _is_free_to_transpose(other):
            continue
        if _can_transpose_result(op, transpose):
            if other.type.rank:
                other = transposed(build, other, inverse(transpose.order))
            operands = [transpose.source if operand is x else other for operand in op.operands]
            return _transpose_after(op, build, operands, transpose)
    return None


def _is_free_to_transpose(value: Value) -> bool:
    """A large constant that is shared would be in the file twice."""
    constant = constant_of(value)
    return isinstance(constant, DenseElementsAttr) and (value.use_count == 1 or stored_bytes(constant) <= SMALL_BYTES)


def _can_transpose_result(op: Operation, transpose: Transpose) -> bool:
    if op.result.type.rank != len(transpose.order) or any(map(has_scale_per_axis, [*op.operand_types, op.result.type])):
        return False
    return type_constraint(facts_of("tfl.transpose")["runtime_in"][0]).accepts(op.result.type)


def _transpose_after(op: Operation, build: Builder, operands: list[Value], transpose: Transpose) -> Value:
    type = transposed_type(op.result.type, inverse(transpose.order))
    result = build.op(op.name, operands, [type], op.attributes).result
    return build("tfl.transpose", result, transpose.order_value, like=op)
