"""Convolutions of int8 as `tf.XlaConvV2`."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from tfx_opt.analysis.constants import constant_of
from tfx_opt.dialects.tf.rules.building import tf
from tfx_opt.dialects.tf.rules.lowering.steps import (
    Steps,
    ranked_shape,
    require,
    reshape,
    shape_of,
    shaped,
    static_shape,
    vector,
)
from tfx_opt.dialects.tf.transforms.quantization.spots import is_channels_last
from tfx_opt.dialects.tf.transforms.quantization.xla_numbers import convolution_numbers
from tfx_opt.ir import DYNAMIC, I32, DenseElementsAttr, Operation, TensorType, Value
from tfx_opt.ir.types import I8
from tfx_opt.numerics.constants import to_array, to_constant

from .factors import Factor, factor_of

Amount = int | Value
_NO_MASKS = dict.fromkeys(("begin_mask", "ellipsis_mask", "end_mask", "new_axis_mask"), 0)


def convolution(op: Operation, steps: Steps) -> Value:
    image, filter = map(factor_of, op.operands)
    require(is_channels_last(op) and filter.is_centred, "channels come first, or the filter has a zero point")
    shape, (*sizes, inputs, outputs) = ranked_shape(image.stored), static_shape(filter.stored)
    count, channels = len(sizes), shape[-1]
    require(len(shape) == count + 2 and channels > 0 and inputs > 0, "the channels are unknown")
    require(channels % inputs == 0, "the filter does not fit the image")
    if op.name == "tf.DepthwiseConv2dNative":
        require(channels == inputs, "the filter does not fit the image")
        filter = Factor(_reshaped(steps, filter.stored, (*sizes, 1, inputs * outputs)), 0)
        inputs = 1
    strides, dilations = [_spatial(op, name, count) for name in ("strides", "dilations")]
    spans = [(size - 1) * dilation + 1 for size, dilation in zip(sizes, dilations)]
    amounts = _paddings(op, steps, image.stored, spans, strides)
    if image.is_centred and all(isinstance(each, int) for each in amounts):
        padded, left_to_op = image.stored, np.array(amounts, np.int32).reshape(count, 2)
    else:
        padded, left_to_op = _padded(steps, image, amounts), np.zeros((count, 2), np.int32)
    product = tf.XlaConvV2(
        padded,
        filter.stored,
        vector(strides, I32),
        to_constant(left_to_op),
        vector([1] * count, I32),
        vector(dilations, I32),
        to_constant(np.array(channels // inputs, np.int32)),
        dimension_numbers=convolution_numbers(count),
        precision_config="",
    )
    sums = steps(product.typed(TensorType(op.result.type.shape, I32)))
    if image.is_centred:
        return sums
    return steps(tf.Sub(sums, tf.Mul(filter.sums(steps, range(count + 1)), image.zero_point_as(steps, I32))))


def _reshaped(steps: Steps, filter: Value, shape: tuple[int, ...]) -> Value:
    if isinstance(constant := constant_of(filter), DenseElementsAttr):
        return steps(tf.Const(value=to_constant(to_array(constant).reshape(shape))))
    return steps(reshape(filter, shape))


def _spatial(op: Operation, name: str, count: int) -> list[int]:
    numbers = list(op.get_ints(name) or [1] * (count + 2))
    require(len(numbers) == count + 2 and numbers[0] == numbers[-1] == 1 <= min(numbers), f"{name} are not spatial")
    return numbers[1:-1]


def _paddings(op: Operation, steps: Steps, image: Value, spans: Sequence[int], strides: Sequence[int]) -> list[Amount]:
    """Before and after each spatial axis."""
    if op.get_str("padding") == "EXPLICIT":
        explicit: list[Amount] = list(op.get_ints("explicit_paddings") or ())
        require(len(explicit) == 2 * len(spans) + 4 and not any(explicit[:2] + explicit[-2:]), "padding is not spatial")
        return explicit[2:-2]
    if op.get_str("padding") != "SAME":
        return [0, 0] * len(spans)
    amounts: list[Amount] = []
    sizes = shape_of(image)
    for axis, (size, span, stride) in enumerate(zip(ranked_shape(image)[1:], spans, strides), 1):
        if size != DYNAMIC:
            total = max(span - 1 - (size - 1) % stride, 0)
            amounts += [total // 2, total - total // 2]
            continue
        ends = [vector([each], I32) for each in (axis, axis + 1, 1)]
        extent = tf.StridedSlice(sizes, *ends, shrink_axis_mask=1, **_NO_MASKS)
        both = steps(tf.Maximum(tf.Sub(span - 1, tf.FloorMod(tf.Sub(extent, 1), stride)), 0))
        before = steps(tf.FloorDiv(both, 2))
        amounts += [before, steps(tf.Sub(both, before))]
    return amounts


def _padded(steps: Steps, image: Factor, amounts: Sequence[Amount]) -> Value:
    if all(each == 0 for each in amounts):
        return image.stored
    rank, amounts = len(amounts) // 2 + 2, [0, 0, *amounts, 0, 0]
    shape = [
        size + before + after if isinstance(before, int) and isinstance(after, int) and size != DYNAMIC else DYNAMIC
        for size, before, after in zip(ranked_shape(image.stored), amounts[::2], amounts[1::2])
    ]
    if all(isinstance(each, int) for each in amounts):
        table = steps(tf.Const(value=to_constant(np.array(amounts, np.int32).reshape(rank, 2))))
    else:
        parts = [vector([each], I32) if isinstance(each, int) else reshape(each, [1]) for each in amounts]
        table = steps(reshape(steps(tf.Concat(0, *parts).typed(TensorType((2 * rank,), I32))), [rank, 2]))
    return steps(tf.PadV2(image.stored, table, image.zero_point_as(steps, I8)).typed(shaped(shape, image.stored)))
