"""Ops that slice, split, gather and scatter."""

from __future__ import annotations

from tfx_opt.analysis.constants import constant_ints
from tfx_opt.dialects.tf.ops.tf_type import are_cast_compatible
from tfx_opt.dialects.tf.verifiers.common import (
    constant_int,
    differ,
    require_rank,
    require_rank_at_least,
    require_rank_at_most,
    size_of,
)
from tfx_opt.dialects.tf.verifiers.registry import checks_constants, checks_types
from tfx_opt.ir import DYNAMIC, Operation, Shape, TensorType, Value
from tfx_opt.ir.types import shapes_are_compatible


@checks_constants("Slice")
def _slice(op: Operation) -> None:
    tensor, begin, size = op.operands
    for name, operand in (("begin", begin), ("size", size)):
        require_rank(op, operand, 1, f"requires {name} operand to be 1D tensor")
    if begin.type.size is None or size.type.size is None:
        return
    if begin.type.size != size.type.size:
        raise op.error("requires begin and size operands to have the same number of elements")
    rank, output = tensor.type.rank, op.result
    if rank not in (None, begin.type.size):
        raise op.error("requires number of elements in begin and size are equal to input rank")
    if rank is not None:
        problem = f"requires output to have the same rank as input, but got input rank {rank} and output rank"
        require_rank(op, output, rank, f"{problem} {output.type.rank}")
    starts, sizes = constant_ints(begin), constant_ints(size)
    for axis, start in enumerate(starts or ()):
        whole, taken = size_of(tensor, axis), sizes[axis] if sizes and axis < len(sizes) else 0
        if taken == -1 and whole != DYNAMIC:
            taken = whole - start
        if start < 0 or (whole != DYNAMIC and start + taken > whole):
            raise op.error("requires 0 <= begin[i] <= begin[i] + size[i] <= Di")
        if sizes and differ(taken, size_of(output, axis)):
            raise op.error(
                f"requires output size to have the same size of slice, got slice size {taken} and "
                f"output size {size_of(output, axis)}"
            )
    if starts is None and any(DYNAMIC != size_of(tensor, axis) < taken for axis, taken in enumerate(sizes or ())):
        raise op.error("requires size[i] <= Di, even if begin[i] is unknown at compile time")


@checks_constants("StridedSlice StridedSliceGrad")
def _strided_slice(op: Operation) -> None:
    first, *bounds = op.operands[:4]
    if op.name == "tf.StridedSliceGrad":
        require_rank(op, first, 1, f"'shape' operand must be 1D tensor, but got {first.type.rank}D tensor")
    lengths = set()
    for bound in bounds:
        require_rank(op, bound, 1, "requires begin, end and strides to be 1D tensors")
        constant = constant_ints(bound)
        lengths.add(size_of(bound, 0) if constant is None else len(constant))
    if max(lengths) >= 32:
        raise op.error("requires begin, end and strides operands with less than 32 elements")
    if len(lengths - {DYNAMIC}) > 1:
        raise op.error("requires begin, end and strides to have the same number of elements")
    if 0 in (constant_ints(bounds[2]) or ()):
        raise op.error("requires non-zero strides")
    if ((op.get_int("ellipsis_mask") or 0) & 0xFFFFFFFF).bit_count() > 1:
        raise op.error("cannot have multiple ellipses")


def _split_size(op: Operation, tensor: Value, split_dim: Value) -> tuple[int, int] | None:
    """The axis of a split and its size, if they are known."""
    require_rank(op, split_dim, 0, "split dimension should be an integer scalar tensor")
    require_rank_at_least(op, tensor, 1, "cannot split scalar input tensor")
    rank, axis = tensor.type.rank, constant_int(split_dim)
    if rank is None or axis is None:
        return None
    if not -rank <= axis < rank:
        raise op.error(f"split dimension must be in range [{-rank}, {rank})")
    return None if size_of(tensor, axis) == DYNAMIC else (axis % rank, size_of(tensor, axis))


@checks_constants("Split")
def _split(op: Operation) -> None:
    if (found := _split_size(op, op.operands[1], op.operands[0])) and (not op.results or found[1] % len(op.results)):
        raise op.error(f"dimension #{found[0]} not divisible by the number of result tensors")


