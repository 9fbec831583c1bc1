"""Ops that rearrange, join or pad tensors, and ops on shapes themselves."""

from __future__ import annotations

from tfx_opt.dialects.tf.shapes.query import Query
from tfx_opt.dialects.tf.shapes.registry import shape_of
from tfx_opt.ir import DYNAMIC, Shape
from tfx_opt.shapes.dims import (
    VECTOR,
    Dims,
    at_least,
    axis_in,
    concatenated,
    dim,
    divided,
    inserted,
    joined,
    part,
    plus,
    product,
    replaced,
    require,
    same_shape,
    same_size,
    times,
    unknown,
    with_rank,
)


@shape_of("Shape ShapeN")
def shape_vectors(op: Query) -> list[Dims]:
    return [VECTOR if shape is None else (len(shape),) for shape in op.shapes]


@shape_of("BroadcastArgs")
def broadcast_args(op: Query) -> Dims:
    lengths = op.ranked(0, 1) + op.ranked(1, 1)
    return VECTOR if DYNAMIC in lengths else (max(lengths),)


@shape_of("BroadcastGradientArgs")
def broadcast_gradient_args(op: Query) -> Dims:
    op.ranked(0, 1), op.ranked(1, 1)
    return VECTOR


@shape_of("ConcatOffset")
def concat_offset(op: Query) -> list[Dims]:
    return op.shapes[1:]


@shape_of("InvertPermutation")
def invert_permutation(op: Query) -> Dims:
    return op.ranked(0, 1)


@shape_of("Reshape")
def reshape(op: Query) -> Dims:
    old, new = op.shape(0), op.shape_in(1)
    count = product(old)
    if new is None or count == DYNAMIC:
        return new
    if DYNAMIC not in new:
        require(product(new) == count, f"cannot reshape a tensor with {count} elements to {product(new)} elements")
    elif new.count(DYNAMIC) == 1 and 0 not in new:
        others = product([size for size in new if size != DYNAMIC])
        return replaced(new, new.index(DYNAMIC), divided(count, others))
    return new


@shape_of("ExpandDims")
def expand_dims(op: Query) -> Dims:
    shape = op.shape(0)
    if shape is None or (axis := op.integer(1)) is None:
        return None
    return inserted(shape, axis, 1)


@shape_of("Squeeze")
def squeeze(op: Query) -> Dims:
    shape = op.shape(0)
    if shape is None:
        return None
    axes = {axis_in(len(shape), axis) for axis in op.ints_attr("squeeze_dims")}
    if not axes:
        return None if DYNAMIC in shape else tuple([size for size in shape if size != 1])
    same_size(1, *[shape[axis] for axis in axes])
    return tuple([size for axis, size in enumerate(shape) if axis not in axes])


@shape_of("BroadcastTo")
def broadcast_to(op: Query) -> Dims:
    old, new = op.shape(0), op.shape_in(1)
    if old is None or new is None:
        return new
    at_least(new, len(old))
    aligned = (1,) * (len(new) - len(old)) + old
    return tuple([same_size(ours, theirs) if ours > 1 else theirs for ours, theirs in zip(aligned, new)])


@shape_of("Transpose ConjugateTranspose")
def transpose(op: Query) -> Dims:
    shape, order, length = op.shape(0), op.ints(1), op.ranked(1, 1)[0]
    if shape is None and order is None and length == DYNAMIC:
        return None
    rank = len(shape) if shape is not None else len(order) if order is not None else length
    if shape is None and rank < 2:
        return None
    same_size(length, rank)
    shape = with_rank(shape, rank)
    return unknown(rank) if order is None else tuple([shape[axis_in(rank, axis)] for axis in order])


@shape_of("Reverse ReverseV2")
def reverse(op: Query) -> Dims:
    (length,) = op.ranked(1, 1)
    return op.ranked(0, length) if op.name == "Reverse" and length != DYNAMIC else op.shape(0)


