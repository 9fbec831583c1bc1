"""Finding and building transposes and reshapes whose operands are constants."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from tfx_opt.analysis.constants import constant_ints
from tfx_opt.dialects.quant.types import UniformType
from tfx_opt.ir import I32, Builder, DenseElementsAttr, Shape, TensorType, Type, Value


class Transpose(NamedTuple):
    source: Value
    order: list[int]
    order_value: Value


def transpose_of(value: Value) -> Transpose | None:
    """The transpose that gives `value`, if its order is known and its operand is ranked."""
    op = value.defined_by("tfl.transpose")
    order = constant_ints(op.operands[1]) if op else None
    if op is None or not order or op.operands[0].type.rank != len(order):
        return None
    return Transpose(op.operands[0], [axis % len(order) for axis in order], op.operands[1])


def last_two_swapped(rank: int) -> list[int]:
    return [*range(rank - 2), rank - 1, rank - 2]


def has_scale_per_axis(type: Type) -> bool:
    return isinstance(type.element, UniformType) and type.element.axis is not None


def transposed_type(type: Type, order: Sequence[int]) -> TensorType:
    """The axis that has a scale for each index moves with the others."""
    element = type.element
    if isinstance(element, UniformType) and element.axis is not None:
        axis = order.index(element.axis)
        element = UniformType(
            element.storage, element.expressed, element.scales, element.zero_points, axis, element.limits
        )
    return TensorType(None if type.shape is None else tuple([type.shape[axis] for axis in order]), element)


def index_vector(build: Builder, values: Sequence[int], name: str = "arith.constant") -> Value:
    type = TensorType((len(values),), I32)
    return build(name, type=type, value=DenseElementsAttr.of(type, values))


def transposed(build: Builder, x: Value, order: Sequence[int]) -> Value:
    return build("tfl.transpose", x, index_vector(build, order), type=transposed_type(x.type, order))


def reshaped(build: Builder, x: Value, shape: Shape) -> Value:
    return build("tfl.reshape", x, index_vector(build, shape), type=TensorType(shape, x.type.element))
