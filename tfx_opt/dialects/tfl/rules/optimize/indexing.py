"""Slices, gathers and scatters that a simpler op can do, or none."""

from __future__ import annotations

from tfx_opt.analysis.constants import constant_ints
from tfx_opt.dialects.tfl.rules.optimize.operands import permutation_of, producer, sole_producer, static_shape
from tfx_opt.dialects.tfl.rules.optimize.replacements import ints, rebuild, reshape
from tfx_opt.dialects.tfl.rules.transposes import index_vector
from tfx_opt.ir import F32, I1, I32, I64, Builder, Operation, Value
from tfx_opt.ir.hazards import take_hazard
from tfx_opt.rewrite.rule_set import RuleSet

rules = RuleSet()
late = RuleSet()

_MASKS = ("begin_mask", "end_mask", "ellipsis_mask", "new_axis_mask", "shrink_axis_mask")
_MOST_SLICED_RANK = 5


def _is_unmasked_by_one(op: Operation) -> bool:
    """Whether a strided slice has no masks and no offset, and takes every element."""
    strides = constant_ints(op.operands[3])
    return set(strides or ()) == {1} and not any(map(op.get_int, _MASKS)) and not op.get_flag("offset")


@rules("tfl.strided_slice")
def strided_slice_as_slice(op: Operation, build: Builder) -> Value | None:
    x = op.operands[0]
    shape, (begin, end) = x.type.shape, map(constant_ints, op.operands[1:3])
    if not shape or not begin or not end or not len(begin) == len(end) == len(shape) <= _MOST_SLICED_RANK:
        return None
    is_inside = all(0 <= start < stop <= size for start, stop, size in zip(begin, end, shape))
    if not is_inside or not _is_unmasked_by_one(op) or x.type.element not in (F32, I1, I32, I64):
        return None
    sizes = ints(build, [stop - start for start, stop in zip(begin, end)], op.operands[1].type.element)
    return build("tfl.slice", x, op.operands[1], sizes, like=op)


@late("tfl.strided_slice")
def end_as_offset(op: Operation, build: Builder) -> Value | None:
    """An end that is a constant away from the beginning."""
    x, begin, end, strides = op.operands
    step = producer(end, "tfl.add", "tfl.sub")
    offsets, count = step and constant_ints(step.operands[1]), begin.type.size
    if not step or step.operands[0] is not begin or not offsets or not count or len(offsets) not in (1, count):
        return None
    fault = "is wrong if the beginning is negative" if step.name == "tfl.add" else "loses its sign"
    if not _is_unmasked_by_one(op) or not take_hazard(op, f"takes its end as an offset, which {fault}"):
        return None
    lengths = ints(build, offsets * (count // len(offsets)), end.type.element)
    return rebuild(build, op, [x, begin, lengths, strides], op.result.type, offset=True)


def _row_indices(indices: Value) -> list[int] | None:
    """The constant indices of a `gather_nd` or `scatter_nd` that takes whole rows."""
    return constant_ints(indices) if (indices.type.shape or ())[1:] == (1,) else None


@rules("tfl.gather_nd", "tfl.scatter_nd")
def every_row_in_order(op: Operation, build: Builder) -> Value | None:
    x, indices = op.operands if op.name == "tfl.gather_nd" else op.operands[1::-1]
    shape, rows = x.type.shape, _row_indices(indices)
    if not shape or not rows or x.type is not op.result.type or len(rows) != shape[0]:
        return None
    return x if rows == list(range(len(rows))) else None


def _doubled_rows(value: Value) -> Value | None:
    """The tensor of which `value` has each row twice."""
    gather = sole_producer(value, "tfl.gather_nd")
    shape, rows = gather and static_shape(gather.operands[0]), gather and _row_indices(gather.operands[1])
    if not gather or not shape or not rows or len(rows) != 2 * shape[0]:
        return None
    return gather.operands[0] if all(row == index // 2 for index, row in enumerate(rows)) else None


@rules("tfl.transpose")
def upscale_by_gathers(op: Operation, build: Builder) -> Value | None:
    """JAX doubles an image by bringing its height and then its width to the front, and gathering each row twice."""
    by_width = _doubled_rows(op.operands[0]) if permutation_of(op) == [1, 2, 0, 3] else None
    turn = by_width and sole_producer(by_width, "tfl.transpose")
    image = _doubled_rows(turn.operands[0]) if turn and permutation_of(turn) == [2, 1, 0, 3] else None
    if not image or image.type.element is not F32 or image.type.rank != 4:
        return None
    height, batch, width, channels = image.type.shape or ()
    if batch != 1:
        return None
    operands = reshape(build, image, (1, height, width, channels)), index_vector(build, [2 * height, 2 * width])
    return build("tfl.resize_nearest_neighbor", *operands, like=op, align_corners=False, half_pixel_centers=False)
