"""XLA's convolutions and gathers, which models from JAX have, as the `tf` ops that TFLite knows."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.dialects.tf.rules.building import tf
from tfx_opt.dialects.tf.rules.lowering.steps import (
    Steps,
    Term,
    known_ints,
    lowers,
    ranked_shape,
    require,
    scalar,
    shaped,
    static_shape,
    vector,
)
from tfx_opt.dialects.tf.rules.lowering.xla_axes import dimension_numbers
from tfx_opt.ir import DYNAMIC, I32, I64, Operation, Value
from tfx_opt.rewrite.rule_set import RuleSet

XLA = RuleSet()


def _in_order(steps: Steps, x: Value, order: Sequence[int]) -> Value:
    require(sorted(order) == list(range(len(ranked_shape(x)))), "its dimension numbers do not name each axis once")
    return x if list(order) == sorted(order) else steps(tf.Transpose(x, vector(order, I32)))


@lowers(XLA, "tf.XlaConv", "tf.XlaConvV2")
def convolve(op: Operation, steps: Steps) -> Term:
    """Of one or two spatial axes, in any layout. The shapes alone tell `tf.Conv2D` how many groups there are."""
    strides, amounts, image_dilations, dilations, groups = map(known_ints, op.operands[2:])
    axes, count = dimension_numbers(op, "Convolution"), len(strides)
    require(count in (1, 2) and len(amounts) == 2 * len(dilations) == 2 * count, "it has no one or two spatial axes")
    require(set(image_dilations) == {1} and min(amounts) >= 0, "it dilates or crops its image")
    require(op.get_int("batch_group_count") in (None, 1), "it has groups in its batch")
    image_axes = [axes.input_batch_dimension, *axes.input_spatial_dimensions, axes.input_feature_dimension]
    filter_axes = [*axes.kernel_spatial_dimensions, axes.kernel_input_feature_dimension]
    image = _in_order(steps, op.operands[0], image_axes)
    filter = _in_order(steps, op.operands[1], [*filter_axes, axes.kernel_output_feature_dimension])
    require(image.type.rank == filter.type.rank == count + 2, "its operands do not fit its strides")
    require([ranked_shape(image)[-1]] == [static_shape(filter)[-2] * each for each in groups], "its groups do not fit")
    if count == 1:
        image, filter = steps(tf.ExpandDims(image, scalar(1, I32))), steps(tf.ExpandDims(filter, scalar(0, I32)))
        strides, dilations, amounts = [1, *strides], [1, *dilations], [0, 0, *amounts]
    require(min(strides + dilations) > 0, "a step is not positive")

    padding = _padding(ranked_shape(image)[1:3], static_shape(filter)[:2], strides, dilations, amounts)
    geometry = {"strides": [1, *strides, 1], "dilations": [1, *dilations, 1], "padding": padding}
    explicit = [0, 0, *amounts, 0, 0] if padding == "EXPLICIT" else []
    result = steps(tf.Conv2D(image, filter, explicit_paddings=explicit, **geometry))
    require(result.type.element is op.result.type.element, "its result has another element type")
    if count == 1:
        result = steps(tf.Squeeze(result, squeeze_dims=[1]))
    places = [axes.output_batch_dimension, *axes.output_spatial_dimensions, axes.output_feature_dimension]
    require(sorted(places) == list(range(count + 2)), "its dimension numbers do not name each axis once")
    return _in_order(steps, result, [places.index(axis) for axis in range(count + 2)])


def _padding(
    sizes: Sequence[int], window: Sequence[int], strides: list[int], dilations: list[int], amounts: list[int]
) -> str:
    same = []
    for size, taps, stride, dilation in zip(sizes, window, strides, dilations):
        total = max((taps - 1) * dilation + 1 - (size % stride or stride), 0)
        same += [total // 2, total - total // 2] if size != DYNAMIC or stride == 1 else [DYNAMIC] * 2
    if not any(amounts):
        return "VALID"
    return "SAME" if amounts == same else "EXPLICIT"


@lowers(XLA, "tf.XlaGather")
def gather_one_slice(op: Operation, steps: Steps) -> Term:
    """XLA moves a slice that would reach outside its operand."""
    x, starts, sizes = op.operands[0], known_ints(op.operands[1]), known_ints(op.operands[2])
    axes, shape = dimension_numbers(op, "Gather"), static_shape(x)
    require(op.operands[1].type.rank == 1 and axes.index_vector_dim == 0, "it takes several slices")
    require(len(sizes) == len(shape) and len(starts) == len(axes.start_index_map), "its operands do not fit")
    require(not axes.operand_batching_dims, "it has a batch")
    start_of = dict(zip(axes.start_index_map, starts))
    begin = [max(min(start_of.get(axis, 0), shape[axis] - size), 0) for axis, size in enumerate(sizes)]
    end = [start + size for start, size in zip(begin, sizes)]
    dropped = sum(1 << axis for axis in range(len(shape)) if axis in axes.collapsed_slice_dims)
    masks = {"begin_mask": 0, "end_mask": 0, "ellipsis_mask": 0, "new_axis_mask": 0, "shrink_axis_mask": dropped}
    return tf.StridedSlice(x, vector(begin), vector(end), vector([1] * len(shape)), **masks)


@lowers(XLA, "tf.XlaGather")
def gather_along_one_axis(op: Operation, steps: Steps) -> Term:
    """Whole slices, as an embedding takes them. XLA clamps the indices."""
    x, indices, sizes = op.operands[0], op.operands[1], known_ints(op.operands[2])
    axes, shape, index_shape = dimension_numbers(op, "Gather"), static_shape(x), ranked_shape(indices)
    require(len(axes.start_index_map) == 1 and not axes.operand_batching_dims, "it indexes several axes")
    axis, rank = axes.start_index_map[0], axes.index_vector_dim
    require(list(axes.collapsed_slice_dims) == [axis] and 0 <= axis < len(shape), "it keeps the indexed axis")
    require(sizes == [*shape[:axis], 1, *shape[axis + 1 :]], "its slices are not whole")
    require(0 <= rank <= len(index_shape) and index_shape[rank:] in ((), (1,)), "its index vectors do not come last")
    require(list(axes.offset_dims) == [*range(axis), *range(axis + rank, len(shape) - 1 + rank)], "it moves axes")
    require(indices.type.element in (I32, I64), "its indices are of another type")
    if index_shape[rank:]:
        indices = steps(tf.Squeeze(indices, squeeze_dims=[rank]).typed(shaped(index_shape[:rank], indices)))
    inside = tf.Minimum(tf.Maximum(indices, 0), shape[axis] - 1)
    return tf.GatherV2(x, inside, scalar(axis, I32), batch_dims=0)