@checks_constants("SplitV")
def _split_by_sizes(op: Operation) -> None:
    tensor, size_splits, split_dim = op.operands
    count = len(op.results)
    if not shapes_are_compatible(size_splits.type.shape, (count,)):
        raise op.error(f"split sizes should be a 1D tensor of {count} elements")
    found, sizes = _split_size(op, tensor, split_dim), constant_ints(size_splits)
    if found is None or sizes is None:
        return
    if sizes.count(-1) > 1:
        raise op.error("cannot have more than one dynamic dimension in split sizes")
    total, whole = sum([size for size in sizes if size != -1]), found[1]
    if total > whole if -1 in sizes else total != whole:
        bound = "be less than or equal to the" if -1 in sizes else "the"
        raise op.error(
            f"split sizes must sum up to {bound} dimension size along split dimension, found {total} vs {whole}"
        )


@checks_types("Unpack")
def _unpack(op: Operation) -> None:
    rank, axis = op.operands[0].type.rank, op.get_int("axis") or 0
    if rank is not None and not -rank <= axis < rank:
        raise op.error(f"axis attribute must be in the range of [{-rank}, {rank})")
    if differ(size := size_of(op.operands[0], axis), len(op.results)):
        raise op.error(f"result count must be equal to {size}")


@checks_constants("GatherV2")
def _gather(op: Operation) -> None:
    params, indices, axis_operand = op.operands
    batch = op.get_int("batch_dims") or 0
    if (rank := indices.type.rank) is not None:
        if not -rank <= batch <= rank:
            raise op.error(f"batch_dims ({batch}) must be in range [{-rank}, {rank + 1})")
        batch += rank if batch < 0 else 0
    require_rank_at_most(op, axis_operand, 1, "requires axis to have rank at most 1")
    if (axis := constant_int(axis_operand)) is None:
        return
    if (rank := params.type.rank) is not None:
        if not -rank <= axis < rank:
            raise op.error(f"axis ({axis}) must be in range [{-rank}, {rank})")
        axis %= rank
    if 0 <= axis < batch:
        raise op.error(f"requires axis ({axis}) to be greater than or equal to batch_dims ({batch})")


@checks_constants("OneHot")
def _one_hot(op: Operation) -> None:
    rank, axis = op.operands[0].type.rank, op.get_int("axis") or 0
    if axis < -1 or (rank is not None and axis > rank):
        limit = "rank(indices)" if rank is None else rank
        raise op.error(f"expected axis ({axis}) to be -1 or between [0, {limit}]")
    for name in ("depth", "on_value", "off_value"):
        require_rank(op, op.operand(name), 0, f"requires {name} to be a scalar")
    if (depth := constant_int(op.operand("depth")) or 0) < 0:
        raise op.error(f"depth must be non-negative, got: {depth}")


@checks_types("TensorScatterUpdate")
def _scatter_update(op: Operation) -> None:
    tensor, indices, _ = op.operands
    require_rank_at_least(op, tensor, 1, "requires tensor operand to have at least 1 dimension")
    require_rank_at_least(op, indices, 1, "requires indices operand to have at least 1 dimension")
    problem = "requires tensor operand with rank greater than or equal to the indices operand's last dimensions"
    require_rank_at_least(op, tensor, size_of(indices, -1), problem)


@checks_constants("DynamicStitch")
def _dynamic_stitch(op: Operation) -> None:
    if not op.operands:
        raise op.error("requires attribute N with value >= 1")
    require_rank_at_least(op, op.result, 1, "requires non scalar output")
    constants = [constant_ints(indices) for indices in op.operands_named("indices")]
    seen = {index for constant in constants for index in constant or ()}
    if min(seen, default=0) < 0:
        raise op.error(f"requires non-negative index values; found {min(seen)}")
    item = _stitched_item_shape(op)
    if None in constants:
        return
    if (missing := next((index for index in range(len(seen)) if index not in seen), None)) is not None:
        raise op.error(f"missing index {missing}")
    if item is not None:
        expected = TensorType((len(seen), *item), op.result.type.element)
        if not are_cast_compatible(op.result.type, expected):
            raise op.error(f"has invalid output type; should be compatible with inferred type '{expected}'")


def _stitched_item_shape(op: Operation) -> Shape | None:
    item: Shape | None = None
    for indices, data in zip(op.operands_named("indices"), op.operands_named("data")):
        outer, shape = indices.type.shape, data.type.shape
        if outer is None or shape is None:
            continue
        if not shapes_are_compatible(outer, shape[: len(outer)]):
            raise op.error(
                f"requires shape of data with type '{data.type}' to have prefix matching with shape of the "
                f"corresponding index type '{indices.type}'"
            )
        inner = shape[len(outer) :]
        if item is not None and not shapes_are_compatible(item, inner):
            raise op.error(
                f"has inconsistent shaped data and index pairs; inferred item shapes {list(item)} and {list(inner)} "
                "don't match"
            )
        item = inner if item is None else tuple(map(max, item, inner))
    return item
