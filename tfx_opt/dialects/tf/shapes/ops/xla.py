"""The ops that mirror XLA's instructions."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.dialects.tf import protos
from tfx_opt.dialects.tf.shapes.query import Query
from tfx_opt.dialects.tf.shapes.registry import shape_of
from tfx_opt.ir import DYNAMIC, Shape, StringAttr
from tfx_opt.shapes.dims import (
    SCALAR,
    Dims,
    divided,
    plus,
    replaced,
    require,
    same_shape,
    same_size,
    unknown,
    window_count,
)


def _dimension_numbers(op: Query, kind: str) -> protos.Proto:
    return protos.decode(f"xla.{kind}DimensionNumbers", op.attribute("dimension_numbers", StringAttr).data)


def _without(shape: Shape, axes: Sequence[int]) -> Shape:
    require(all(0 <= axis < len(shape) for axis in axes), "names a dimension that its operand lacks")
    return tuple([size for axis, size in enumerate(shape) if axis not in axes])


@shape_of("""
    XlaAllReduce XlaDynamicUpdateSlice XlaReducePrecision XlaScatter XlaSelectAndScatter XlaSort
    SetStaticDimensionBounds
""")
def like_first_operand(op: Query) -> Dims:
    return op.shape(0)


@shape_of("XlaKeyValueSort XlaVariadicSort")
def like_each_operand(op: Query) -> list[Dims]:
    return op.shapes[: op.result_count]


@shape_of("XlaReplicaId")
def scalar(op: Query) -> Dims:
    return SCALAR


@shape_of("XlaRecvFromHost")
def received(op: Query) -> Dims:
    return op.shape_attr("shape")


@shape_of("XlaHostCompute")
def host_compute(op: Query) -> list[Dims] | None:
    return None if op.has("shape_inference_graph") else op.shapes_attr("shapes") or None


@shape_of("XlaSpmdShardToFullShape")
def full_shape(op: Query) -> Dims:
    return op.shape_attr("full_shape")


@shape_of("XlaSpmdFullToShardShape")
def shard_shape(op: Query) -> Dims:
    shape, only_axis = op.shape(0), op.int_attr("dim")
    sharding = protos.decode("xla.OpSharding", op.attribute("manual_sharding", StringAttr).data)
    if shape is None or not sharding.tile_assignment_dimensions:
        return shape
    tiles = sharding.tile_assignment_dimensions
    return tuple(
        [
            window_count(size, 1, tiles[axis], None) if only_axis in (-1, axis) else size
            for axis, size in enumerate(shape)
        ]
    )


@shape_of("XlaSetDynamicDimensionSize")
def dynamic_dimension(op: Query) -> Dims:
    shape = op.shape(0)
    if shape is None:
        return None
    axis = op.integer(1)
    return unknown(len(shape)) if axis is None else replaced(shape, axis, DYNAMIC)


@shape_of("XlaDynamicSlice")
def dynamic_slice(op: Query) -> Dims:
    shape = op.shape(0)
    return same_shape(op.shape_in(2), None if shape is None else unknown(len(shape)))


@shape_of("XlaRngBitGenerator")
def random_bits(op: Query) -> list[Dims]:
    return [op.shape(1), op.shape_in(2)]


@shape_of("XlaBroadcastHelper")
def broadcast_helper(op: Query) -> list[Dims] | None:
    """The operand of lower rank is spread over the named dimensions of the other."""
    left, right, axes = op.shape(0), op.shape(1), op.ints(2)
    if left is None or right is None or axes is None:
        return None
    if not axes:
        return [left, right]
    sizes = dict(zip(axes, right if len(left) >= len(right) else left, strict=True))
    spread = tuple([sizes.get(axis, 1) for axis in range(max(len(left), len(right)))])
    return [left, spread] if len(left) >= len(right) else [spread, right]


@shape_of("XlaVariadicReduceV2")
def reduce_(op: Query) -> Dims:
    shape = same_shape(*op.shapes[: op.result_count])
    return None if shape is None else _without(shape, op.ints_attr("dimensions_to_reduce"))


@shape_of("XlaReduce XlaVariadicReduce")
def older_reduce(op: Query) -> Dims:
    """TensorFlow gives these only a rank, until `canonicalize` upgrades them."""
    shape = reduce_(op)
    return None if shape is None else unknown(len(shape))


@shape_of("XlaConv")
def older_convolution(op: Query) -> Dims:
    shape = op.shape(0)
    return None if shape is None else unknown(len(shape))


@shape_of("XlaPad")
def pad(op: Query) -> Dims:
    shape, low, high, interior = op.shape(0), op.ints(2), op.ints(3), op.ints(4)
    if shape is None or low is None or high is None or interior is None:
        return None if shape is None else unknown(len(shape))
    columns = zip(shape, low, high, interior, strict=True)
    return tuple([plus(size, before + after + max(size - 1, 0) * gap) for size, before, after, gap in columns])


def _windows(op: Query, sizes: Sequence[int], window: Sequence[int], indices: Sequence[int]) -> Shape | None:
    """`indices` are those of the operands with the strides, the padding, and the base's and window's dilations."""
    strides, padding, base_dilations, dilations = map(op.ints, indices)
    if strides is None or padding is None or base_dilations is None or dilations is None:
        return None
    require(len(padding) == 2 * len(sizes) == 2 * len(window), "needs a window and padding for each dimension")
    counts = []
    for axis, (size, extent) in enumerate(zip(sizes, window)):
        stride, spacing, dilation = [values[axis] if values else 1 for values in (strides, base_dilations, dilations)]
        require(min(stride, spacing, dilation) > 0, "strides and dilations must be positive")
        padded = (size and (size - 1) * spacing + 1) + padding[2 * axis] + padding[2 * axis + 1]
        count = max((padded - ((extent - 1) * dilation + 1)) // stride + 1, 0)
        counts.append(DYNAMIC if DYNAMIC in (size, extent) else count)
    return tuple(counts)


@shape_of("XlaReduceWindow")
def reduce_window(op: Query) -> Dims:
    shape, window = op.shape(0), op.ints(2)
    if shape is None:
        return None
    return (window and _windows(op, shape, window, (3, 6, 4, 5))) or unknown(len(shape))


@shape_of("XlaConvV2")
def convolution(op: Query) -> Dims:
    """The wording of these errors is TensorFlow's, and its pass reports them."""
    image, kernel, groups = op.shape(0), op.shape(1), op.integer(6)
    if image is None or kernel is None or groups is None or DYNAMIC in image + kernel:
        return None
    require(groups > 0, f"feature_group_count must be a positive number, got {groups}")
    for name, shape in (("input", image), ("kernel", kernel)):
        require(
            len(shape) > 2,
            f"{name} tensor argument is {len(shape)} which is invalid, "
            f"since {name} tensor argument must has a rank greater than 2.",
        )
    require(len(image) == len(kernel), "both input tensor and kernel tensor must have same number of dimensions.")
    axes = _dimension_numbers(op, "Convolution")
    features, depth = image[axes.input_feature_dimension], kernel[axes.kernel_output_feature_dimension]
    per_group = kernel[axes.kernel_input_feature_dimension]
    require(
        per_group * groups == features,
        f"Expected the size of kernel_input_features (value {per_group}) in rhs times feature_group_count "
        f"(value {groups}) in lhs should equal the size of the z dimension (value {features}) in lhs.",
    )
    require(
        depth % groups == 0,
        f"Expected output feature dimension (value {depth}) to be divisible by feature_group_count (value {groups}).",
    )
    window = [kernel[axis] for axis in axes.kernel_spatial_dimensions]
    spatial = _windows(op, [image[axis] for axis in axes.input_spatial_dimensions], window, (2, 3, 4, 5))
    if spatial is None:
        return None
    batch = divided(image[axes.input_batch_dimension], op.int_attr("batch_group_count", 1))
    sizes = {axes.output_batch_dimension: batch, axes.output_feature_dimension: depth}
    sizes.update(zip(axes.output_spatial_dimensions, spatial, strict=True))
    return tuple([sizes.get(axis, DYNAMIC) for axis in range(len(image))])


