"""Activations that have integer arithmetic or options of their own, and normalizations."""

import math

import numpy as np

from tfx_opt.dialects.tfl.kernels.grids import Bounds, Grid, activate, bounds_of, clamp, grids_of, is_quantized
from tfx_opt.ir import Operation
from tfx_opt.kernels.operands import Real
from tfx_opt.kernels.registry import elementwise, kernel
from tfx_opt.numerics import normalization
from tfx_opt.numerics.arrays import Array, widen
from tfx_opt.numerics.dtypes import Kind
from tfx_opt.numerics.elementary import as_double, erfc
from tfx_opt.numerics.errors import require
from tfx_opt.numerics.fixed_point import Multiplier, high_product, rescale, rounding_shift, saturate

_LEAST_NORM = 1e-6
_SHORT = 15


def _define_relu(name: str, bounds: Bounds) -> None:
    @elementwise(name, takes=Kind.REAL)
    def relu(x: Array, *, node: Operation) -> Array:
        if not is_quantized(node):
            return clamp(x, bounds)
        operand, result = grids_of(node)
        return result.store(rescale(operand.steps(x), operand.scale / result.scale), bounds)


_define_relu("tfl.relu", bounds_of("RELU"))
_define_relu("tfl.relu6", bounds_of("RELU6"))
_define_relu("tfl.relu_n1_to_1", bounds_of("RELU_N1_TO_1"))
_define_relu("tfl.relu_0_to_1", (0, 1))


def _leak(x: Array, slope: Array | int, slope_scale: np.float32, operand: Grid, result: Grid) -> Array:
    steps = operand.steps(x)
    below = rescale(steps * slope, operand.scale * slope_scale / result.scale)
    return result.store(np.where(steps >= 0, rescale(steps, operand.scale / result.scale), below))


@elementwise("tfl.leaky_relu", takes=Kind.REAL)
def leaky_relu(x: Array, *, alpha: float, node: Operation) -> Array:
    if not is_quantized(node):
        return np.where(x > 0, x, x * alpha)
    return _leak(x, 1, np.float32(alpha), *grids_of(node))


@elementwise("tfl.prelu", takes=Kind.REAL)
def parametric_relu(x: Array, alpha: Array, *, node: Operation) -> Array:
    if not is_quantized(node):
        return np.where(x >= 0, x, x * alpha)
    operand, slope, result = grids_of(node, 2)
    return _leak(x, slope.steps(alpha), slope.scale, operand, result)


@elementwise("tfl.hard_swish", takes=Kind.REAL)
def hard_swish(x: Array, *, node: Operation) -> Array:
    if not is_quantized(node):
        return x * np.clip(x + 3, 0, 6) / 6
    require(x.itemsize == 1, "takes quantized tensors of 8 bits only")
    operand, result = grids_of(node)
    fine, fine_scale = operand.steps(x) << 7, operand.scale / 128
    to_result = Multiplier.of(fine_scale / result.scale)
    require(to_result.exponent <= 0, "has a result whose scale is too small for its operand's")
    product = _gate(fine, fine_scale) * high_product(fine, to_result.short_fraction, _SHORT)
    truncated = np.sign(product) * (np.abs(product) >> _SHORT)
    return result.store(rounding_shift(truncated, -to_result.exponent))


def _gate(steps: Array, scale: np.float32) -> Array:
    """Maps [-3, 3] to [0, 1] in 16 bits. The last doubling comes after the product, so only it can saturate."""
    factor = Multiplier.of(scale / np.float32(3 / (1 << _SHORT)))
    exponent = int(factor.exponent)
    ramp = high_product(saturate(steps << max(exponent - 1, 0), _SHORT), factor.short_fraction, _SHORT)
    ramp = saturate(ramp << 1, _SHORT) if exponent > 0 else rounding_shift(ramp, -exponent)
    return (ramp + (1 << _SHORT)) >> 1


@elementwise("tfl.gelu")
def gelu(x: Real, *, approximate: bool = False) -> Array:
    x = as_double(widen(x))
    if approximate:
        return x / 2 * (1 + np.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x**3)))
    return x / 2 * erfc(-x / math.sqrt(2))


@kernel("tfl.softmax")
def softmax(logits: Real, *, beta: float) -> Array:
    return normalization.softmax(widen(logits) * beta)


@kernel("tfl.log_softmax")
def log_softmax(logits: Real) -> Array:
    return normalization.log_softmax(widen(logits))


@kernel("tfl.l2_normalization")
def l2_normalize(x: Real, *, fused_activation_function: str) -> Array:
    norms = np.sqrt(np.square(widen(x)).sum(axis=-1, keepdims=True))
    return activate(x / np.maximum(norms, _LEAST_NORM), fused_activation_function)


@kernel("tfl.local_response_normalization", takes=Kind.FLOAT)
def local_response_norm(x: Array, *, radius: int, bias: float, alpha: float, beta: float) -> Array:
    return normalization.local_response_norm(x, depth_radius=radius, bias=bias, alpha=alpha, beta=beta)
