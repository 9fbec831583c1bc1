"""Ops that rearrange or join tensors."""

from __future__ import annotations

import math
from collections.abc import Sequence

from tfx_opt.analysis.constants import constant_ints, constant_tensor
from tfx_opt.dialects.tf.ops.tf_type import are_cast_compatible
from tfx_opt.dialects.tf.verifiers.common import differ, require_rank, require_rank_at_most, size_of
from tfx_opt.dialects.tf.verifiers.registry import checks_constants, checks_types
from tfx_opt.ir import DYNAMIC, FloatType, IntegerType, Operation, TensorType, Type

_LARGEST_RANK = 1 << 16


@checks_constants("Reshape")
def _reshape(op: Operation) -> None:
    tensor, shape = op.operands
    require_rank(op, shape, 1, f"requires 'shape' to be rank 1, but got {shape.type.rank}")
    if (sizes := constant_ints(shape)) is not None:
        _complete_sizes(op, sizes, tensor.type.size)
    elif (rank := shape.type.size) is not None and rank <= _LARGEST_RANK:
        sizes = [DYNAMIC] * rank
    expected, output = TensorType(None if sizes is None else tuple(sizes), tensor.type.element), op.result.type
    if not are_cast_compatible(output, expected):
        raise op.error(f"requires 'output' type '{output}' to be cast compatible with expected type '{expected}'")
    if tensor.type.size is not None and output.size not in (None, tensor.type.size):
        raise op.error(
            "requires 'output' number of elements to match 'tensor' number of elements, "
            f"but got {output.size} and {tensor.type.size}"
        )


def _complete_sizes(op: Operation, sizes: list[int], count: int | None) -> None:
    """Check the sizes of a reshape, and work out the one that is -1."""
    for index, size in enumerate(sizes):
        if size < -1:
            raise op.error(f"requires 'shape' to have dimensions greater than -1, but got {size} at index {index}")
        if size == -1 and index != sizes.index(-1):
            raise op.error(
                "requires 'shape' to have at most one dynamic dimension, but got multiple dynamic dimensions at "
                f"indices {sizes.index(-1)} and {index}"
            )
    if -1 not in sizes or count is None:
        return
    known = math.prod([size for size in sizes if size > 0])
    if 0 in sizes:
        # Any size would fit, so TensorFlow leaves the zeros out of both counts.
        count = math.prod([size for size in op.operands[0].type.shape or () if size > 0])
    if count % known:
        raise op.error(f"requires 'tensor' number of elements be a multiple of {known}, but got {count}")
    sizes[sizes.index(-1)] = count // known


def _require_alike(op: Operation, types: Sequence[Type], may_differ_once: bool) -> None:
    """The operands have one shape, except perhaps along one axis."""
    common: list[int] | None = None
    differing = None
    for type in types:
        if type.shape is None:
            continue
        common = list(type.shape) if common is None else common
        problem = f"operand type '{type}' is not compatible with preceding operands"
        if len(common) != len(type.shape):
            raise op.error(f"{problem}; expected rank: {len(common)}")
        for axis, size in enumerate(type.shape):
            if common[axis] == DYNAMIC:
                common[axis] = size
            elif differ(common[axis], size) and axis != differing:
                if not may_differ_once or differing is not None:
                    raise op.error(f"{problem}; expected dimension at index {axis}: {common[axis]}")
                differing = axis


@checks_types("Concat ConcatV2")
def _concat(op: Operation) -> None:
    axis = op.operands[-1 if op.name == "tf.ConcatV2" else 0]
    require_rank_at_most(op, axis, 1, "requires axis to be of scalar type (or vector type for older versions)")
    _require_alike(op, [value.type for value in op.operands_named("values")], may_differ_once=True)


@checks_types("Pack")
def _pack(op: Operation) -> None:
    _require_alike(op, op.operand_types, may_differ_once=False)
    rank, axis = next((type.rank for type in op.operand_types if type.rank is not None), None), op.get_int("axis") or 0
    if rank is not None and not -rank - 1 <= axis <= rank:
        raise op.plain_error(f"attribute 'axis' should be within range [{-rank - 1}, {rank + 1}); actual value: {axis}")


@checks_types("Squeeze")
def _squeeze(op: Operation) -> None:
    rank = op.operands[0].type.rank
    for axis in op.get_ints("squeeze_dims") or ():
        if rank is not None and not -rank <= axis < rank:
            raise op.error(f"squeeze dimension {axis} not in [{-rank}, {rank})")


