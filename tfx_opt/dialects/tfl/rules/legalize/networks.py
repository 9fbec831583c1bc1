"""Products, convolutions, pools and the other layers. `tfl-prepare-tf` has done the plain 2D convolutions."""

from __future__ import annotations

from collections.abc import Callable

from tfx_opt.dialects.tf.rules.lowering.steps import Term, cast, require
from tfx_opt.dialects.tfl.rules.legalize.conversion import LEGALIZE, PLAIN, as_i32, no_value, permuted, tfl
from tfx_opt.ir import F32, Operation, TensorType, Value
from tfx_opt.rewrite.drafting import Draft
from tfx_opt.rewrite.expressions import OpExpression


@LEGALIZE.op("tf.MatMul")
def multiply_matrices(x: Value, y: Value, *, node: Operation, draft: Draft) -> Term:
    rows = draft(permuted(x, (1, 0))) if node.get_flag("transpose_a") else x
    weights = y if node.get_flag("transpose_b") else draft(permuted(y, (1, 0)))
    return tfl.fully_connected(rows, weights, no_value(), keep_num_dims=False, weights_format="DEFAULT", **PLAIN)


@LEGALIZE.op("tf.BatchMatMul", "tf.BatchMatMulV2", "tf.BatchMatMulV3")
def multiply_batches(x: Value, y: Value, *, node: Operation) -> Term:
    return tfl.batch_matmul(x, y, adj_x=node.get_flag("adj_x"), adj_y=node.get_flag("adj_y"))


def _has_channels_first(node: Operation) -> bool:
    require(node.get_str("data_format") != "NCHW_VECT_C", "TFLite has no layout NCHW_VECT_C")
    return (node.get_str("data_format") or "").startswith("NC")


def spatial(node: Operation, name: str) -> list[int]:
    """An attribute that has a number for each axis, without those of the batch and the channels."""
    numbers = node.get_ints(name) or []
    require(len(numbers) == len(node.get_str("data_format") or ""), f"its {name} do not match its layout")
    channels = numbers.pop(1 if _has_channels_first(node) else -1)
    require(numbers.pop(0) == channels == 1, f"TFLite needs its {name} to be 1 along the batch and the channels")
    return numbers


def _padding(node: Operation) -> str:
    require(node.get_str("padding") != "EXPLICIT", "TFLite has this op only with SAME or VALID padding")
    return node.get_str("padding") or ""


def _with_channels_last(node: Operation, draft: Draft, x: Value, layer: Callable[[Value], OpExpression]) -> Term:
    """`layer` of `x`, between transposes if the op has its channels first."""
    if not _has_channels_first(node):
        return layer(x)
    rank, type = len(node.get_str("data_format") or ""), node.result.type
    order = (0, *range(2, rank), 1)
    require(type.rank in (None, rank), "its result does not match its layout")
    inner = TensorType(type.shape and tuple([type.shape[axis] for axis in order]), type.element)
    y = draft(layer(draft(permuted(x, order))).typed(inner))
    return permuted(y, (0, rank - 1, *range(1, rank - 1)))


@LEGALIZE.op("tf.AvgPool", "tf.MaxPool")
def pool(x: Value, *, node: Operation, draft: Draft) -> Term:
    builtin = tfl.max_pool_2d if node.name == "tf.MaxPool" else tfl.average_pool_2d
    window = dict(zip(("filter_height", "filter_width"), spatial(node, "ksize")))
    sliding = _strides(node, "hw") | window
    return _with_channels_last(node, draft, x, lambda x: builtin(x, **sliding))


def _strides(node: Operation, axes: str) -> dict[str, object]:
    strides = {f"stride_{axis}": stride for axis, stride in zip(axes, spatial(node, "strides"))}
    return {**strides, "padding": _padding(node), **PLAIN}


def _dilations(node: Operation) -> dict[str, object]:
    return {f"dilation_{axis}_factor": factor for axis, factor in zip("dhw", spatial(node, "dilations"))}


def _sizes_with_channels_last(node: Operation, sizes: Value) -> object:
    rank = len(node.get_str("data_format") or "")
    require(sizes.type.size in (None, rank), f"TFLite needs all {rank} sizes of its result")
    if not _has_channels_first(node):
        return as_i32(sizes)
    return tfl.gather(as_i32(sizes), [0, *range(2, rank), 1], axis=0, batch_dims=0)


@LEGALIZE.op("tf.Conv2DBackpropInput")
def transposed_convolution(sizes: Value, filter: Value, x: Value, *, node: Operation, draft: Draft) -> Term:
    require(spatial(node, "dilations") == [1, 1], "TFLite's TRANSPOSE_CONV has no dilations")
    sliding, shape = _strides(node, "hw"), _sizes_with_channels_last(node, sizes)
    weights = draft(permuted(filter, (2, 0, 1, 3)))
    return _with_channels_last(node, draft, x, lambda x: tfl.transpose_conv(shape, weights, x, no_value(), **sliding))


@LEGALIZE.op("tf.Conv3D")
def volume_convolution(x: Value, filter: Value, *, node: Operation, draft: Draft) -> Term:
    sliding = _strides(node, "dhw") | _dilations(node)
    return _with_channels_last(node, draft, x, lambda x: tfl.conv_3d(x, filter, no_value(), **sliding))


@LEGALIZE.op("tf.Conv3DBackpropInputV2")
def transposed_volume_convolution(sizes: Value, filter: Value, x: Value, *, node: Operation, draft: Draft) -> Term:
    sliding, shape = _strides(node, "dhw") | _dilations(node), _sizes_with_channels_last(node, sizes)
    return _with_channels_last(node, draft, x, lambda x: tfl.conv_3d_transpose(shape, filter, x, no_value(), **sliding))


@LEGALIZE.op("tf.DepthToSpace", "tf.SpaceToDepth")
def move_blocks(x: Value, *, node: Operation, draft: Draft, block_size: int) -> Term:
    builtin = tfl.depth_to_space if node.name == "tf.DepthToSpace" else tfl.space_to_depth
    return _with_channels_last(node, draft, x, lambda x: builtin(x, block_size=block_size))


@LEGALIZE.op("tf.LRN")
def normalize_locally(x: Value, *, depth_radius: int, **numbers: object) -> Term:
    return tfl.local_response_normalization(x, radius=depth_radius, **numbers)


LEGALIZE.rename({"tf.ResizeNearestNeighbor": "tfl.resize_nearest_neighbor"})


@LEGALIZE.op("tf.ResizeBilinear")
def resize_bilinear(images: Value, size: Value, **flags: object) -> Term:
    """TensorFlow's gives `f32`, whatever it takes."""
    return tfl.resize_bilinear(cast(images, F32), size, **flags)
