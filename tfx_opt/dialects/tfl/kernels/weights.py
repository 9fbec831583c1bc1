"""The three ways to apply weights: in floats, in integers, and hybrid, which quantizes its input as it runs."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from tfx_opt.dialects.tfl.kernels.grids import activate, bounds_of, grid_of
from tfx_opt.ir import Operation, Value
from tfx_opt.ir.storage import quantization_of
from tfx_opt.numerics.arrays import Array, check_shape, check_size, round_half_away, widen
from tfx_opt.numerics.dtypes import Kind, kind_of
from tfx_opt.numerics.errors import require
from tfx_opt.numerics.fixed_point import Multiplier, rescale, saturate
from tfx_opt.numerics.quantization import steps_of

Product = Callable[[Array, Array], Array]
"""Linear in both an input and weights. Its result has the channels last.

A quantized input comes as doubles, whose sums are exact here and much faster than integers'.
"""

_WEIGHTS_AT_ONCE = 1 << 17
_FEW_ROWS = 32
_SLAB = 16


class Weights(NamedTuple):
    values: Array
    """If quantized, integer steps from zero."""
    scales: Array | None
    """One, or one for each channel of the result. None unless quantized."""

    @staticmethod
    def of(stored: Array, value: Value, channel_axis: int) -> Weights:
        meaning = quantization_of(value.type)
        if meaning is None:
            return Weights(widen(stored), None)
        scales = np.array(meaning.scale, np.float32).reshape(-1)
        fits = scales.size == 1 or meaning.axis == channel_axis % stored.ndim
        require(fits, f"needs weights with one scale, or one for each index of axis {channel_axis % stored.ndim}")
        is_symmetric = not np.any(meaning.zero_point)
        return Weights(stored if is_symmetric and stored.dtype == np.int8 else steps_of(stored, meaning), scales)


def dense_product(rows: Array, matrix: Array) -> Array:
    """`rows` times the transpose of `matrix`. Integer weights are widened in pieces that fit the cache."""
    check_size((len(rows), len(matrix)))
    rows = np.ascontiguousarray(rows)
    if matrix.dtype == rows.dtype or not matrix.size:
        return _times_transposed(rows, np.ascontiguousarray(matrix))
    step = max(_WEIGHTS_AT_ONCE // matrix.shape[1], 1)
    pieces = (matrix[start : start + step].astype(rows.dtype) for start in range(0, len(matrix), step))
    return np.concatenate([_times_transposed(rows, piece) for piece in pieces], axis=1)


def _times_transposed(rows: Array, matrix: Array) -> Array:
    """With few rows, rearranging the weights is most of BLAS's work. It skips that for a small product, and is
    quicker at it if the weights come first."""
    if 1 < len(rows) <= _SLAB and len(matrix) > _SLAB and len(matrix) % _SLAB == 0:
        slabs = matrix.reshape(len(matrix) // _SLAB, _SLAB, matrix.shape[1])
        return np.asarray(rows @ slabs.swapaxes(1, 2)).swapaxes(0, 1).reshape(len(rows), len(matrix))
    return np.ascontiguousarray((matrix @ rows.T).T if len(rows) <= _FEW_ROWS else rows @ matrix.T)


class Hybrid(NamedTuple):
    """How a float input is quantized to meet quantized weights."""

    is_asymmetric: bool
    axes: tuple[int, ...] = (-1,)
    """Those along which elements share a scale."""
    scales_in_turn: bool = False
    """Whether sums meet the two scales one after the other. The last bit can decide how the next op rounds."""


def _symmetric(x: Array, axes: tuple[int, ...]) -> tuple[Array, Array]:
    reach = np.abs(x).max(axes, keepdims=True, initial=0)
    reach = np.where(reach == 0, 127, reach)
    return np.clip(round_half_away(x * (127 / reach)), -127, 127), reach / 127


def _asymmetric(x: Array, axes: tuple[int, ...]) -> tuple[Array, Array]:
    low, high = (find(x, axes, keepdims=True, initial=0) for find in (np.min, np.max))
    exact = np.where(low == high, 1, (high - low).astype(np.float64) / 255)
    is_low_nearer = 128 - low / exact < 127 + high / exact
    zero = round_half_away(np.where(is_low_nearer, -128 - low / exact, 127 - high / exact)).astype(np.float32)
    scale = exact.astype(np.float32)
    return np.clip(round_half_away(x * (1 / scale)) + zero, -128, 127) - zero, scale


def float_product(product: Product, x: Array, weights: Weights, hybrid: Hybrid) -> Array:
    x = widen(x)
    if weights.scales is None:
        require(x.dtype == weights.values.dtype, "needs weights that are quantized, or of its input's type")
        return product(x, weights.values)
    require(kind_of(x.dtype) is Kind.FLOAT, "needs an input that is quantized, or of floats")
    steps, scale = (_asymmetric if hybrid.is_asymmetric else _symmetric)(x, hybrid.axes)
    sums = product(steps.astype(np.float64), weights.values).astype(np.float32)
    return sums * weights.scales * scale if hybrid.scales_in_turn else sums * (weights.scales * scale)


def weigh(
    product: Product, x: Array, weights: Weights, bias: Array | None, *,
    node: Operation, activation: str, hybrid: Hybrid, input_at: int = 0, rounds_once: bool = False,
) -> Array:  # fmt: skip
    """`activation(product(x, weights) + bias)`, in the arithmetic that the op's types call for.

    An op that `rounds_once` scales its integer sums in double precision, and not in fixed point.
    """
    if not quantization_of(node.operands[input_at].type):
        return activate(add_bias(float_product(product, x, weights, hybrid), bias), activation)
    require(weights.scales is not None, "needs quantized weights for a quantized input")
    operand, result = grid_of(node.operands[input_at]), grid_of(node.results[0])
    sums = add_bias(product(operand.steps(x).astype(np.float64), weights.values).astype(np.int64), bias)
    factor = float(operand.scale) * np.asarray(weights.scales, np.float64) / float(result.scale)
    if rounds_once:
        steps = saturate(round_half_away(sums * factor)).astype(np.int64)
    elif x.itemsize > 1 and (bias is None or bias.itemsize > 4):
        steps = Multiplier.of(factor).apply_wide(sums)
    else:
        steps = rescale(sums, factor)
    return result.store(steps, bounds_of(activation))


def add_bias(sums: Array, bias: Array | None) -> Array:
    if bias is None:
        return sums
    require(kind_of(bias.dtype) is kind_of(sums.dtype), "needs a bias that is quantized if and only if its input is")
    check_shape(bias.reshape(-1), sums.shape[-1:], "a bias")
    return sums + widen(bias).reshape(-1)
