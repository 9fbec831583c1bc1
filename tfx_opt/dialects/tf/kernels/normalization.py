"""Batch normalization and local response normalization."""

import math
from collections.abc import Sequence

import numpy as np

from tfx_opt.ir.types import Type
from tfx_opt.kernels.operands import AnyArray
from tfx_opt.kernels.registry import kernel
from tfx_opt.numerics.arrays import Array, check_shape, splat, total
from tfx_opt.numerics.dtypes import Kind
from tfx_opt.numerics.errors import require
from tfx_opt.numerics.normalization import local_response_norm
from tfx_opt.numerics.windows import from_channels_last, to_channels_last

kernel("tf.LRN", takes=Kind.FLOAT)(local_response_norm)


def _mean(x: Array) -> Array:
    """Per channel."""
    return total(x, range(x.ndim - 1)) / x.dtype.type(math.prod(x.shape[:-1]))


def _image(x: Array, data_format: str, *per_channel: Array) -> Array:
    require(x.ndim in (4, 5), f"needs an input of rank 4 or 5, but got shape {list(x.shape)}")
    x = to_channels_last(x, data_format)
    for vector in per_channel:
        check_shape(vector, x.shape[-1:], "an operand")
    return x


@kernel("tf.FusedBatchNorm", "tf.FusedBatchNormV2", "tf.FusedBatchNormV3", takes=Kind.FLOAT)
def batch_norm(
    x: Array, scale: AnyArray, offset: AnyArray, mean: AnyArray, variance: AnyArray, *, epsilon: float = 1e-4,
    exponential_avg_factor: float = 1.0, data_format: str = "NHWC", is_training: bool = True,
    result_types: Sequence[Type],
) -> list[Array]:  # fmt: skip
    """The result, the running mean and variance, the mean and variance that were used, and a placeholder."""
    reads_running = not is_training or exponential_avg_factor != 1
    x = _image(x, data_format, scale, offset, *([mean, variance] if reads_running else []))
    running = [mean, variance]
    if is_training:
        count = math.prod(x.shape[:-1])
        mean = _mean(x)
        variance = _mean(np.square(x - mean))
        fresh = [mean, variance * (count / max(count - 1, 1))]
        weight = exponential_avg_factor
        running = [(1 - weight) * old + weight * new for old, new in zip(running, fresh)] if reads_running else fresh
    y = from_channels_last((x - mean) * (scale / np.sqrt(variance + epsilon)) + offset, data_format)
    return [y, *running, mean, variance, *map(_unused, result_types[5:])]


def _unused(type: Type) -> Array:
    """A result that only cuDNN fills. It takes whatever shape was declared for it."""
    return splat(0, [max(size, 0) for size in type.shape or ()], np.dtype(np.float32))


@kernel("tf.FusedBatchNormGrad", "tf.FusedBatchNormGradV2", "tf.FusedBatchNormGradV3", takes=Kind.FLOAT)
def batch_norm_gradient(
    dy: Array, x: Array, scale: AnyArray, reserved: list[AnyArray], *, epsilon: float = 1e-4,
    data_format: str = "NHWC", is_training: bool = True,
) -> list[Array]:  # fmt: skip
    mean, variance = reserved[:2]
    check_shape(dy, x.shape, "a gradient")
    x, dy = _image(x, data_format, scale, mean, variance), to_channels_last(dy, data_format)
    inverse_deviation = 1 / np.sqrt(variance + epsilon)
    normalized = (x - mean) * inverse_deviation
    mean_dy, correlation = _mean(dy), _mean(dy * normalized)
    dx = scale * inverse_deviation * (dy - mean_dy - normalized * correlation if is_training else dy)
    count = math.prod(x.shape[:-1])
    sums = [correlation * count, mean_dy * count] if count else [np.zeros_like(scale)] * 2
    return [from_channels_last(dx, data_format), *sums, scale[:0], scale[:0]]
