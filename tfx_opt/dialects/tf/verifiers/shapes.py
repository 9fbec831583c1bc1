"""Ops that give or take shapes as values."""

from __future__ import annotations

from tfx_opt.analysis.constants import constant_ints, constant_tensor
from tfx_opt.dialects.tf.ops.tf_type import subtypes_of
from tfx_opt.dialects.tf.verifiers.common import differ, require_rank, size_of
from tfx_opt.dialects.tf.verifiers.registry import checks_constants, checks_types
from tfx_opt.ir import DYNAMIC, Operation, Type, Value
from tfx_opt.ir.types import broadcast_shapes, shapes_are_compatible


def _verify_shape_result(op: Operation, described: Type, result: Value, number: str = "") -> None:
    require_rank(op, result, 1, f"requires 1D type for result{number}")
    length = size_of(result, 0)
    if described.rank is not None and differ(length, described.rank):
        raise op.error(f"requires dimension size of result{number} to match rank of operand{number}")
    if described.rank is None and length != DYNAMIC:
        op.warn(f"has static shape result{number} for unranked operand{number}")


@checks_types("Shape")
def _shape(op: Operation) -> None:
    _verify_shape_result(op, op.operands[0].type, op.result)


@checks_types("ShapeN")
def _shapes(op: Operation) -> None:
    if len(op.results) != len(op.operands):
        raise op.error(f"requires {len(op.operands)} result(s), got {len(op.results)} result(s)")
    for operand, result in zip(op.operands, op.results):
        _verify_shape_result(op, operand.type, result, f" #{result.index}")


@checks_types("VariableShape")
def _variable_shape(op: Operation) -> None:
    handle = op.operands[0].type
    if handle.size not in (None, 1):
        raise op.error("requires input to have one resource")
    held = subtypes_of(handle)
    if len(held) > 1:
        raise op.error("requires resource input type to have at most 1 subtype")
    if held:
        _verify_shape_result(op, held[0], op.result)


@checks_types("Size")
def _size(op: Operation) -> None:
    require_rank(op, op.result, 0, "requires output to be a scalar")


@checks_types("Fill")
def _fill(op: Operation) -> None:
    require_rank(op, op.operands[0], 1, "requires dims to be a 1D tensor")
    require_rank(op, op.operands[1], 0, "requires value to be a scalar")


@checks_types("RandomUniform")
def _random_uniform(op: Operation) -> None:
    require_rank(op, op.operands[0], 1, "shape must be 1D tensor")


@checks_types("InvertPermutation")
def _invert_permutation(op: Operation) -> None:
    require_rank(op, op.operands[0], 1, "requires input x to be 1-dimensional")


@checks_constants("BroadcastGradientArgs")
def _broadcast_gradient_args(op: Operation) -> None:
    left, right = map(constant_ints, op.operands)
    if left is None or right is None:
        return
    common = broadcast_shapes(tuple(left), tuple(right))
    if common is None:
        s0, s1 = map(constant_tensor, op.operands)
        raise op.error(f"requires broadcast compatible shape tensors for 's0' and 's1', but got {s0} and {s1}")
    for index, shape in enumerate((left, right)):
        count = 0 if left == right else len(common) - len(shape) + shape.count(1)
        if differ(found := size_of(op.results[index], 0), count):
            raise op.error(f"requires dimension 0 size of 'r{index}' to be {count} but got {found}")


@checks_types("ConcatOffset")
def _concat_offset(op: Operation) -> None:
    axis, *shapes = op.operands
    if len(shapes) < 2:
        raise op.error(f"requires N to be at least 2, got {len(shapes)}")
    if len(shapes) != len(op.results):
        raise op.error(
            f"requires sizes of shapes and offsets to be the same, got sizes {len(shapes)} and {len(op.results)}"
        )
    require_rank(op, axis, 0, f"requires concat_dim to be a scalar, got tensor of rank {axis.type.rank}")
    length = DYNAMIC
    for index, (shape, offset) in enumerate(zip(shapes, op.results)):
        if not shapes_are_compatible(shape.type.shape, offset.type.shape):
            raise op.error(f"requires operand and result {index} to have compatible shapes")
        problem = f"requires shape tensor operand {index} to be of rank 1, got tensor of rank {shape.type.rank}"
        require_rank(op, shape, 1, problem)
        if differ(length, size_of(shape, 0)):
            raise op.error(
                f"requires shape tensor (rank 1) operand {index} to be of length {length}, "
                f"got tensor (rank 1) of length {size_of(shape, 0)}"
            )
        length = max(length, size_of(shape, 0))