@shape_of("ReverseSequence")
def reverse_sequence(op: Query) -> Dims:
    shape, batch_axis = op.shape(0), op.int_attr("batch_dim")
    return shape and replaced(shape, batch_axis, same_size(shape[batch_axis], *op.ranked(1, 1)))


@shape_of("Pack")
def pack(op: Query) -> Dims:
    shape = same_shape(*op.shapes)
    return None if shape is None else inserted(shape, op.int_attr("axis"), len(op.shapes))


@shape_of("Concat ConcatV2")
def concat(op: Query) -> Dims:
    axis_index, pieces = (0, op.shapes[1:]) if op.name == "Concat" else (-1, op.shapes[:-1])
    op.require_scalars(axis_index)
    return concatenated(pieces, op.integer(axis_index))


@shape_of("Tile")
def tile(op: Query) -> Dims:
    shape, multiples = op.shape(0), op.shape_in(1)
    if shape is not None:
        multiples = with_rank(multiples, len(shape))
    return multiples and tuple(map(times, with_rank(shape, len(multiples)), multiples))


@shape_of("Pad PadV2 MirrorPad MirrorPadGrad")
def pad(op: Query) -> Dims:
    shape, (rank, sides) = op.shape(0), op.ranked(1, 2)
    same_size(sides, 2)
    if rank != DYNAMIC:
        shape = with_rank(shape, rank)
    elif op.name == "MirrorPadGrad":
        return None
    if shape is None or (amounts := op.ints(1)) is None:
        return None if shape is None else unknown(len(shape))
    require(min(amounts, default=0) >= 0, "paddings must not be negative")
    sign = -1 if op.name == "MirrorPadGrad" else 1
    return tuple([plus(size, sign * amount) for size, amount in zip(shape, _pair_sums(amounts), strict=True)])


def _pair_sums(amounts: list[int]) -> list[int]:
    return [before + after for before, after in zip(amounts[::2], amounts[1::2], strict=True)]


def _blocked_shape(op: Query) -> tuple[Dims, list[int] | None, int]:
    """The input of a SpaceToBatch or BatchToSpace, its block's sizes if they are known, and their number."""
    if not op.name.endswith("ND"):
        return op.ranked(0, 4), [op.int_attr("block_size")] * 2, 2
    (count,) = op.ranked(1, 1)
    require(count != DYNAMIC and unknown(count) is not None, "the block shape must have a known size")
    return at_least(op.shape(0), count + 1), op.ints(1), count


@shape_of("SpaceToBatch SpaceToBatchND")
def space_to_batch(op: Query) -> Dims:
    shape, block, count = _blocked_shape(op)
    if shape is None:
        return None
    amounts, spatial = op.ints(-1), unknown(count)
    if block is not None and amounts is not None:
        spatial = tuple(map(divided, map(plus, shape[1:], _pair_sums(amounts)), block))
    return joined((times(shape[0], product(block)),), spatial, shape[count + 1 :])


@shape_of("BatchToSpace BatchToSpaceND")
def batch_to_space(op: Query) -> Dims:
    shape, block, count = _blocked_shape(op)
    if shape is None:
        return None
    crops, spatial = op.ints(-1), unknown(count)
    if block is not None and crops is not None:
        spatial = tuple(map(plus, map(times, shape[1:], block), [-crop for crop in _pair_sums(crops)]))
    return joined((divided(dim(shape, 0), product(block)),), spatial, part(shape, count + 1))


@shape_of("SpaceToDepth DepthToSpace")
def trade_space_and_depth(op: Query) -> Shape | None:
    layout, block = op.str_attr("data_format"), op.int_attr("block_size")
    if layout not in ("NHWC", "NCHW"):
        return None
    sizes = dict(zip(layout, op.ranked(0, 4)))
    in_space, in_depth = (divided, times) if op.name == "SpaceToDepth" else (times, divided)
    sizes.update(H=in_space(sizes["H"], block), W=in_space(sizes["W"], block), C=in_depth(sizes["C"], block * block))
    return tuple(sizes.values())