@shape_of("XlaGather")
def gather(op: Query) -> Dims:
    """The dimensions of one slice go where `offset_dims` says, and those of the indices fill the rest."""
    indices, slice_sizes = op.shape(1), op.ints(2)
    if indices is None or slice_sizes is None or op.operand_type(0).size is None:
        return None
    axes = _dimension_numbers(op, "Gather")
    offsets = _without(tuple(slice_sizes), [*axes.collapsed_slice_dims, *axes.operand_batching_dims])
    sizes = [size for axis, size in enumerate(indices) if axis != axes.index_vector_dim]
    for axis, size in sorted(zip(axes.offset_dims, offsets, strict=True)):
        sizes.insert(axis, size)
    return tuple(sizes)


@shape_of("XlaDot XlaDotV2")
def dot(op: Query) -> Dims:
    left, right = op.shapes
    if left is None or right is None:
        return None
    axes = _dimension_numbers(op, "Dot")
    pairs = zip(axes.lhs_batch_dimensions, axes.rhs_batch_dimensions, strict=True)
    return (
        *[same_size(left[ours], right[theirs]) for ours, theirs in pairs],
        *_without(left, [*axes.lhs_batch_dimensions, *axes.lhs_contracting_dimensions]),
        *_without(right, [*axes.rhs_batch_dimensions, *axes.rhs_contracting_dimensions]),
    )
