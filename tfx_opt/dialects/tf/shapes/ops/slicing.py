"""Ops that cut tensors apart."""

from __future__ import annotations

from tfx_opt.dialects.tf.shapes.query import Query
from tfx_opt.dialects.tf.shapes.registry import shape_of
from tfx_opt.ir import DYNAMIC, Shape
from tfx_opt.shapes.dims import (
    Dims,
    divided,
    plus,
    replaced,
    require,
    same_size,
    unknown,
    with_rank,
)

_MASKS = ("begin_mask", "end_mask", "ellipsis_mask", "new_axis_mask", "shrink_axis_mask")


@shape_of("Slice")
def slice_(op: Query) -> Dims:
    """A size of -1 takes the rest of its dimension."""
    shape, rank = op.shape(0), same_size(*op.ranked(1, 1), *op.ranked(2, 1))
    if rank != DYNAMIC:
        shape = with_rank(shape, rank)
    if (sizes := op.ints(2)) is None:
        # An unknown size and a size of -1 are both DYNAMIC here, and both leave the dimension open.
        return op.shape_in(2) or (None if shape is None else unknown(len(shape)))
    require(min(sizes, default=0) >= -1, "sizes must be at least -1")
    starts = with_rank(op.shape_in(1), len(sizes))
    return tuple(
        [
            size if size != -1 else DYNAMIC if start == DYNAMIC else plus(whole, -start)
            for whole, start, size in zip(with_rank(shape, len(sizes)), starts, sizes)
        ]
    )


@shape_of("StridedSlice")
def strided_slice(op: Query) -> Dims:
    shape = op.shape(0)
    same_size(*op.ranked(1, 1), *op.ranked(2, 1), *op.ranked(3, 1))
    if shape is None or (strides := op.ints(3)) is None:
        return None
    begin_mask, end_mask, ellipsis, new_axes, shrunk = [op.int_attr(name) for name in _MASKS]
    require(ellipsis.bit_count() <= 1, "a slice may have only one ellipsis")
    require(0 not in strides, "strides must not be zero")
    begins, ends = op.ints(1), op.ints(2)
    consumed = sum([not (ellipsis | new_axes) >> position & 1 for position in range(len(strides))])
    require(consumed <= len(shape), "the slice has more indices than the tensor has dimensions")
    result: list[int] = []
    axis = 0
    for position, stride in enumerate(strides):
        bit = 1 << position
        if ellipsis & bit:
            result += shape[axis : axis + len(shape) - consumed]
            axis += len(shape) - consumed
        elif new_axes & bit:
            result.append(1)
        else:
            size = shape[axis]
            axis += 1
            if shrunk & bit:
                require(stride > 0, "an index must have a positive stride")
                require(size == DYNAMIC or not (begins and ends) or -size <= begins[position] < size, "bad index")
            elif size != DYNAMIC and begin_mask & end_mask & bit:
                result.append(len(range(size)[::stride]))
            elif size != DYNAMIC and begins is not None and ends is not None:
                begin, end = None if begin_mask & bit else begins[position], None if end_mask & bit else ends[position]
                result.append(len(range(size)[begin:end:stride]))
            else:
                result.append(DYNAMIC)
    return (*result, *shape[axis:])


@shape_of("StridedSliceGrad")
def strided_slice_gradient(op: Query) -> Dims:
    return op.shape_in(0)


@shape_of("Unpack")
def unpack(op: Query) -> Dims:
    shape = op.shape(0)
    if shape is None:
        return None
    axis = op.int_attr("axis")
    same_size(shape[axis], op.result_count)
    return replaced(shape, axis)


@shape_of("Split")
def split(op: Query) -> Dims:
    shape = op.shape(1)
    if shape is None or (axis := op.integer(0)) is None:
        return None if shape is None else unknown(len(shape))
    return replaced(shape, axis, divided(shape[axis], op.result_count))


@shape_of("SplitV")
def split_by_sizes(op: Query) -> Dims | list[Shape]:
    """One size may be -1, and takes what the others leave."""
    shape = op.shape(0)
    require(shape != (), "cannot split a scalar")
    if shape is None or (axis := op.integer(2)) is None:
        return None if shape is None else unknown(len(shape))
    if (sizes := op.ints(1)) is None:
        return replaced(shape, axis, DYNAMIC)
    require(sizes.count(-1) <= 1, "only one size may be -1")
    rest = plus(shape[axis], -sum([size for size in sizes if size != -1]))
    require(-1 in sizes or rest in (0, DYNAMIC), "the sizes must add up to the dimension")
    return [replaced(shape, axis, rest if size == -1 else size) for size in sizes]
