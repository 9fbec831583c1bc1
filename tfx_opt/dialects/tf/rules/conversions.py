"""Casts, and conversions to booleans."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.dialects.tf.ops.constants import build_constant
from tfx_opt.dialects.tf.ops.tf_type import STRING, is_resource
from tfx_opt.dialects.tf.rules.building import absorb, broadcast_type, splat, successor
from tfx_opt.ir import DYNAMIC, I1, Builder, DenseStringsAttr, Operation, TensorType, Value
from tfx_opt.ir.elements import element_bytes, is_numeric
from tfx_opt.rewrite.registry import canonical, fold
from tfx_opt.rewrite.rule_set import Constants
from tfx_opt.rewrite.worklist import Rewriter, can_replace


@fold("tf.Cast")
def cast_to_same_type(op: Operation, constants: Constants) -> Value | None:
    return op.operands[0] if op.operands[0].type is op.result.type else None


@canonical("tf.Bitcast")
def bitcast_twice(op: Operation, build: Builder) -> Sequence[Value] | None:
    """A bitcast between widths adds or removes an axis, so three different widths cannot be merged."""
    inner = op.operands[0].defined_by("tf.Bitcast")
    if inner is None:
        return None
    elements = [value.type.element for value in (inner.operands[0], inner.result, op.result)]
    if not all(map(is_numeric, elements)) or len(set(map(element_bytes, elements))) == 3:
        return None
    absorb(build, inner)
    return successor(build, op, "tf.Bitcast", inner.operands)


@canonical("tf.Bitcast")
def bitcast_to_same_type(op: Operation, build: Builder) -> Value | None:
    x = op.operands[0]
    return x if x.type.element is op.result.type.element and can_replace(op.result, x.type) else None


@canonical("tf.ToBool")
def spell_out_truth(op: Operation, build: Builder) -> Value | Sequence[Value] | None:
    """A scalar is true unless it is zero or the empty string. Any other tensor is true unless it is empty."""
    x = op.operands[0]
    shape, scalar = x.type.shape, TensorType((), x.type.element)
    if shape is None or (DYNAMIC in shape and 0 not in shape):
        return None
    if shape:
        return build("tf.Const", like=op, value=splat(TensorType((), I1), 0 not in shape))
    if x.type is op.result.type:
        return x
    if scalar.element is not STRING and not is_numeric(scalar.element):
        return None
    zero = build_constant(build, DenseStringsAttr(scalar, (b"",)) if scalar.element is STRING else splat(scalar, 0))
    return successor(build, op, "tf.NotEqual", [x, zero], incompatible_shape_error=False)


@canonical("tf.Equal", "tf.NotEqual")
def require_compatible_shapes(op: Operation, build: Builder) -> Sequence[Value] | None:
    """Operands that do not broadcast would give a scalar, so a result of any other rank shows that they do."""
    rank = op.result.type.rank
    if op.get_flag("incompatible_shape_error") or rank is None:
        return None
    if rank == 0 and any(operand.type.rank != 0 for operand in op.operands):
        return None
    type = broadcast_type(op.operands[0], op.operands[1], I1)
    types = [type] if can_replace(op.result, type) else None
    return successor(build, op, op.name, op.operands, types, incompatible_shape_error=True)


@canonical("tf.Cast")
def read_through_cast(op: Operation, build: Rewriter) -> bool:
    """A cast of a handle that is only read from can go."""
    if not is_resource(op.operands[0].type) or any(user.name != "tf.ReadVariableOp" for user in op.users):
        return False
    for read in op.users:
        build.move_to(read)
        absorb(build, op)
        build.replace(read, successor(build, read, read.name, op.operands))
    return True