@checks_constants("Transpose")
def _transpose(op: Operation) -> None:
    x, perm = op.operands
    require_rank(op, perm, 1, f"expected perm to be a 1-D Tensor, got perm of rank {perm.type.rank}")
    old, new = x.type.shape, op.result.type.shape
    if old is None:
        return
    rank = len(old)
    if new is not None and len(new) != rank:
        raise op.error(f"x should be of the same rank with y, got x of rank {rank}, and y of rank {len(new)}")
    if new is None or perm.type.size is None:
        return
    if perm.type.size != rank:
        raise op.error(
            "expected perm to be a 1-D Tensor of size equal to the rank of x, "
            f"got perm of size {perm.type.size}, and x of rank {rank}"
        )
    for index, axis in enumerate((constant_ints(perm) or ())[:rank]):
        if not -rank <= axis < rank:
            raise op.error(f"perm[{index}]={axis} must be in range [{-rank}, {rank})")
        if differ(new[index], old[axis]):
            raise op.error(
                f"requires y.shape[{index}] ({new[index]}) to be equal to x.shape[perm[{axis}]] ({old[axis]})"
            )


@checks_constants("Tile")
def _tile(op: Operation) -> None:
    tensor, multiples = op.operands
    require_rank(op, multiples, 1, f"expected multiples to be rank 1, got rank = {multiples.type.rank}")
    old, new = tensor.type.shape, op.result.type.shape
    if old is None:
        return
    if multiples.type.size not in (None, len(old)):
        raise op.error(
            "expected size of multiples equal to rank of input, "
            f"got multiples of size {multiples.type.size}, and input of rank {len(old)}"
        )
    if new is None:
        return
    if len(new) != len(old):
        raise op.error(
            f"expected rank of input to equal to rank of output, got input of rank {len(old)}, "
            f"and output of rank {len(new)}"
        )
    for axis, (count, size, tiled) in enumerate(zip(constant_ints(multiples) or (), old, new)):
        if count < 0:
            raise op.error(f"expected multiples to be non-negative, got multiples[{axis}] = {count}")
        if size != DYNAMIC and differ(size * count, tiled):
            raise op.error(
                f"requires input.shape[{axis}] ({size}) * {count} to be equal to output.shape[{axis}] ({tiled})"
            )


@checks_types("Bitcast")
def _bitcast(op: Operation) -> None:
    old, new = op.operands[0].type, op.result.type
    source, target = old.element, new.element
    if not (isinstance(source, IntegerType | FloatType) and isinstance(target, IntegerType | FloatType)):
        return
    if old.shape is None or new.shape is None or DYNAMIC in old.shape + new.shape:
        return
    if source.width == target.width:
        if old.shape != new.shape:
            raise op.error("output tensor shape shall be equal to input tensor shape")
        return
    narrows = source.width > target.width
    rank = len(old.shape) + (1 if narrows else -1)
    ratio = max(source.width, target.width) // min(source.width, target.width)
    if not narrows and old.shape[-1:] != (ratio,):
        raise op.error(_rightmost_problem("input", ratio))
    if len(new.shape) != rank:
        raise op.error(
            f"rank of input tensor is {len(old.shape)}. "
            f"rank of output tensor is expected to be {rank}, instead of {len(new.shape)}."
        )
    if narrows and new.shape[-1] != ratio:
        raise op.error(_rightmost_problem("output", ratio))
    for axis, (ours, theirs) in enumerate(zip(new.shape, old.shape)):
        if ours != theirs:
            raise op.error(
                f"the {axis}th dim of output tensor is {ours}. It is not equal to the one in input tensor, "
                f"which is {theirs}"
            )


def _rightmost_problem(side: str, ratio: int) -> str:
    return (
        f"{side} rightmost dimension size is not equal to the divisor. "
        f"the last dimension of {side} is expected to be {ratio}"
    )


@checks_types("DataFormatVecPermute")
def _permute_vector(op: Operation) -> None:
    match op.operands[0].type.shape:
        case None:
            pass
        case (size,):
            if size not in (DYNAMIC, 2, 4):
                raise op.error("requires 1D input of size 4 or size 2")
        case (rows, columns):
            if differ(rows, 4):
                raise op.error("requires first dimensions of 2D input to be of size 4")
            if differ(columns, 2):
                raise op.error("requires second dimensions of 2D input to be of size 2")
        case _:
            raise op.error("requires input of rank 1 or 2")


