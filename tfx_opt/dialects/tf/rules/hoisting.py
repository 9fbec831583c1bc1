"""One elementwise op on a whole tensor, in place of one on each of its parts."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.analysis.constants import constant_ints
from tfx_opt.dialects.tf.ops.constants import build_constant
from tfx_opt.dialects.tf.rules.building import successor
from tfx_opt.ir import Builder, FloatType, Operation, TensorType, Value
from tfx_opt.rewrite.registry import canonical
from tfx_opt.rewrite.worklist import Rewriter, can_replace

_RIGHT_IDENTITIES = {"tf.Sub": 0, "tf.Mul": 1, "tf.RealDiv": 1}


@canonical("tf.ConcatV2")
def hoist_binary_out_of_concat(op: Operation, build: Builder) -> Sequence[Value] | None:
    """concat(x * a, y * b) is concat(x, y) * [a, b], for scalars a and b and columns x and y.

    A minority of plain parts joins in, as z * 1.
    """
    *parts, axis_value = op.operands
    first = parts[0].op
    if first is None or "CwiseBinary" not in first.spec.traits or op.result.type.shape is None:
        return None
    axes = constant_ints(axis_value)
    if axes is None or len(axes) != 1 or axes[0] < 0:
        return None
    (axis,), element = axes, op.result.type.element
    producers = [part.defined_by(first.name) for part in parts]
    if 2 * producers.count(None) >= len(parts):
        return None
    for scalar_side in (1, 0):
        columns = [inner.operands[1 - scalar_side] if inner else part for inner, part in zip(producers, parts)]
        scalars = [inner.operands[scalar_side] if inner else None for inner in producers]
        if all(_is_column(column, axis) for column in columns) and all(x.type.shape == () for x in scalars if x):
            break
    else:
        return None
    identity = None
    if None in producers:
        has_identity = first.name in _RIGHT_IDENTITIES and (scalar_side == 1 or first.name == "tf.Mul")
        if not has_identity or not isinstance(element, FloatType):
            return None
        identity = build_constant(build, _RIGHT_IDENTITIES[first.name], element)
    operands: list[Value] = []
    for side in (0, 1):
        if side == scalar_side:
            packed = [value for scalar in scalars if (value := scalar or identity)]
            operands += successor(build, op, "tf.Pack", packed, [TensorType((len(parts),), element)], axis=0)
        else:
            operands += successor(build, op, op.name, [*columns, build_constant(build, axis, axis_value.type.element)])
    return successor(build, op, first.name, operands)


def _is_column(value: Value, axis: int) -> bool:
    """Whether `axis` is the last, and has size 1."""
    shape = value.type.shape
    return shape is not None and shape[axis:] == (1,)


@canonical("tf.ConcatV2")
def hoist_unary_out_of_concat(op: Operation, build: Builder) -> Sequence[Value] | None:
    """concat(-x, -y) is -concat(x, y)."""
    *parts, axis = op.operands
    first = parts[0].op
    if first is None or "CwiseUnary" not in first.spec.traits:
        return None
    inputs = [inner.operands[0] for part in parts if (inner := part.defined_by(first.name))]
    if len(inputs) != len(parts):
        return None
    return successor(build, op, first.name, successor(build, op, op.name, [*inputs, axis]))


@canonical("tf.Unpack")
def hoist_unary_out_of_unpack(op: Operation, build: Rewriter) -> bool:
    """If each part that is used is only negated, negate the whole and unpack that."""
    users = op.users
    if not users or "CwiseUnary" not in users[0].spec.traits:
        return False
    if not all(user.name == users[0].name and can_replace(user.result, user.operands[0].type) for user in users):
        return False
    whole = successor(build, op, users[0].name, op.operands, op.operand_types)
    parts = successor(build, op, op.name, whole, axis=op.get_int("axis") or 0)
    for user in users:
        build.replace(user, [parts[user.operands[0].index]])
    build.erase(op)
    return True
