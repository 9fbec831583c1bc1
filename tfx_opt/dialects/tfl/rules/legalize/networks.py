"""Products, convolutions and the other layers."""

from __future__ import annotations

import math

from tfx_opt.dialects.tf.rules.building import splat, tf
from tfx_opt.dialects.tf.rules.lowering.steps import (
    Term,
    cast,
    require,
    reshape,
    scalar,
    shape_of,
    shaped,
    static_shape,
    vector,
)
from tfx_opt.dialects.tfl.rules.legalize.conversion import LEGALIZE, PLAIN, as_i32, no_value, permuted, tfl
from tfx_opt.dialects.tfl.rules.legalize.windows import (
    explicit_paddings,
    has_channels_first,
    sliding_of,
    spatial,
    with_channels_last,
)
from tfx_opt.ir import DYNAMIC, F32, I32, Operation, Value
from tfx_opt.rewrite.drafting import Draft
from tfx_opt.rewrite.expressions import OpExpression

_MOST_MATRIX_AXES = 5


def _without_terms(x: Value, y: Value, node: Operation) -> OpExpression | None:
    """A dense layer of no inputs miscounts its rows and skips its bias. Sums of nothing are the zeros to give."""
    left = -2 if node.get_flag("transpose_a") or node.get_flag("adj_x") else -1
    right = -1 if node.get_flag("transpose_b") or node.get_flag("adj_y") else -2
    depths = [factor.type.shape[axis] for factor, axis in ((x, left), (y, right)) if factor.type.shape]
    if 0 not in depths or not x.type.element is y.type.element is node.result.type.element:
        return None
    rows = tf.ExpandDims(tf.Sum(x, scalar(left, I32), keep_dims=False), scalar(-1, I32))
    columns = tf.ExpandDims(tf.Sum(y, scalar(right, I32), keep_dims=False), scalar(-2, I32))
    return tf.Mul(rows, columns)


@LEGALIZE.op("tf.MatMul")
def multiply_matrices(x: Value, y: Value, *, node: Operation, draft: Draft) -> Term:
    if (zeros := _without_terms(x, y, node)) is not None:
        return zeros
    rows = draft(permuted(x, (1, 0))) if node.get_flag("transpose_a") else x
    weights = y if node.get_flag("transpose_b") else draft(permuted(y, (1, 0)))
    return tfl.fully_connected(rows, weights, no_value(), keep_num_dims=False, weights_format="DEFAULT", **PLAIN)


@LEGALIZE.op("tf.BatchMatMul", "tf.BatchMatMulV2", "tf.BatchMatMulV3")
def multiply_batches(x: Value, y: Value, *, node: Operation) -> Term:
    if (zeros := _without_terms(x, y, node)) is not None:
        return zeros
    return tfl.batch_matmul(x, y, adj_x=node.get_flag("adj_x"), adj_y=node.get_flag("adj_y"))


@LEGALIZE.op("tf.BatchMatMul", "tf.BatchMatMulV2", "tf.BatchMatMulV3")
def multiply_by_one_matrix(x: Value, y: Value, *, node: Operation, draft: Draft) -> Term:
    """A dense layer takes any number of axes."""
    require(y.type.rank == 2 and y.type.element is F32 and not node.get_flag("adj_x"), "it is no dense layer")
    weights = y if node.get_flag("adj_y") else draft(permuted(y, (1, 0)))
    return tfl.fully_connected(x, weights, no_value(), keep_num_dims=True, weights_format="DEFAULT", **PLAIN)


@LEGALIZE.op("tf.BatchMatMul", "tf.BatchMatMulV2", "tf.BatchMatMulV3")
def multiply_merged_batches(x: Value, y: Value, *, node: Operation, draft: Draft) -> Term:
    """The kernel has at most three axes of batches."""
    shape = static_shape(node.result)
    require(len(shape) > _MOST_MATRIX_AXES, "it has few axes")

    def merged(factor: Value) -> Term:
        matrix = static_shape(factor)[-2:]
        if factor.type.shape != (*shape[:-2], *matrix):
            factor = draft(tf.BroadcastTo(factor, vector([*shape[:-2], *matrix])))
        return reshape(factor, [math.prod(shape[:-2]), *matrix])

    product = tfl.batch_matmul(merged(x), merged(y), adj_x=node.get_flag("adj_x"), adj_y=node.get_flag("adj_y"))
    return reshape(draft(product.typed(shaped([math.prod(shape[:-2]), *shape[-2:]], node.result))), shape)


def _dilations(node: Operation, axes: str) -> dict[str, object]:
    return {f"dilation_{axis}_factor": factor for axis, factor in zip(axes, spatial(node, "dilations"))}


def _sizes_with_channels_last(node: Operation, sizes: Value) -> object:
    rank = len(node.get_str("data_format") or "")
    require(sizes.type.size in (None, rank), f"TFLite needs all {rank} sizes of its result")
    if not has_channels_first(node):
        return as_i32(sizes)
    return tfl.gather(as_i32(sizes), vector([0, *range(2, rank), 1], I32), axis=0, batch_dims=0)


