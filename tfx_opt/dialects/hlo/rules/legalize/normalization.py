"""Batch normalization and its gradient. Both are computed in the type of the scale."""

from __future__ import annotations

import math
from typing import Any

from tfx_opt.dialects.hlo.rules.building import (
    Size,
    combiner,
    divide,
    hlo,
    imitating,
    ints,
    larger,
    lowers,
    rank_of,
    require,
    scalar,
    shape_of,
    size_of,
    size_value,
    splat,
    tensor,
)
from tfx_opt.dialects.hlo.rules.legalize.forms import broadcasting, converted, feature_axis, spread
from tfx_opt.ir import F32, I64, FloatAttr, Operation, Type, Value


class _Channels:
    """Goes between an image and vectors that have an element for each of its channels."""

    def __init__(self, image: Value, node: Operation) -> None:
        require(rank_of(image) >= 2, "its input has no axis of channels")
        self._image = image
        self.axis = feature_axis(image, node.get_str("data_format") or "NHWC")
        self._others = [axis for axis in range(rank_of(image)) if axis != self.axis]
        self.epsilon = node.get_float("epsilon") or 0.0
        self.attributes: dict[str, Any] = {"epsilon": self.epsilon, "feature_index": self.axis}

    def count(self) -> Size:
        return math.prod([size_of(self._image, axis) for axis in self._others])

    def spread(self, vector: Value) -> Value:
        return spread(vector, [self.axis], self._image)

    def total(self, x: Value) -> Value:
        element = x.type.element
        if imitating():
            ints(self._others, I64)  # What is left of a tf.Sum.
        summed, type = converted(x, element), tensor([shape_of(x)[self.axis]], element)
        start, region = scalar(-0.0, element), combiner("add", element)
        return converted(hlo.reduce([summed], [start], dimensions=self._others, regions=[region], type=type), element)

    def mean(self, total: Value) -> Value:
        return divide(total, size_value(self.count(), total.type.element))

    def inverse_deviation(self, variance: Value) -> Value:
        return hlo.rsqrt(broadcasting("add", variance, scalar(self.epsilon, variance.type.element)))


def _placeholder(type: Type) -> Value:
    """A result that only cuDNN fills."""
    return splat([0] if type.shape is None else [max(size, 0) for size in type.shape], 0, type.element)


@lowers("tf.FusedBatchNorm", "tf.FusedBatchNormV2", "tf.FusedBatchNormV3")
def batch_norm(x: Value, scale: Value, offset: Value, mean: Value, variance: Value, *, node: Operation) -> list[Value]:
    """Gives the result, the running mean and variance, those that were used, and in V3 a placeholder."""
    wide = converted(x, scale.type.element)
    channels, running = _Channels(wide, node), [mean, variance]
    if node.get_flag("is_training"):
        y, mean, variance = _normalized(wide, scale, offset, channels)
        fresh = [mean, broadcasting("multiply", variance, _correction(channels.count(), scale.type.element))]
        running = _averaged(running, fresh, node.get_float("exponential_avg_factor") or 0.0)
    else:
        y = hlo.batch_norm_inference(wide, scale, offset, mean, variance, **channels.attributes)
    return [converted(y, x.type.element), *running, mean, variance, *map(_placeholder, node.result_types[5:])]


def _normalized(x: Value, scale: Value, offset: Value, channels: _Channels) -> list[Value]:
    """XLA's own op subtracts the square of the mean from the mean of the squares, which loses digits."""
    if imitating():
        require(x.type.has_static_shape, "it trains on a batch whose size is not known")
        return hlo.results("batch_norm_training", x, scale, offset, **channels.attributes)
    mean = channels.mean(channels.total(x))
    centred = hlo.subtract(x, channels.spread(mean))
    variance = channels.mean(channels.total(hlo.multiply(centred, centred)))
    gain = hlo.multiply(scale, channels.inverse_deviation(variance))
    return [hlo.add(hlo.multiply(centred, channels.spread(gain)), channels.spread(offset)), mean, variance]


def _correction(count: Size, element: Type) -> Value:
    """Bessel's, for the variance of a sample."""
    if isinstance(count, int):
        return scalar(count / max(count - 1, 1), element)
    return hlo.divide(size_value(count, element), size_value(larger(count - 1, 1), element))


def _averaged(running: list[Value], fresh: list[Value], weight: float) -> list[Value]:
    if weight == 1:
        return fresh
    element = fresh[0].type.element
    of_old, of_new = scalar(FloatAttr.of(1 - weight, F32).value, element), scalar(weight, element)
    return [
        broadcasting("add", broadcasting("multiply", of_old, old), broadcasting("multiply", of_new, new))
        for old, new in zip(running, fresh)
    ]


@lowers("tf.FusedBatchNormGrad", "tf.FusedBatchNormGradV2", "tf.FusedBatchNormGradV3", any_operand=True)
def batch_norm_gradient(
    dy: Value, x: Value, scale: Value, mean: Value, variance: Value, unused: Value | None = None, *, node: Operation
) -> list[Value]:
    require(rank_of(scale) == rank_of(mean) == rank_of(variance) == 1, "it needs a vector for each statistic")
    element = x.type.element
    dy, x = converted(dy, scale.type.element), converted(x, scale.type.element)
    channels = _Channels(x, node)
    if node.get_flag("is_training") and imitating():
        dx, *others = hlo.results("batch_norm_grad", x, scale, mean, variance, dy, **channels.attributes)
    else:
        dx, *others = _gradients(dy, x, scale, mean, variance, channels, node.get_flag("is_training"))
    dx = converted(dx, element)
    return [dx, *others, *[_placeholder(result.type) if result.is_used else scale for result in node.results[3:]]]


def _gradients(
    dy: Value, x: Value, scale: Value, mean: Value, variance: Value, channels: _Channels, is_training: bool
) -> list[Value]:
    """Those of the input, the scale and the offset. In training, the mean and the variance depend on the input too."""
    inverse = channels.inverse_deviation(variance)
    centred = hlo.subtract(x, channels.spread(mean))
    correlation = channels.total(hlo.multiply(dy, centred))
    if not is_training:
        dx = hlo.multiply(dy, channels.spread(hlo.multiply(scale, inverse)))
        return [dx, hlo.multiply(inverse, correlation), channels.total(dy)]
    total, slope = channels.total(dy), hlo.multiply(channels.mean(correlation), hlo.multiply(inverse, inverse))
    explained = hlo.add(channels.spread(channels.mean(total)), hlo.multiply(centred, channels.spread(slope)))
    dx = hlo.multiply(hlo.subtract(dy, explained), channels.spread(hlo.multiply(scale, inverse)))
    return [dx, hlo.multiply(inverse, correlation), total]
