"""The templates of the op sets TF and XLA: ordinary ops between casts."""

from __future__ import annotations

from tfx_opt.dialects.quant.parameters import NARROWEST_RANGE
from tfx_opt.dialects.tf.rules.building import tf
from tfx_opt.dialects.tf.rules.lowering.steps import Steps, Term, cast, vector
from tfx_opt.dialects.tf.transforms.quantization import spots
from tfx_opt.dialects.tf.transforms.quantization.layers import Layer
from tfx_opt.dialects.tf.transforms.quantization.library.operands import (
    Grid,
    Operands,
    activated,
    like_original,
    reshaped,
    stored_element,
    unfoldable,
)
from tfx_opt.ir import F32, I32, TensorType, Value
from tfx_opt.ir.types import I8

_GREATEST_FLOAT_IN_INT32 = 2**31 - 128


def quantize(build: Steps, real: Value, grid: Grid) -> Value:
    steps = tf.AddV2(tf.Div(real, grid.scale), cast(grid.zero_point, F32))
    rounded = _round(build, steps, *_limits(grid))
    return build(tf.Cast(rounded).typed(TensorType(rounded.type.shape, stored_element(grid.type))))


def dequantize(build: Steps, stored: Value, grid: Grid) -> Value:
    steps = _less_zero_point(build, stored, grid) if any(grid.type.zero_points) else stored
    return build(tf.Mul(cast(steps, F32), grid.scale))


def static_range(build: Steps, layer: Layer, operands: Operands) -> Value:
    x, weights, output = operands.grid(0), operands.grid(1), operands.output
    sums = _product(build, layer, _less_zero_point(build, operands.values[0], x), operands.values[1], weights)
    sums = reshaped(build, layer, sums, operands)
    if layer.has_bias:
        sums = build(tf.AddV2(sums, operands.values[2]))
    scale = tf.Mul(x.scale, weights.scale)
    if output is None or operands.gives_floats:
        real = activated(build, layer, build(tf.Mul(cast(sums, F32), scale)))
        return real if output is None else _clip(build, real, output, has_floor=bool(layer.activation))
    zero_point = build(cast(output.zero_point, F32))
    steps = tf.AddV2(tf.Mul(cast(sums, F32), tf.Div(scale, output.scale)), zero_point)
    least, greatest = _limits(output)
    low = tf.Maximum(zero_point, least) if layer.activation else least
    six = tf.AddV2(tf.Div(6.0, output.scale), zero_point)
    high = tf.Minimum(six, greatest) if layer.activation == "tf.Relu6" else greatest
    return build(cast(_round(build, steps, low, high), I8))


def dynamic_range(build: Steps, layer: Layer, operands: Operands) -> Value:
    """The input is quantized by its own extremes, each time that the function runs."""
    x, weights = operands.values[0], operands.grid(1)
    flat, scalar = build(tf.Reshape(x, vector([-1], I32))), TensorType((), F32)
    low = build(tf.Minimum(tf.Min(flat, vector([0], I32)).typed(scalar), 0.0))
    high = build(tf.Maximum(tf.Max(flat, vector([0], I32)).typed(scalar), 0.0))
    scale = build(tf.Div(tf.Maximum(tf.Sub(high, low), NARROWEST_RANGE), 255.0))
    zero_point = _round(build, tf.Sub(-128.0, tf.Div(low, scale)), -128.0, 127.0)
    stored = build(cast(_round(build, tf.AddV2(tf.Div(x, scale), zero_point), -128.0, 127.0), I8))
    steps = build(tf.Sub(cast(stored, I32), cast(build(cast(zero_point, I8)), I32)))
    sums = _product(build, layer, steps, operands.values[1], weights)
    return build(tf.Mul(cast(sums, F32), tf.Mul(scale, weights.scale)))


def weight_only(build: Steps, layer: Layer, operands: Operands) -> Value:
    """The scales are those of the result's channels, whichever axis of the weights that is."""
    grid = operands.grid(1)
    weights = build(cast(_steps_of_weights(build, operands.values[1], grid), F32))
    return build(tf.Mul(like_original(layer, F32, operands.values[0], weights), grid.scale))


def gather(build: Steps, layer: Layer, operands: Operands) -> Value:
    """Only what is picked is dequantized."""
    table, *others = operands.values
    return dequantize(build, build(like_original(layer, I8, unfoldable(build, table), *others)), operands.grid(0))


def _product(build: Steps, layer: Layer, steps: Value, weights: Value, grid: Grid) -> Value:
    factors = [steps, build(cast(_steps_of_weights(build, weights, grid), I32))]
    if layer.kind not in (spots.DEPTHWISE, spots.CONV3D):
        return build(like_original(layer, I32, *factors))
    # These have kernels only for floats.
    return build(cast(build(like_original(layer, F32, *[build(cast(each, F32)) for each in factors])), I32))


def _steps_of_weights(build: Steps, weights: Value, grid: Grid) -> Value:
    weights = unfoldable(build, weights)
    return _less_zero_point(build, weights, grid) if any(grid.type.zero_points) else weights


def _less_zero_point(build: Steps, stored: Value, grid: Grid) -> Value:
    return build(tf.Sub(cast(stored, I32), grid.zero_point))


def _limits(grid: Grid) -> tuple[float, float]:
    least, greatest = grid.type.limits
    return float(least), float(min(greatest, _GREATEST_FLOAT_IN_INT32))


def _round(build: Steps, steps: Term, low: Term | float, high: Term | float) -> Value:
    return build(tf.Round(tf.Minimum(tf.Maximum(steps, low), high)))


def _clip(build: Steps, real: Value, grid: Grid, *, has_floor: bool) -> Value:
    """To the range of a type, without rounding to its grid."""
    zero_point = build(cast(grid.zero_point, F32))
    low, high = [tf.Mul(tf.Sub(limit, zero_point), grid.scale) for limit in _limits(grid)]
    return build(tf.Minimum(real if has_floor else tf.Maximum(real, low), high))
