"""Between `tfr`'s values, and the tensors and attributes that they stand for."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.dialects.tf.ops.constants import build_constant
from tfx_opt.dialects.tf.ops.tf_type import STRING
from tfx_opt.dialects.tfr import BUILD_LIST, CAST
from tfx_opt.dialects.tfr.dialect import ATTR, TENSOR, is_list
from tfx_opt.ir import (
    I1,
    I64,
    ArrayAttr,
    Attribute,
    Builder,
    DenseElementsAttr,
    ElementsAttr,
    FloatAttr,
    FloatType,
    IntegerAttr,
    IntegerType,
    StringAttr,
    TensorType,
    Type,
    Value,
)
from tfx_opt.ir.elements import DenseStringsAttr
from tfx_opt.ir.types import INDEX, VectorType


def tensor_behind(value: Value) -> Value | None:
    """The tensor of which a `!tfr.tensor` is a cast."""
    cast = value.defined_by(CAST)
    return cast.operands[0] if cast and isinstance(cast.operands[0].type, TensorType) else None


def tensors_behind(value: Value) -> list[Value] | None:
    """The same, for a tensor or a list. None unless all are known."""
    items = value.op.operands if value.op and value.op.name == BUILD_LIST else [value]
    tensors = [tensor for item in items if (tensor := tensor_behind(item))]
    return tensors if len(tensors) == len(items) else None


def wrap(build: Builder, tensors: Sequence[Value], type: Type = TENSOR) -> Value:
    """A `!tfr.tensor` of one tensor, or a `!tfr.tensor_list` of any number."""
    if is_list(type):
        return build(BUILD_LIST, *[build(CAST, tensor, type=TENSOR) for tensor in tensors], type=type)
    return build(CAST, *tensors, type=type)


def wrap_constant(build: Builder, value: ElementsAttr, type: Type = TENSOR) -> Value:
    return wrap(build, [build_constant(build, value)], type)


def build_attribute(build: Builder, value: Attribute, type: Type) -> Value:
    return build("tfr.constant" if type is ATTR else "arith.constant", type=type, value=value)


def converted(value: Attribute, type: Type) -> Attribute | None:
    """The attribute as an argument of this type. None if it is of another kind, or does not fit."""
    if type is ATTR:
        return value
    if isinstance(type, IntegerType) and isinstance(value, IntegerAttr):
        return IntegerAttr(value.value, type) if type.wrap(value.value) == value.value else None
    if isinstance(type, FloatType) and isinstance(value, FloatAttr | IntegerAttr):
        return FloatAttr.of(value.value, type)
    if isinstance(type, VectorType) and isinstance(tensor := as_tensor(value), DenseElementsAttr):
        is_alike = isinstance(tensor.type.element, FloatType) == isinstance(type.element, FloatType)
        if is_alike and tensor.type.shape == type.shape:
            return DenseElementsAttr.of(type, tensor.stored_values())
    return None


def as_tensor(value: Attribute | None) -> ElementsAttr | None:
    """The tensor of a number, a string, a vector, or arrays of those that are not ragged."""
    if isinstance(value, DenseElementsAttr) and isinstance(value.type, VectorType):
        return DenseElementsAttr(TensorType(value.type.shape, value.type.element), value.data)
    if value is None or isinstance(value, ElementsAttr):
        return value
    shape, items = list[int](), [value]
    while items and len(arrays := [item.elements for item in items if isinstance(item, ArrayAttr)]) == len(items):
        if len(set(map(len, arrays))) > 1:
            return None
        shape.append(len(arrays[0]))
        items = [element for array in arrays for element in array]
    if items and len(texts := [item.data for item in items if isinstance(item, StringAttr)]) == len(items):
        return DenseStringsAttr(TensorType(tuple(shape), STRING), tuple(texts))
    numbers = [item for item in items if isinstance(item, IntegerAttr | FloatAttr)]
    elements: set[Type] = {I64 if number.type is INDEX else number.type for number in numbers} or {I64}
    if len(numbers) != len(items) or len(elements) > 1:
        return None
    return DenseElementsAttr.of(TensorType(tuple(shape), elements.pop()), [number.value for number in numbers])


def widened(value: Attribute) -> Attribute:
    """With the widths that a node's attributes have: `i64` and `f32`."""
    if isinstance(value, ArrayAttr):
        return ArrayAttr(tuple(map(widened, value.elements)))
    if isinstance(value, IntegerAttr) and value.type is not I1:
        return IntegerAttr(value.value, I64)
    return FloatAttr.of(value.value) if isinstance(value, FloatAttr) else value
