"""A constant shift or scale of a layer's channels goes into its bias and weights."""

from __future__ import annotations

import operator
from typing import TYPE_CHECKING

from tfx_opt.dialects.quant.types import UniformType
from tfx_opt.dialects.tfl.rules.optimize.layers import DENSE, LAYERS, Layer, effective_array, fake_quantization_of
from tfx_opt.dialects.tfl.rules.optimize.operands import (
    activation_of,
    float_array,
    is_absent,
    permutation_of,
    sole_producer,
)
from tfx_opt.dialects.tfl.rules.optimize.replacements import (
    CONSTANT,
    PSEUDO_CONSTANT,
    array_constant,
    combine,
    rebuild,
)
from tfx_opt.ir import Builder, Operation, TensorType, Value
from tfx_opt.ir.hazards import take_hazard
from tfx_opt.rewrite.rule_set import RuleSet

if TYPE_CHECKING:
    from tfx_opt.numerics.arrays import Array

rules = RuleSet()

_OPERATORS = {"tfl.add": operator.add, "tfl.sub": operator.sub, "tfl.mul": operator.mul, "tfl.div": operator.truediv}


def _layer_before(op: Operation) -> Layer | None:
    """The layer that feeds only this op, whose other operand is the same all over each channel."""
    value, other = op.operands
    layer = Layer.of(sole_producer(value, *LAYERS))
    shape = other.type.shape
    if not layer or shape is None or other.type.element is not value.type.element:
        return None
    least_rank = value.type.rank or (1 if layer.op.name == DENSE else 4)
    is_per_channel = all(size == 1 for size in shape[:-1]) and shape[-1:] in ((), (1,), (layer.channels,))
    return layer if is_per_channel and len(shape) <= least_rank else None


@rules("tfl.add", "tfl.sub")
def shift_into_bias(op: Operation, build: Builder) -> Value | None:
    layer = _layer_before(op)
    if not layer or (is_absent(layer.bias) and not _can_gain_bias(layer)):
        return None
    if (bias := layer.bias_vector()) is None or (shift := _shift_of(op, bias)) is None:
        return None
    shifted = array_constant(build, combine(_OPERATORS[op.name], bias, shift))
    return layer.rebuilt(build, bias=shifted, fused_activation_function=activation_of(op))


def _can_gain_bias(layer: Layer) -> bool:
    if layer.op.name == "tfl.conv_3d_transpose":
        # `tfl-runtime-verify` measures its bias against the channels of the input too.
        return (layer.weights.type.shape or ())[-1:] == (layer.channels,)
    # TFLite cannot run a conv_2d without one, and TensorFlow leaves such an op as it is.
    return layer.op.name != "tfl.conv_2d"


def _shift_of(op: Operation, bias: Array) -> Array | None:
    """A bias is quantized on a grid of its own, so the fake quantization of a shift goes."""
    shift = effective_array(op.operands[1])
    if shift is None or shift.size not in (1, bias.size):
        return None
    fake = fake_quantization_of(op.operands[1])
    raw = float_array(fake.operands[0]) if fake else None
    if raw is not None and (raw != shift).any() and take_hazard(op, "joins a bias without its fake quantization"):
        return raw.reshape(-1)
    return shift.reshape(-1)


@rules("tfl.mul", "tfl.div")
def scale_into_weights(op: Operation, build: Builder) -> Value | None:
    layer = _layer_before(op)
    if not layer or (scale := float_array(op.operands[1])) is None:
        return None
    import numpy as np

    function, scale = _OPERATORS[op.name], scale.reshape(-1)
    factors = combine(function, np.ones(1, scale.dtype), scale)
    bias = None if is_absent(layer.bias) else layer.bias_vector()
    if not np.isfinite(factors).all() or (bias is None and not is_absent(layer.bias)):
        return None
    if bias is not None and scale.size not in (1, bias.size):
        return None
    name = PSEUDO_CONSTANT if layer.op.name == DENSE else CONSTANT
    axis = layer.layout.channel_axis
    if (array := float_array(layer.weights)) is None:
        weights = _scale_quantized(build, layer.weights, axis, factors)
    elif _can_scale(array, axis, scale):
        weights = array_constant(build, combine(function, array, _along(scale, axis, array.ndim)), name)
    else:
        return None
    if weights is None:
        return None
    scaled_bias = None if bias is None else array_constant(build, combine(function, bias, scale), name)
    return layer.rebuilt(build, weights=weights, bias=scaled_bias, fused_activation_function=activation_of(op))


def _can_scale(weights: Array, axis: int, scale: Array) -> bool:
    return weights.dtype == scale.dtype and axis < weights.ndim and scale.size in (1, weights.shape[axis])


def _along(vector: Array, axis: int, rank: int) -> Array:
    return vector.reshape(-1, *[1] * (rank - 1 - axis))


def _scale_quantized(build: Builder, weights: Value, axis: int, factors: Array) -> Value | None:
    """Scale fake-quantized weights, which may be transposed, and their grids with them, so that they round alike."""
    transpose = weights.defined_by("tfl.transpose")
    order = permutation_of(transpose)
    source, axis = (transpose.operands[0], order[axis]) if transpose and order else (weights, axis)
    fake = fake_quantization_of(source)
    if not fake or (array := float_array(fake.operands[0])) is None or not _can_scale(array, axis, factors):
        return None
    if not (grid := _scale_grid(fake.result.type.element, axis, factors.tolist())):
        return None
    type = TensorType(array.shape, grid)
    scaled = array_constant(build, combine(operator.mul, array, _along(factors, axis, array.ndim)))
    result = build("tfl.dequantize", rebuild(build, fake, [scaled], type, qtype=type), type=source.type)
    return rebuild(build, transpose, [result, transpose.operands[1]], weights.type) if transpose and order else result


def _scale_grid(grid: object, axis: int, factors: list[float]) -> UniformType | None:
    if not isinstance(grid, UniformType) or grid.axis != axis:
        return None
    is_symmetric = sum(grid.limits) == 0 and not any(grid.zero_points)
    factors = factors * len(grid.scales) if len(factors) == 1 else factors
    if len(factors) != len(grid.scales) or (min(factors) < 0 and not is_symmetric):
        return None
    scales = tuple([scale * abs(factor) for scale, factor in zip(grid.scales, factors)])
    least, greatest = grid.expressed.format.positive_range
    if not all(least <= scale <= greatest for scale in scales):
        return None
    return UniformType(grid.storage, grid.expressed, scales, grid.zero_points, grid.axis, grid.limits)
