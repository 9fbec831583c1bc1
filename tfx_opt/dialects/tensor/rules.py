"""Casts between tensor types, and elements of constants."""

from __future__ import annotations

from tfx_opt.ir import (
    Attribute,
    Builder,
    DenseElementsAttr,
    FloatAttr,
    FloatType,
    IntegerAttr,
    IntegerType,
    Operation,
    Value,
)
from tfx_opt.ir.elements import element_bytes, unpack
from tfx_opt.rewrite.registry import canonical, fold
from tfx_opt.rewrite.rule_set import Constants
from tfx_opt.shapes.dims import ShapeError, same_shape


@fold("tensor.cast")
def cast_to_same_type(op: Operation, constants: Constants) -> Value | None:
    return op.operands[0] if op.operands[0].type is op.result.type else None


@canonical("tensor.cast")
def cast_twice(op: Operation, build: Builder) -> Value | None:
    """The cast in the middle can go, unless it checks a size that neither end does."""
    inner = op.operands[0].defined_by("tensor.cast")
    if inner is None:
        return None
    try:
        ends = same_shape(inner.operands[0].type.shape, op.result.type.shape)
        checks_more = same_shape(ends, inner.result.type.shape) != ends
    except ShapeError:
        return None
    return None if checks_more else build("tensor.cast", *inner.operands, like=op)


@fold("tensor.extract")
def element_of_constant(op: Operation, constants: Constants) -> Attribute | None:
    tensor, element = constants[0], op.result.type
    if not isinstance(tensor, DenseElementsAttr) or not isinstance(element, IntegerType | FloatType):
        return None
    position = 0
    if not tensor.is_splat:
        for index, size in zip(constants[1:], tensor.type.shape or ()):
            if not isinstance(index, IntegerAttr) or not 0 <= index.value < size:
                return None
            position = position * size + index.value
    width = element_bytes(element)
    for bits in unpack(tensor.data[position * width : (position + 1) * width], element):
        return IntegerAttr(bits, element) if isinstance(element, IntegerType) else FloatAttr(bits, element)
    return None


@canonical("tensor.extract")
def extract_through_cast(op: Operation, build: Builder) -> Value | None:
    cast = op.operands[0].defined_by("tensor.cast")
    if cast and cast.operands[0].type.rank == len(op.operands) - 1:
        return build("tensor.extract", *cast.operands, *op.operands[1:], like=op)
    return None
