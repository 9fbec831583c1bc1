"""Reshapes, transposes and repetitions that do nothing, or less than they seem to."""

from __future__ import annotations

from tfx_opt.analysis.constants import constant_of
from tfx_opt.dialects.tf.rules.broadcasting import BROADCASTS, broadcasts_anyway
from tfx_opt.dialects.tf.rules.building import index_values, splat_value, tf
from tfx_opt.ir import Attribute, DenseElementsAttr, IntegerType, Operation, TensorType, Value
from tfx_opt.rewrite.expressions import Sides, Variable
from tfx_opt.rewrite.patterns import pattern
from tfx_opt.rewrite.registry import canonical, fold
from tfx_opt.rewrite.rule_set import Constants
from tfx_opt.rewrite.worklist import Rewriter


@fold("tf.Reshape", "tf.BroadcastTo")
def keep_static_shape(op: Operation, constants: Constants) -> Value | None:
    x = op.operands[0]
    return x if x.type is op.result.type and x.type.has_static_shape else None


@fold("tf.BroadcastTo")
def broadcast_integer_splat(op: Operation, constants: Constants) -> Attribute | None:
    type, value = op.result.type, constants[0]
    if isinstance(value, DenseElementsAttr) and value.is_splat and isinstance(type.element, IntegerType):
        return DenseElementsAttr(type, value.data) if isinstance(type, TensorType) and type.size else None
    return None


@pattern(canonical)
def reshape_twice(x: Variable, first: Variable, shape: Variable) -> Sides:
    return tf.Reshape(tf.Reshape(x, first), shape), tf.Reshape(x, shape)


@pattern(canonical)
def reshape_to_own_shape(x: Variable) -> Sides:
    return tf.Reshape(x, tf.Shape(x)).where(lambda op: op.operands[0].type is op.result.type), x


@fold("tf.Transpose")
def transpose_nothing(op: Operation, constants: Constants) -> Value | None:
    """The identity permutation, or the inverse of the one just before it."""
    x, order = op.operands[0], index_values(constants[1])
    if order is None:
        return None
    axes = list(range(len(order)))
    if order == axes and x.type is op.result.type:
        return x
    inner = x.defined_by("tf.Transpose")
    # Transposes in different blocks may be there to move data between devices.
    first = index_values(constant_of(inner.operands[1])) if inner and inner.block is op.block else None
    if inner and first and len(first) == len(order) and sorted(order) == axes == [first[axis] for axis in order]:
        return inner.operands[0] if inner.operands[0].type is op.result.type else None
    return None


@fold("tf.Tile")
def tile_once(op: Operation, constants: Constants) -> Value | None:
    x = op.operands[0]
    return x if splat_value(constants[1]) == 1 and x.type is op.result.type else None


@canonical("tf.Tile")
def tile_by_broadcasting(op: Operation, build: Rewriter) -> bool:
    """An elementwise user repeats axes of size 1 by itself."""
    x, multiples = op.operands[0], index_values(constant_of(op.operands[1]))
    if multiples is None or not x.type.has_static_shape or len(multiples) != x.type.rank:
        return False
    if any(size != 1 and times != 1 for size, times in zip(x.type.shape or (), multiples)):
        return False
    changed = False
    for user in op.users:
        if BROADCASTS in user.spec.traits:
            for index, operand in enumerate(user.operands):
                if operand is op.result and broadcasts_anyway(user, index, x):
                    user.set_operand(index, x)
                    build.changed(user)
                    changed = True
    return changed
