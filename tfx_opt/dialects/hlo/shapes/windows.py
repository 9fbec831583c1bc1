"""Reductions, and the ops that slide a window: convolutions and pools."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.dialects.hlo.ops.attributes import ConvDimensions
from tfx_opt.dialects.hlo.shapes.inference import rule
from tfx_opt.dialects.hlo.shapes.products import check_precisions, product_element
from tfx_opt.dialects.hlo.shapes.tensors import (
    Ints,
    Known,
    Ranked,
    check_axes,
    check_lengths,
    one_element,
    one_shape,
    others,
    sizes_agree,
    tensor,
)
from tfx_opt.dialects.quant.types import QuantizedType
from tfx_opt.ir import DYNAMIC, I1, Shape, Type
from tfx_opt.shapes.dims import divided, require, same_shape

Pairs = Sequence[Sequence[int]]


def reduced_elements(
    inputs: Sequence[Type], results: Sequence[Type] | None, yielded: list[list[Type]] | None
) -> list[Type]:
    """The body may work in wider types than the inputs have, and then so do the results."""
    types = yielded[-1] if yielded else results or inputs
    require(len(types) == len(inputs), f"must give {len(inputs)} values, but gives {len(types)}")
    return [type.element for type in types]


def _common_shape(inputs: list[Ranked], starts: list[Ranked]) -> Shape:
    require(inputs and len(inputs) == len(starts), "needs an initial value for each input, and at least one input")
    return one_shape(inputs, I1).shape or ()


@rule("reduce")
def reduce(
    inputs: list[Ranked],
    starts: list[Ranked],
    *,
    dimensions: Ints,
    results: list[Type] | None = None,
    yielded: list[list[Type]] | None = None,
) -> list[Type]:
    shape = _common_shape(inputs, starts)
    check_axes("dimensions", dimensions, len(shape))
    return [tensor(others(shape, *dimensions), element) for element in reduced_elements(inputs, results, yielded)]


def _positions(
    sizes: Sequence[int], window: Sequence[int], padding: Pairs | None, **factors: Sequence[int] | None
) -> list[int]:
    """How many places the window takes along each axis. `factors` are the strides, then the two dilations."""
    lists = {name: (1,) * len(sizes) if each is None else each for name, each in factors.items()}
    padding = [(0, 0)] * len(sizes) if padding is None else padding
    check_lengths(len(sizes), window_dimensions=window, padding=padding, **lists)
    for name, numbers in lists.items():
        require(min(numbers, default=1) > 0, f"{name} must be positive")
    counts = []
    for size, width, (low, high), stride, spread, dilation in zip(sizes, window, padding, *lists.values()):
        padded = low + high + ((size - 1) * spread + 1 if size else 0)
        span = (width - 1) * dilation + 1 if width else 0
        count = 0 if padded <= 0 or span > padded else (padded - span) // stride + 1
        counts.append(DYNAMIC if DYNAMIC in (size, width) else count)
    return counts


@rule("reduce_window")
def reduce_window(
    inputs: list[Ranked],
    starts: list[Ranked],
    *,
    window_dimensions: Ints,
    window_strides: Ints | None = None,
    base_dilations: Ints | None = None,
    window_dilations: Ints | None = None,
    padding: Pairs | None = None,
    results: list[Type] | None = None,
    yielded: list[list[Type]] | None = None,
) -> list[Type]:
    require(min(window_dimensions, default=1) > 0, "window_dimensions must be positive")
    shape = _positions(
        _common_shape(inputs, starts),
        window_dimensions,
        padding,
        window_strides=window_strides,
        base_dilations=base_dilations,
        window_dilations=window_dilations,
    )
    return [tensor(shape, element) for element in reduced_elements(inputs, results, yielded)]


@rule("select_and_scatter")
def select_and_scatter(
    operand: Ranked,
    source: Ranked,
    start: Ranked,
    *,
    window_dimensions: Ints = (),
    window_strides: Ints | None = None,
    padding: Pairs | None = None,
    results: list[Type] | None = None,
    yielded: list[list[Type]] | None = None,
) -> Type:
    (pooled,) = reduce_window(
        [operand], [start], window_dimensions=window_dimensions, window_strides=window_strides, padding=padding
    )
    same_shape(pooled.shape, source.shape)
    return tensor(operand.shape, *reduced_elements([operand], results, yielded))


@rule("convolution")
def convolution(
    lhs: Ranked,
    rhs: Ranked,
    *,
    dimension_numbers: ConvDimensions,
    feature_group_count: int,
    batch_group_count: int,
    window_strides: Ints | None = None,
    padding: Pairs | None = None,
    lhs_dilation: Ints | None = None,
    rhs_dilation: Ints | None = None,
    window_reversal: Ints | None = None,
    precision_config: Sequence[str] = (),
    result: Type | None = None,
) -> Type:
    require(lhs.rank == rhs.rank >= 2, "the input and the kernel must have the same rank, of at least 2")
    for name, layout in zip(("input", "kernel", "output"), layouts := dimension_numbers.layouts):
        require(len(layout) == lhs.rank, f"the {name} has rank {lhs.rank}, but {len(layout)} dimension numbers")
        check_axes(f"the {name}'s dimension numbers", layout, lhs.rank)
    batch, features, *sizes = [lhs.shape[axis] for axis in layouts[0]]
    inputs, outputs, *window = [rhs.shape[axis] for axis in layouts[1]]
    require(1 in (feature_group_count, batch_group_count), "cannot group both the features and the batch")
    require(
        sizes_agree(divided(features, feature_group_count), inputs),
        f"the input has {features} features, but the kernel takes {inputs} in each of {feature_group_count} groups",
    )
    divided(outputs, feature_group_count * batch_group_count)
    if window_reversal is not None:
        check_lengths(len(sizes), window_reversal=window_reversal)
    check_precisions(precision_config)
    if not isinstance(rhs.element, QuantizedType):
        one_element("the input and the kernel", lhs, rhs)
    counts = _positions(
        sizes, window, padding, window_strides=window_strides, lhs_dilation=lhs_dilation, rhs_dilation=rhs_dilation
    )
    placed = dict(zip(layouts[2], [divided(batch, batch_group_count), outputs, *counts]))
    return tensor([placed[axis] for axis in range(lhs.rank)], product_element(lhs, rhs, result))


@rule("dynamic_conv")
def dynamic_conv(
    lhs: Ranked,
    rhs: Ranked,
    pairs: Ranked,
    *,
    dimension_numbers: ConvDimensions,
    feature_group_count: int,
    batch_group_count: int,
    window_strides: Ints | None = None,
    lhs_dilation: Ints | None = None,
    rhs_dilation: Ints | None = None,
    window_reversal: Ints | None = None,
    precision_config: Sequence[str] = (),
    known: Known,
    result: Type | None = None,
) -> Type:
    require(
        pairs.shape == (lhs.rank - 2, 2), f"the padding must have a pair for each spatial dimension, but is '{pairs}'"
    )
    amounts = known("padding")
    type = convolution(
        lhs,
        rhs,
        dimension_numbers=dimension_numbers,
        feature_group_count=feature_group_count,
        batch_group_count=batch_group_count,
        window_strides=window_strides,
        padding=None if amounts is None else list(zip(amounts[::2], amounts[1::2])),
        lhs_dilation=lhs_dilation,
        rhs_dilation=rhs_dilation,
        window_reversal=window_reversal,
        precision_config=precision_config,
        result=result,
    )
    unknown = dimension_numbers.output_spatial_dimensions if amounts is None else ()
    return tensor([DYNAMIC if axis in unknown else size for axis, size in enumerate(type.shape or ())], type.element)