@LEGALIZE.op("tf.Conv2D", "tf.DepthwiseConv2dNative")
def convolution(x: Value, filter: Value, *, node: Operation, draft: Draft) -> Term:
    """For those that `tfl-prepare-tf` leaves, which have their channels first or a narrow type."""
    require(filter.type.has_static_shape, "TFLite needs the shape of its filter to be known")
    height, width, inputs, outputs = static_shape(filter)
    sliding = sliding_of(node, "hw") | _dilations(node, "hw")
    if node.name == "tf.Conv2D":
        builtin, weights = tfl.conv_2d, permuted(filter, (3, 0, 1, 2))
    else:
        sliding["depth_multiplier"], outputs = outputs, inputs * outputs
        builtin, weights = tfl.depthwise_conv_2d, tfl.reshape(filter, vector([1, height, width, outputs], I32))
    bias = splat(shaped([outputs], x), 0)
    return with_channels_last(node, draft, x, lambda x: builtin(x, weights, bias, **sliding))


@LEGALIZE.op("tf.Conv2D", "tf.DepthwiseConv2dNative")
def pad_and_convolve(x: Value, filter: Value, *, node: Operation, **attributes: object) -> Term:
    attributes |= {"padding": "VALID", "explicit_paddings": None}
    return OpExpression(node.name, [tf.Pad(x, explicit_paddings(node)), filter], attributes)


def _dilated(filter: Value, dilations: list[int]) -> Term:
    """With zeros between its taps."""
    factors = [*dilations, 1, 1]
    shape = [(size - 1) * factor + 1 for size, factor in zip(static_shape(filter), factors)]
    return tfl.dilate(filter, vector(factors, I32), scalar(0, filter.type.element)).typed(shaped(shape, filter))


@LEGALIZE.op("tf.Conv2DBackpropInput")
def transposed_convolution(sizes: Value, filter: Value, x: Value, *, node: Operation, draft: Draft) -> Term:
    sliding, shape = sliding_of(node, "hw"), _sizes_with_channels_last(node, sizes)
    if (dilations := spatial(node, "dilations")) != [1, 1]:
        filter = draft(_dilated(filter, dilations))
    weights = draft(permuted(filter, (2, 0, 1, 3)))
    return with_channels_last(node, draft, x, lambda x: tfl.transpose_conv(shape, weights, x, no_value(), **sliding))


@LEGALIZE.op("tf.Conv3D")
def volume_convolution(x: Value, filter: Value, *, node: Operation, draft: Draft) -> Term:
    sliding = sliding_of(node, "dhw") | _dilations(node, "dhw")
    return with_channels_last(node, draft, x, lambda x: tfl.conv_3d(x, filter, no_value(), **sliding))


@LEGALIZE.op("tf.Conv3DBackpropInputV2")
def transposed_volume_convolution(sizes: Value, filter: Value, x: Value, *, node: Operation, draft: Draft) -> Term:
    sliding, shape = sliding_of(node, "dhw") | _dilations(node, "dhw"), _sizes_with_channels_last(node, sizes)

    def padded(x: Value) -> OpExpression:
        return tfl.conv_3d_transpose(shape, filter, x, no_value(), **sliding)

    def cropped(x: Value) -> OpExpression:
        *window, channels, _ = static_shape(filter)
        steps, given = spatial(node, "strides"), draft(shape_of(x))
        overhang = [max(width - step, 0) for width, step in zip(window, steps)]
        whole = draft(tf.AddV2(tf.Mul(given, vector([1, *steps, 0], I32)), vector([0, *overhang, channels], I32)))
        excess = tf.Sub(tf.Sub(whole, shape), vector([0, *[max(s - w, 0) for w, s in zip(window, steps)], 0], I32))
        begin = tf.FloorDiv(tf.Maximum(excess, 0), 2)
        y = tfl.conv_3d_transpose(whole, filter, x, no_value(), **sliding | {"padding": "VALID"})
        return tfl.slice(y.typed(shaped([*[DYNAMIC] * 4, channels], x)), begin, shape)

    return with_channels_last(node, draft, x, cropped if _may_pad_unevenly(node) else padded)


def _may_pad_unevenly(node: Operation) -> bool:
    """TFLite's CONV_3D_TRANSPOSE pads the end of the depth by what is meant for the height."""
    if node.get_str("padding") != "SAME" or spatial(node, "dilations") != [1, 1, 1]:
        return False
    sizes = (node.result.type.shape or (DYNAMIC,) * 5)[2 if has_channels_first(node) else 1 :]
    paddings = set()
    for size, width, step in zip(sizes[:2], static_shape(node.operands[1]), spatial(node, "strides")):
        last_steps = range(1, step + 1) if size == DYNAMIC else [(size - 1) % step + 1]
        paddings |= {max(width - last, 0) // 2 for last in last_steps}
    return len(paddings) > 1


@LEGALIZE.op("tf.DepthToSpace", "tf.SpaceToDepth")
def move_blocks(x: Value, *, node: Operation, draft: Draft, block_size: int) -> Term:
    builtin = tfl.depth_to_space if node.name == "tf.DepthToSpace" else tfl.space_to_depth
    return with_channels_last(node, draft, x, lambda x: builtin(x, block_size=block_size))


@LEGALIZE.op("tf.LRN")
def normalize_locally(x: Value, *, depth_radius: int, **numbers: object) -> Term:
    return tfl.local_response_normalization(x, radius=depth_radius, **numbers)


LEGALIZE.rename({"tf.ResizeNearestNeighbor": "tfl.resize_nearest_neighbor"})


@LEGALIZE.op("tf.ResizeBilinear")
def resize_bilinear(images: Value, size: Value, **flags: object) -> Term:
    """TensorFlow's gives `f32`, whatever it takes."""
    return tfl.resize_bilinear(cast(images, F32), size, **flags)
