"""Ops that give a shape as a value, or make a tensor from one."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.analysis.constants import constant_of
from tfx_opt.dialects.tf.ops.constants import build_constant
from tfx_opt.dialects.tf.ops.tf_type import ShapeAttr, subtypes_of
from tfx_opt.dialects.tf.rules.building import index_constant, index_values, splat, successor
from tfx_opt.ir import (
    DYNAMIC,
    I32,
    Attribute,
    Builder,
    DenseElementsAttr,
    FloatType,
    IntegerType,
    Operation,
    TensorType,
    Type,
    Value,
)
from tfx_opt.rewrite.folding import evaluate_constants
from tfx_opt.rewrite.registry import canonical, fold
from tfx_opt.rewrite.rule_set import Constants, Folded
from tfx_opt.rewrite.worklist import can_replace


def _shape_constant(type: Type, result: Value) -> DenseElementsAttr | None:
    return index_constant(type.shape or (), result.type.element) if type.has_static_shape else None


@fold("tf.Shape")
def static_shape(op: Operation, constants: Constants) -> Attribute | None:
    return _shape_constant(op.operands[0].type, op.result)


@fold("tf.VariableShape", "tf.TensorListElementShape")
def static_shape_of_contents(op: Operation, constants: Constants) -> Attribute | None:
    subtypes = subtypes_of(op.operands[0].type)
    return _shape_constant(subtypes[0], op.result) if subtypes else None


@fold("tf.Rank", "tf.Size")
def static_rank_or_size(op: Operation, constants: Constants) -> Attribute | None:
    type = op.operands[0].type
    number = type.rank if op.name == "tf.Rank" else type.size
    if number is None or op.result.type.shape != ():
        return None
    return index_constant([number], op.result.type.element, scalar=True)


@canonical("tf.ShapeN")
def split_off_static_shapes(op: Operation, build: Builder) -> Sequence[Value] | None:
    shapes = [_shape_constant(operand.type, result) for operand, result in zip(op.operands, op.results)]
    if shapes and not any(shapes):
        return None
    values: dict[Value, Value] = {}
    for result, shape in zip(op.results, shapes):
        if shape is not None:
            type = shape.type if can_replace(result, shape.type) else result.type
            values[result] = build("tf.Const", type=type, value=shape)
    if rest := [result for result in op.results if result not in values]:
        operands, types = [op.operands[result.index] for result in rest], [result.type for result in rest]
        values.update(zip(rest, build.op("tf.ShapeN", operands, types).results))
    return [values[result] for result in op.results]


@canonical("tf.ShapeN")
def shape_of_one(op: Operation, build: Builder) -> Value | None:
    return build("tf.Shape", *op.operands, like=op) if len(op.operands) == 1 else None


def _sliced_shape(op: Operation, bounds: Constants) -> tuple[Value, range] | None:
    """For a StridedSlice of a Shape: the tensor, and which of its axes the slice takes."""
    shape = op.operands[0].defined_by("tf.Shape")
    if shape is None or op.get_int("ellipsis_mask") or op.get_int("new_axis_mask"):
        return None
    tensor = shape.operands[0]
    numbers = [values[0] for bound in bounds if (values := index_values(bound, most=1))]
    if tensor.type.rank is None or len(numbers) != 3 or numbers[2] == 0:
        return None
    (begin, end, stride), axes = numbers, range(tensor.type.rank)
    if _masks(op, "shrink_axis_mask"):
        is_valid = -len(axes) <= begin < len(axes) and stride > 0
        return (tensor, range(axes[begin], axes[begin] + 1)) if is_valid else None
    return tensor, axes[None if _masks(op, "begin_mask") else begin : None if _masks(op, "end_mask") else end : stride]


def _masks(op: Operation, name: str) -> bool:
    return bool((op.get_int(name) or 0) & 1)


@fold("tf.StridedSlice")
def static_part_of_shape(op: Operation, constants: Constants) -> Attribute | None:
    if not (found := _sliced_shape(op, constants[1:])):
        return None
    tensor, axes = found
    sizes = [(tensor.type.shape or ())[axis] for axis in axes]
    if DYNAMIC in sizes:
        return None
    return index_constant(sizes, op.result.type.element, scalar=_masks(op, "shrink_axis_mask"))


@fold("tf.Pack")
def repack_shape(op: Operation, constants: Constants) -> Value | None:
    """[shape(x)[0], 8, 8] is shape(x), for an x of ?x8x8."""
    batch = op.operands[0].defined_by("tf.StridedSlice")
    if batch is None or len(op.operands) < 2 or op.get_int("axis") or not _masks(batch, "shrink_axis_mask"):
        return None
    found = _sliced_shape(batch, [constant_of(bound) for bound in batch.operands[1:]])
    if not found or found[1] != range(1):
        return None
    first, *rest = found[0].type.shape or ()
    packed = [index_values(constant, most=1) for constant in constants[1:]]
    is_same = first == DYNAMIC and DYNAMIC not in rest and packed == [[size] for size in rest]
    return batch.operands[0] if is_same else None


@canonical("tf.Pack")
def pack_one(op: Operation, build: Builder) -> Sequence[Value] | None:
    """Packing one tensor only adds an axis."""
    type = op.result.type
    if len(op.operands) != 1 or not op.operands[0].type.has_static_shape or not type.has_static_shape:
        return None
    shape = index_constant(type.shape or (), I32)
    return successor(build, op, "tf.Reshape", [op.operands[0], build_constant(build, shape)]) if shape else None


@fold("tf.EnsureShape")
def shape_is_ensured(op: Operation, constants: Constants) -> Value | None:
    known, required = op.operands[0].type.shape, op.get_attr("shape", ShapeAttr)
    if known is None or required is None or required.shape is None or len(known) != len(required.shape):
        return None
    return op.operands[0] if all(need in (size, DYNAMIC) for size, need in zip(known, required.shape)) else None


def _is_real(type: Type) -> bool:
    return isinstance(type.element, IntegerType | FloatType)


@fold("tf.Fill")
def fill_with_constant(op: Operation, constants: Constants) -> Attribute | None:
    """A splat costs nothing, so this does not depend on the size."""
    type, (dimensions, value) = op.result.type, constants
    if not (isinstance(value, DenseElementsAttr) and value.is_splat and _is_real(type)):
        return None
    shape = type.shape if type.has_static_shape else index_values(dimensions)
    if shape is None or any(size < 0 for size in shape):
        return None
    return DenseElementsAttr(TensorType(tuple(shape), type.element), b"" if 0 in shape else value.data)


@fold("tf.Empty")
def empty_is_zeros(op: Operation, constants: Constants) -> Attribute | None:
    type = op.result.type
    return (
        splat(type, 0) if index_values(constants[0]) is not None and type.has_static_shape and _is_real(type) else None
    )


@fold("tf.Range")
def constant_range(op: Operation, constants: Constants) -> Folded | None:
    """Ranges are indices, which later passes need as constants, so the policy on sizes does not apply."""
    return evaluate_constants(op, constants)
