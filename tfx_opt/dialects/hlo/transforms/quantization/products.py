"""The channels of a product's weights, and the type in which it sums."""

from __future__ import annotations

import math
from typing import NamedTuple

from tfx_opt.dialects.hlo.ops.values import value_of
from tfx_opt.dialects.quant.parameters import type_for_bias
from tfx_opt.dialects.quant.types import UniformType
from tfx_opt.ir import Operation

CONVOLUTION, DOT = "stablehlo.convolution", "stablehlo.dot_general"
PRODUCTS = (CONVOLUTION, DOT)
GATHER = "stablehlo.gather"

_MOST_TERMS = 2**31 // (255 * 128)
"""A longer sum of products of bytes could overflow 32 bits."""


class Channels(NamedTuple):
    """An axis of the weights along which nothing is summed, and the axis of the result that it becomes."""

    of_weights: int
    of_result: int


def channels_of(product: Operation) -> Channels | None:
    if product.name == CONVOLUTION:
        layout = value_of(product, "dimension_numbers")
        return Channels(layout.kernel_output_feature_dimension, layout.output_feature_dimension)
    free = free_axes(product, 1)
    return Channels(free[-1], (product.result.type.rank or 0) - 1) if free else None


def free_axes(dot: Operation, operand: int) -> list[int]:
    """Those of an operand that the other lacks."""
    numbers = value_of(dot, "dot_dimension_numbers")
    if operand == 0:
        shared = *numbers.lhs_batching_dimensions, *numbers.lhs_contracting_dimensions
    else:
        shared = *numbers.rhs_batching_dimensions, *numbers.rhs_contracting_dimensions
    return [axis for axis in range(dot.operands[operand].type.rank or 0) if axis not in shared]


def is_batched(product: Operation) -> bool:
    return product.name == DOT and bool(value_of(product, "dot_dimension_numbers").rhs_batching_dimensions)


def can_multiply_by(product: Operation, weights: UniformType) -> bool:
    """Whether StableHLO lets the product have weights of this type."""
    if weights.axis is None:
        return True
    channels, shape = channels_of(product), product.operands[1].type.shape or ()
    fits = channels is not None and channels.of_weights == weights.axis and shape[weights.axis] == len(weights.scales)
    return fits and not any(weights.zero_points)


def type_of_sums(product: Operation, input: UniformType, weights: UniformType) -> UniformType | None:
    """None if operands of these types cannot be multiplied and summed as integers."""
    if input.axis is not None or input.storage is not weights.storage or input.storage.width > 8:
        return None
    if not can_multiply_by(product, weights) or _terms_of_each_sum(product) > _MOST_TERMS:
        return None
    channels = channels_of(product)
    return type_for_bias([input, weights], channels.of_result if channels else 0)


def _terms_of_each_sum(product: Operation) -> int:
    shape = product.operands[1].type.shape or ()
    if product.name == CONVOLUTION:
        layout = value_of(product, "dimension_numbers")
        summed = layout.kernel_input_feature_dimension, *layout.kernel_spatial_dimensions
    else:
        summed = value_of(product, "dot_dimension_numbers").rhs_contracting_dimensions
    return math.prod(shape[axis] for axis in summed)
