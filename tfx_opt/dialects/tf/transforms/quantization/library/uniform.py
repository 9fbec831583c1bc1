"""The templates of the op set UNIFORM_QUANTIZED, whose ops take scales and zero points themselves."""

from __future__ import annotations

from typing import Any

from tfx_opt.dialects.quant.parameters import range_of
from tfx_opt.dialects.quant.types import UniformType
from tfx_opt.dialects.tf.ops.tf_type import TFType
from tfx_opt.dialects.tf.rules.building import tf
from tfx_opt.dialects.tf.rules.lowering.steps import Steps, shape_of, vector
from tfx_opt.dialects.tf.transforms.quantization import spots
from tfx_opt.dialects.tf.transforms.quantization.layers import CONVOLUTIONS, Layer
from tfx_opt.dialects.tf.transforms.quantization.library.operands import (
    Grid,
    Operands,
    activated,
    like_original,
    reshaped,
    stored_element,
)
from tfx_opt.dialects.tf.transforms.quantization.xla_numbers import convolution_numbers
from tfx_opt.ir import DYNAMIC, F32, I32, TensorType, Type, Value

QINT8, QINT32 = TFType("qint8"), TFType("qint32")
_MOST_STEPS = 2e9
"""As good as no bound, and within int32 however it is rounded."""


def element_for(type: UniformType) -> Type | None:
    """None if these ops cannot hold the type."""
    return {"i8": QINT8, "i32": QINT32}.get(str(stored_element(type)))


def quantize(build: Steps, real: Value, grid: Grid, axis: int | None = None) -> Value:
    op = tf.UniformQuantize(real, grid.scale, grid.zero_point, **_described("", grid, axis))
    return build(op.typed(TensorType(real.type.shape, element_for(grid.type) or QINT8)))


def dequantize(build: Steps, stored: Value, grid: Grid, axis: int | None = None) -> Value:
    op = tf.UniformDequantize(stored, grid.scale, grid.zero_point, **_described("", grid, axis))
    return build(op.typed(TensorType(stored.type.shape, F32)))


def static_range(build: Steps, layer: Layer, operands: Operands) -> Value:
    x, weights, output = operands.grid(0), operands.grid(1), operands.output
    grid = operands.grid(2) if layer.has_bias else _grid_of_sums(build, x, weights)
    channels = _rank(layer) - 1
    described = _described("lhs_", x) | _described("rhs_", weights, channels) | _described("output_", grid, channels)
    sums = _product(build, layer, operands, QINT32, _parameters(x, weights, grid), described)
    sums = reshaped(build, layer, sums, operands)
    if layer.has_bias:
        sums = _add_bias(build, sums, operands.values[2], grid, _last_axis(sums, layer))
    if output is None or operands.gives_floats:
        return activated(build, layer, dequantize(build, sums, grid, _last_axis(sums, layer)))
    if layer.activation and not _is_implied(layer.activation, output.type):
        sums = _clip(build, layer, sums, grid)
    return _requantize(build, layer, sums, grid, output)


def dynamic_range(build: Steps, layer: Layer, operands: Operands) -> Value:
    weights = operands.grid(1)
    return _product(build, layer, operands, F32, _parameters(weights), _described("rhs_", weights, _rank(layer) - 1))


def weight_only(build: Steps, layer: Layer, operands: Operands) -> Value:
    weights = dequantize(build, operands.values[1], operands.grid(1))
    if layer.kind is spots.DEPTHWISE and layer.weights_shape:
        weights = build(tf.Reshape(weights, vector(layer.weights_shape)))
    return build(like_original(layer, F32, operands.values[0], weights))


def gather(build: Steps, layer: Layer, operands: Operands) -> Value:
    return dequantize(build, build(like_original(layer, QINT8, *operands.values)), operands.grid(0))


