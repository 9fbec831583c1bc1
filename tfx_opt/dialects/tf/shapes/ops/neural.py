"""Convolutions, pooling, normalization and losses."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.dialects.tf import protos
from tfx_opt.dialects.tf.shapes.query import Query
from tfx_opt.dialects.tf.shapes.registry import shape_of
from tfx_opt.ir import DYNAMIC, Shape, StringAttr
from tfx_opt.shapes.dims import (
    VECTOR,
    Dims,
    at_least,
    broadcast,
    dim,
    divided,
    product,
    replaced,
    require,
    same_shape,
    same_size,
    times,
    window_count,
    with_rank,
)


def _channel_axis(op: Query, default_format: str | None = "NHWC") -> int:
    layout = op.str_attr("data_format", default_format)
    require(layout in ("NHWC", "NCHW", "NDHWC", "NCDHW"), f"has the unknown data format '{layout}'")
    return 1 if layout.startswith("NC") else -1


def _rank(op: Query) -> int:
    return 5 if "3D" in op.name else 4


def _spatial_axes(op: Query) -> range:
    return range(2, _rank(op)) if _channel_axis(op) == 1 else range(1, _rank(op) - 1)


def _slid(op: Query, window: Sequence[int], strides: Sequence[int], dilations: Sequence[int] | None = None) -> Shape:
    """The first operand's shape after a window slides over it. `window` has only the spatial sizes."""
    rank, padding = _rank(op), op.str_attr("padding")
    dilations = dilations or [1] * rank
    require(len(strides) == len(dilations) == rank, f"requires {rank} strides and dilations")
    amounts = op.ints_attr("explicit_paddings") if padding == "EXPLICIT" else [0] * 2 * rank
    sizes = list(op.ranked(0, rank))
    for axis, extent in zip(_spatial_axes(op), window, strict=True):
        padded = None if padding == "SAME" else amounts[2 * axis] + amounts[2 * axis + 1]
        sizes[axis] = window_count(sizes[axis], extent, strides[axis], padded, dilations[axis])
    return tuple(sizes)


@shape_of("Conv2D Conv3D _FusedConv2D")
def convolution(op: Query) -> Dims:
    if op.str_attr("filter_format", "HWIO") != "HWIO" or op.str_attr("data_format", "") == "NCHW_VECT_C":
        return None
    *window, _, depth = op.ranked(1, _rank(op))
    shape = _slid(op, window, op.ints_attr("strides"), op.ints_attr("dilations", []))
    if not op.is_thorough and op.op.name in ("tf.Conv2D", "tf.Conv3D"):
        # TensorFlow's pass wants the window's size even where SAME padding makes it irrelevant.
        for axis, extent in zip(_spatial_axes(op), window):
            shape = replaced(shape, axis, DYNAMIC) if extent == DYNAMIC else shape
    return replaced(shape, _channel_axis(op), depth)


@shape_of("DepthwiseConv2dNative")
def depthwise_convolution(op: Query) -> Dims:
    *window, depth, multiplier = op.ranked(1, 4)
    shape = _slid(op, window, op.ints_attr("strides"), op.ints_attr("dilations", []))
    channels = _channel_axis(op)
    return replaced(shape, channels, times(same_size(depth, shape[channels]), multiplier))


@shape_of("Conv2DBackpropInput")
def convolution_input_gradient(op: Query) -> Dims:
    """The sizes operand may hold the whole shape, or only the height and the width."""
    sizes, kernel, gradient, channels = op.shape_in(0), op.ranked(1, 4), op.ranked(2, 4), _channel_axis(op)
    if sizes is None:
        return replaced((gradient[0], DYNAMIC, DYNAMIC, DYNAMIC), channels, DYNAMIC)
    if len(sizes) == 2:
        return (gradient[0], kernel[2], *sizes) if channels == 1 else (gradient[0], *sizes, kernel[2])
    sizes = with_rank(sizes, 4)
    return gradient[0], *sizes[1:]


@shape_of("Conv3DBackpropInputV2 DepthwiseConv2dNativeBackpropInput AvgPoolGrad AvgPool3DGrad")
def sizes_in_first_operand(op: Query) -> Dims:
    return with_rank(op.shape_in(0), _rank(op))


@shape_of("Conv2DBackpropFilter Conv3DBackpropFilterV2 DepthwiseConv2dNativeBackpropFilter")
def sizes_in_second_operand(op: Query) -> Dims:
    return with_rank(op.shape_in(1), _rank(op))


@shape_of("Conv2DBackpropInputV2 Conv3DBackpropInput MaxPoolGrad MaxPoolGradV2 MaxPool3DGrad LRN")
def like_first_image(op: Query) -> Dims:
    return op.ranked(0, _rank(op))


@shape_of("Conv2DBackpropFilterV2 Conv3DBackpropFilter")
def like_filter(op: Query) -> Dims:
    return op.ranked(1, _rank(op))


@shape_of("LRNGrad")
def like_all_images(op: Query) -> Dims:
    return with_rank(same_shape(*op.shapes), 4)


def _pooled(op: Query, window: Sequence[int], strides: Sequence[int]) -> Shape:
    shape, channels = _slid(op, [window[axis] for axis in _spatial_axes(op)], strides), _channel_axis(op)
    padding = None if op.str_attr("padding") == "SAME" else 0
    return replaced(shape, channels, window_count(shape[channels], window[channels], strides[channels], padding))


@shape_of("AvgPool AvgPool3D MaxPool MaxPool3D MaxPoolWithArgmax MaxPoolGradGrad MaxPool3DGradGrad")
def pool(op: Query) -> Dims:
    return _pooled(op, op.ints_attr("ksize"), op.ints_attr("strides"))