@checks_constants("BatchToSpace")
def _batch_to_space(op: Operation) -> None:
    (image, crops), output, block = op.operands, op.result, op.get_int("block_size") or 1
    require_rank(op, image, 4, f"requires input to be a 4D tensor, but got '{image.type}'")
    batch = size_of(image, 0)
    if batch != DYNAMIC and batch % block**2:
        raise op.error(
            "requires input batch (dimension 0) to be evenly divisible by (block_size * block_size), "
            f"but got input batch {batch} and block_size {block}"
        )
    require_rank(op, crops, 2, f"requires crops to be a 2D tensor, but got '{crops.type}'")
    if differ(size_of(crops, 0), 2) or differ(size_of(crops, 1), 2):
        raise op.error(f"requires crops to be a tensor<2x2>, but got '{crops.type}'")
    amounts = constant_ints(crops) or []
    if min(amounts, default=0) < 0:
        raise op.error(f"requires all crop values to be nonnegative, but got {constant_tensor(crops)}")
    require_rank(op, output, 4, f"requires output to be a 4D tensor, but got '{output.type}'")
    if batch != DYNAMIC and differ(batch // block**2, size_of(output, 0)):
        raise op.error(
            "requires output batch (dimension 0) to be equal to input batch (dimension 0) / (block_size * block_size), "
            f"but got output batch {size_of(output, 0)}, input batch {batch}, and block_size {block}"
        )
    _verify_cropped(op, 1, "height", dict(zip(("crop_top", "crop_bottom"), amounts[:2])))
    _verify_cropped(op, 2, "width", dict(zip(("crop_left", "crop_right"), amounts[2:])))
    if differ(size_of(image, 3), size_of(output, 3)):
        raise op.error(
            "requires output depth (dimension 3) to be equal to input depth (dimension 3), "
            f"but got output depth {size_of(output, 3)} and input depth {size_of(image, 3)}"
        )


def _verify_cropped(op: Operation, axis: int, noun: str, crops: dict[str, int]) -> None:
    old, new, block = size_of(op.operands[0], axis), size_of(op.result, axis), op.get_int("block_size") or 1
    if DYNAMIC in (old, new) or (new == old * block - sum(crops.values()) if crops else new <= old * block):
        return
    relation = "equal to" if crops else "less than or equal to"
    formula = " - ".join([f"input {noun} (dimension {axis}) * block_size", *crops])
    found = ", ".join([f"output {noun} {new}", f"input {noun} {old}", *[f"{name} {n}" for name, n in crops.items()]])
    raise op.error(
        f"requires output {noun} (dimension {axis}) to be {relation} {formula}, but got {found}, and block_size {block}"
    )


@checks_types("BatchToSpaceND")
def _batch_to_space_nd(op: Operation) -> None:
    _, block, crops = op.operands
    if block.type.has_static_shape and crops.type.has_static_shape:
        rank = size_of(block, 0)
        if crops.type.shape != (rank, 2):
            raise op.error(f"crops should have shape [{rank}, 2] instead of {list(crops.type.shape or ())}")


@checks_constants("SpaceToBatchND")
def _space_to_batch_nd(op: Operation) -> None:
    tensor, block, paddings = op.operands
    require_rank(op, block, 1, f"requires rank of block_shape = 1; got {block.type.rank}")
    require_rank(op, paddings, 2, f"requires rank of paddings = 2; got {paddings.type.rank}")
    if differ(size_of(paddings, 1), 2):
        raise op.error(f"requires paddings.shape[1] to be 2; got {size_of(paddings, 1)}")
    if differ(size_of(block, 0), size_of(paddings, 0)):
        raise op.error("requires block_shape.shape[0] must equal paddings.shape[0]")
    if tensor.type.rank is not None and tensor.type.rank < 1 + max(size_of(block, 0), size_of(paddings, 0)):
        raise op.error("requires rank of input >= 1 + rank of block")
    sizes, amounts = constant_ints(block) or [], constant_ints(paddings) or []
    for index, size in enumerate(sizes):
        if size < 1:
            raise op.error(f"requires all values of block_shape to be >= 1; failed for dimension {index}")
    for index, amount in enumerate(amounts):
        if amount < 0:
            raise op.error(f"requires all values of paddings to be >= 0; failed for dimension {index // 2}")
    for index, (size, before, after) in enumerate(zip(sizes, amounts[::2], amounts[1::2])):
        if (extent := size_of(tensor, index + 1)) != DYNAMIC and (extent + before + after) % size:
            raise op.error(
                "requires block_shape[i] divides input_shape[i + 1] + paddings[i, 0] + paddings[i, 1]; "
                f"failed for i={index}"
            )