def _product(
    build: Steps, layer: Layer, operands: Operands, element: Type, parameters: list[Value], described: dict[str, Any]
) -> Value:
    """A hybrid op if it gives floats."""
    x, weights = operands.values[:2]
    type = TensorType(layer.product_shape, element)
    if layer.kind in CONVOLUTIONS:
        if layer.kind is spots.DEPTHWISE and (shape := weights.type.shape) and shape[2] != 1:
            weights = build(tf.Reshape(weights, vector([*shape[:2], 1, shape[2] * shape[3]])))
        convolution = tf.UniformQuantizedConvolutionHybrid if element is F32 else tf.UniformQuantizedConvolution
        return build(convolution(x, weights, *parameters, **_geometry(layer), **described).typed(type))
    dot = tf.UniformQuantizedDotHybrid if element is F32 else tf.UniformQuantizedDot
    if layer.kind is spots.MATMUL or not layer.weights_shape:
        return build(dot(x, weights, *parameters, **described).typed(type))
    # The op takes only matrices, so a batch becomes more rows.
    depth, columns = layer.weights_shape
    rows = tf.Reshape(x, vector([-1, depth], I32))
    products = dot(rows, weights, *parameters, **described).typed(TensorType((DYNAMIC, columns), element))
    batch = tf.StridedSlice(shape_of(x), *[vector([each], I32) for each in (0, -1, 1)])
    return build(tf.Reshape(products, tf.ConcatV2(batch, vector([columns], I32), 0)).typed(type))


def _geometry(layer: Layer) -> dict[str, Any]:
    count = _rank(layer) - 2
    strides, dilations, paddings = [layer.option(name) for name in ("strides", "dilations", "explicit_paddings")]
    return {
        "window_strides": list(strides[1:-1] if strides else [1] * count),
        "padding": layer.option("padding") or "VALID",
        "explicit_padding": list(paddings[2:-2] if paddings else []),
        "lhs_dilation": [1] * count,
        "rhs_dilation": list(dilations[1:-1] if dilations else [1] * count),
        "batch_group_count": 1,
        "feature_group_count": layer.groups or 1,
        "dimension_numbers": convolution_numbers(count, "UniformQuantizedConvolutionDimensionNumbersAttr"),
    }


def _add_bias(build: Steps, sums: Value, bias: Value, grid: Grid, axis: int) -> Value:
    described = _described("lhs_", grid, axis) | _described("rhs_", grid, 0) | _described("output_", grid, axis)
    return build(tf.UniformQuantizedAdd(sums, bias, *_parameters(grid, grid, grid), **described).typed(sums))


def _requantize(build: Steps, layer: Layer, stored: Value, old: Grid, new: Grid) -> Value:
    described = _described("input_", old, _last_axis(stored, layer)) | _described("output_", new)
    op = tf.UniformRequantize(stored, *_parameters(old, new), **described)
    return build(op.typed(TensorType(stored.type.shape, element_for(new.type) or QINT8)))


def _clip(build: Steps, layer: Layer, sums: Value, grid: Grid) -> Value:
    top = tf.Mul(grid.scale, _MOST_STEPS)
    ends = tf.ZerosLike(grid.scale), tf.Minimum(top, 6.0) if layer.activation == "tf.Relu6" else top
    stored = [quantize(build, build(end), grid, 0) for end in ends]
    described = _described("", grid, _last_axis(sums, layer))
    return build(tf.UniformQuantizedClipByValue(sums, *stored, *_parameters(grid), **described).typed(sums))


def _is_implied(activation: str, type: UniformType) -> bool:
    """Whether the range of the result clips all that the activation would."""
    low, high = range_of(type)
    return low >= 0 and (activation == "tf.Relu" or high < 6 + type.scales[0] / 2)


def _grid_of_sums(build: Steps, x: Grid, weights: Grid) -> Grid:
    own = weights.type
    type = UniformType(I32, F32, own.scales, (0,) * len(own.scales), own.axis)
    return Grid(type, build(tf.Mul(x.scale, weights.scale)), build(tf.ZerosLike(weights.zero_point)))


def _parameters(*grids: Grid) -> list[Value]:
    return [value for grid in grids for value in (grid.scale, grid.zero_point)]


def _described(prefix: str, grid: Grid, axis: int | None = None) -> dict[str, Any]:
    """`axis` is that of the channels, if it is not the type's own. The weights' narrow range is not stated."""
    least, greatest = grid.type.limits
    return {
        f"{prefix}quantization_axis": (grid.type.axis if axis is None else axis) if grid.has_channels else -1,
        f"{prefix}quantization_min_val": -128 if prefix == "rhs_" and least == -127 else least,
        f"{prefix}quantization_max_val": greatest,
    }


def _rank(layer: Layer) -> int:
    """Of the weights, and of the result of the quantized op."""
    return 5 if layer.kind is spots.CONV3D else 4 if layer.kind in CONVOLUTIONS else 2


def _last_axis(value: Value, layer: Layer) -> int:
    return (value.type.rank or (layer.kind is spots.BATCH_MATMUL and len(layer.input_shape or ())) or _rank(layer)) - 1