@shape_of("MaxPoolV2 MaxPoolGradGradV2")
def pool_by_operands(op: Query) -> Dims:
    window, strides = op.ints(-2), op.ints(-1)
    return None if window is None or strides is None else _pooled(op, window, strides)


@shape_of("ExtractImagePatches")
def image_patches(op: Query) -> Dims:
    window = op.ints_attr("ksizes")[1:3]
    shape = _slid(op, window, op.ints_attr("strides"), op.ints_attr("rates"))
    space = (DYNAMIC, DYNAMIC) if DYNAMIC in shape[1:3] else shape[1:3]
    return shape[0], *space, times(shape[3], product(window))


@shape_of("BiasAdd BiasAddV1")
def bias_add(op: Query) -> Dims:
    channels = _channel_axis(op)
    shape, (depth,) = at_least(op.shape(0), 3 if channels == 1 else 2), op.ranked(1, 1)
    return shape and replaced(shape, channels, same_size(shape[channels], depth))


@shape_of("BiasAddGrad")
def bias_gradient(op: Query) -> Dims:
    channels = _channel_axis(op)
    return (dim(at_least(op.shape(0), 3 if channels == 1 else 2), channels),)


def _normalized(op: Query, vectors: Sequence[int]) -> tuple[Shape, Shape]:
    """The shapes of a batch normalization's image, and of its vectors with an entry for each channel."""
    channels = _channel_axis(op, None)
    image = op.ranked(0, len(op.str_attr("data_format")))
    depth = same_size(image[channels], *[op.ranked(index, 1)[0] for index in vectors])
    return replaced(image, channels, depth), (depth,)


@shape_of("FusedBatchNorm FusedBatchNormV2 FusedBatchNormV3 _FusedBatchNormEx")
def batch_norm(op: Query) -> list[Dims]:
    factor = op.op.get_float("exponential_avg_factor")
    ignores_moments = op.flag("is_training") and factor in (None, 1.0)
    image, vector = _normalized(op, (1, 2) if ignores_moments else (1, 2, 3, 4))
    return [image, vector, vector, vector, vector, None][: op.result_count]


@shape_of("FusedBatchNormGrad FusedBatchNormGradV2 FusedBatchNormGradV3")
def batch_norm_gradient(op: Query) -> list[Dims]:
    op.flag("is_training")
    image, vector = _normalized(op, (2, 3, 4))
    channels = _channel_axis(op)
    vector = (same_size(*vector, op.ranked(1, len(image))[channels]),)
    return [replaced(image, channels, *vector), vector, vector, (0,), (0,)]


@shape_of("BatchNormWithGlobalNormalization")
def global_batch_norm(op: Query) -> Dims:
    image = op.ranked(0, 4)
    return (*image[:3], same_size(image[3], *[op.ranked(index, 1)[0] for index in range(1, 5)]))


@shape_of("SoftmaxCrossEntropyWithLogits")
def cross_entropy(op: Query) -> list[Dims]:
    logits, labels = op.shapes
    if logits is None and labels is None:
        return [VECTOR, (DYNAMIC, DYNAMIC)]
    shape = with_rank(broadcast(logits or (DYNAMIC, DYNAMIC), labels or (DYNAMIC, DYNAMIC)), 2)
    return [shape[:1], shape]


@shape_of("SparseSoftmaxCrossEntropyWithLogits")
def sparse_cross_entropy(op: Query) -> list[Dims]:
    batch, classes = op.ranked(0, 2)
    batch = same_size(batch, *op.ranked(1, 1))
    return [(batch,), (batch, classes)]


@shape_of("UniformQuantizedConvolution UniformQuantizedConvolutionHybrid")
def quantized_convolution(op: Query) -> Dims:
    image, kernel = at_least(op.shape(0), 2), op.shape(1)
    if image is None or kernel is None:
        return None
    count = len(with_rank(kernel, len(image))) - 2
    axes = quantized_convolution_axes(op.attribute("dimension_numbers", StringAttr).data, count)
    strides, spacings, dilations = [
        op.ints_attr(name) or [1] * count for name in ("window_strides", "lhs_dilation", "rhs_dilation")
    ]
    amounts = op.ints_attr("explicit_padding") or [0] * 2 * count
    sizes = {
        axes.output_batch_dimension: divided(image[axes.input_batch_dimension], op.int_attr("batch_group_count")),
        axes.output_feature_dimension: kernel[axes.kernel_output_feature_dimension],
    }
    for index, axis in enumerate(axes.output_spatial_dimensions):
        size, extent = image[axes.input_spatial_dimensions[index]], kernel[axes.kernel_spatial_dimensions[index]]
        spread = size if size <= 0 else (size - 1) * spacings[index] + 1
        padding = None if op.str_attr("padding") == "SAME" else amounts[2 * index] + amounts[2 * index + 1]
        sizes[axis] = window_count(spread, extent, strides[index], padding, dilations[index])
    return tuple([sizes.get(axis, DYNAMIC) for axis in range(len(image))])


def quantized_convolution_axes(data: bytes, spatial_count: int) -> protos.Proto:
    """By default, channels come before space."""
    message = "UniformQuantizedConvolutionDimensionNumbersAttr"
    if data:
        return protos.decode(message, data)
    spatial = {f"{owner}_spatial_dimensions": range(2, 2 + spatial_count) for owner in ("input", "kernel", "output")}
    features = {f"{owner}_feature_dimension": 1 for owner in ("input", "kernel_input", "output")}
    return protos.new(message, **spatial, **features)
