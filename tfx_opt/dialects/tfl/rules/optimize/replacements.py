"""What the rules build."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from tfx_opt.dialects.tfl.rules.transposes import index_vector
from tfx_opt.ir import DYNAMIC, Builder, DenseElementsAttr, Operation, TensorType, Type, Value
from tfx_opt.ir.attributes import AttributeLike
from tfx_opt.rewrite.expressions import Ops

if TYPE_CHECKING:
    from tfx_opt.numerics.arrays import Array

tfl = Ops("tfl")
add = partial(tfl.add, fused_activation_function="NONE")
sub = partial(tfl.sub, fused_activation_function="NONE")
mul = partial(tfl.mul, fused_activation_function="NONE")
div = partial(tfl.div, fused_activation_function="NONE")

CONSTANT = "arith.constant"
PSEUDO_CONSTANT = "tfl.pseudo_const"
"""It means the same. Where a rule builds this one, TensorFlow's does."""


def shaped(value: Value, shape: Sequence[int]) -> TensorType:
    return TensorType(tuple(shape), value.type.element)


def ints(build: Builder, values: Sequence[int], element: Type) -> Value:
    type = TensorType((len(values),), element)
    return build(CONSTANT, type=type, value=DenseElementsAttr.of(type, values))


def scalar(build: Builder, number: float, element: Type, name: str = CONSTANT) -> Value:
    type = TensorType((), element)
    return build(name, type=type, value=DenseElementsAttr.of(type, [number]))


def array_constant(build: Builder, array: Array, name: str = CONSTANT) -> Value:
    from tfx_opt.numerics.constants import to_constant

    constant = to_constant(array)
    return build(name, type=constant.type, value=constant)


def combine(function: Callable[[Array, Array], Array], left: Array, right: Array) -> Array:
    """Apply an operator to two constants, without expanding a splat."""
    import numpy as np

    from tfx_opt.numerics.arrays import compact

    with np.errstate(all="ignore"):
        result = function(compact(left), compact(right))
    return np.broadcast_to(result, np.broadcast_shapes(left.shape, right.shape))


def can_reshape_to(shape: Sequence[int] | None) -> bool:
    """Whether a constant can give a reshape this shape."""
    return shape is not None and list(shape).count(DYNAMIC) <= 1 and 0 not in shape and max(shape, default=0) < 1 << 31


def reshape(build: Builder, value: Value, shape: Sequence[int], name: str = CONSTANT) -> Value:
    """`value` with this shape, which it may have already."""
    if value.type.shape == tuple(shape):
        return value
    return build("tfl.reshape", value, index_vector(build, shape, name), type=shaped(value, shape))


def rebuild(build: Builder, op: Operation, operands: Sequence[Value], type: Type, **changes: AttributeLike) -> Value:
    """An op like `op`, which has one result, with other operands and with `changes` to its attributes."""
    return build.op(op.name, operands, [type], {**op.attributes, **changes}).result
