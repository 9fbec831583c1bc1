"""Softmax, and normalizing across channels."""

import numpy as np

from tfx_opt.numerics.arrays import (
    Array,
    check_rank,
    check_size,
)
from tfx_opt.numerics.errors import require


def _shifted(logits: Array) -> Array:
    require(logits.ndim, "needs logits of rank 1 or more")
    return logits - logits.max(axis=-1, keepdims=True, initial=-np.inf)


def softmax(logits: Array) -> Array:
    powers = np.exp(_shifted(logits))
    return powers * np.reciprocal(powers.sum(axis=-1, keepdims=True))


def log_softmax(logits: Array) -> Array:
    shifted = _shifted(logits)
    return shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))


def local_response_norm(
    x: Array, *, depth_radius: int = 5, bias: float = 1.0, alpha: float = 1.0, beta: float = 0.5
) -> Array:
    check_rank(x, 4, "an input")
    check_size([x.shape[-1]] * 2)
    channels = np.arange(x.shape[-1])
    is_near = np.abs(channels[:, None] - channels) <= depth_radius
    return x * (bias + alpha * (np.square(x) @ is_near.astype(x.dtype))) ** -beta
