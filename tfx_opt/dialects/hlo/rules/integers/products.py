"""Products of quantized tensors, summed in `i32`.

The factors stay 8 bits wide. As `(x - z) * w` is `x * w - z * w`, the input's zero point costs one sum of the weights.
"""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.analysis.constants import constant_of
from tfx_opt.dialects.hlo.ops.attributes import DotDimensions
from tfx_opt.dialects.hlo.ops.table import short_name
from tfx_opt.dialects.hlo.ops.values import value_of
from tfx_opt.dialects.hlo.rules.building import (
    broadcast,
    constant,
    convert,
    hlo,
    pad,
    rank_of,
    reduce,
    shape_of,
    sizes_of,
    tensor,
)
from tfx_opt.dialects.hlo.rules.integers.stored import Stored, along
from tfx_opt.ir import I32, DenseElementsAttr, IntegerType, Operation, Value

PRODUCTS = ("dot", "dot_general", "convolution")


def integer_product(op: Operation, x: Stored, weights: Stored) -> Stored | None:
    """None if the sum could overflow, or if its terms would have different scales."""
    places = _places_of_weights(op, rank_of(x.value), rank_of(weights.value))
    elements = [each.value.type.element for each in (x, weights)]
    if x.axis is not None or (weights.axis is not None and weights.axis not in places):
        return None
    if not all(isinstance(element, IntegerType) and element.width <= 8 for element in elements):
        return None
    if any(weights.zero_points) or elements[0] is not elements[1]:
        total = _product(op, x.steps(I32), weights.steps(I32))
    elif zero_point := x.zero_points[0]:
        total = _padded_product(op, x.value, weights.value, zero_point)
        excess = along("multiply", _sums(weights.value, list(places)), [zero_point], None)
        total = hlo.subtract(total, broadcast(excess, sizes_of(total), list(places.values())))
    else:
        total = _product(op, x.value, weights.value)
    scales = [x.scales[0] * scale for scale in weights.scales]
    return Stored(total, scales, [0], None if weights.axis is None else places[weights.axis])


def _places_of_weights(op: Operation, input_rank: int, rank: int) -> dict[int, int]:
    """For each axis of the weights that is not summed over, in order: the axis of the result that it becomes."""
    if short_name(op) == "convolution":
        layout = value_of(op, "dimension_numbers")
        return {layout.kernel_output_feature_dimension: layout.output_feature_dimension}
    numbers = value_of(op, "dot_dimension_numbers") or DotDimensions((), (), (input_rank - 1,), (0,))
    batched, summed = numbers.rhs_batching_dimensions, numbers.rhs_contracting_dimensions
    free = [axis for axis in range(rank) if axis not in (*batched, *summed)]
    places = {axis: place for place, axis in enumerate(batched)}
    places |= {axis: place for place, axis in enumerate(free, input_rank - len(summed))}
    return dict(sorted(places.items()))


def _sums(weights: Value, kept: Sequence[int]) -> Value:
    axes = [axis for axis in range(rank_of(weights)) if axis not in kept]
    if not isinstance(known := constant_of(weights), DenseElementsAttr):
        return reduce("add", convert(weights, I32), axes)
    from tfx_opt.numerics.constants import to_array

    return constant(to_array(known).astype("i2").sum(tuple(axes), "i4"), I32)


def _product(op: Operation, x: Value, weights: Value, without: Sequence[str] = ()) -> Value:
    attributes = {name: value for name, value in op.attributes.items() if name not in without}
    return hlo[short_name(op)](x, weights, type=tensor(shape_of(op.result), I32), **attributes)


def _padded_product(op: Operation, x: Value, weights: Value, zero_point: int) -> Value:
    """A convolution pads with the integer 0, which does not mean zero."""
    if short_name(op) != "convolution":
        return _product(op, x, weights)
    low, high, between = ([0] * rank_of(x) for _ in range(3))
    axes = value_of(op, "dimension_numbers").input_spatial_dimensions
    for axis, amounts in zip(axes, value_of(op, "padding") or ()):
        low[axis], high[axis] = amounts
    for axis, dilation in zip(axes, value_of(op, "lhs_dilation") or ()):
        between[axis] = dilation - 1
    return _product(op, pad(x, low, high, zero_point, between), weights, without=("padding", "lhs_dilation"))
