"""XLA's matrix product and convolution, whose operands may have their axes in any order."""

import math
from typing import Any

import numpy as np

from tfx_opt.numerics.arrays import Array, Ints, zeros
from tfx_opt.numerics.convolution import convolve, convolve_depthwise
from tfx_opt.numerics.errors import require
from tfx_opt.numerics.matrices import batch_matmul
from tfx_opt.numerics.spacing import pad_and_dilate

Layouts = tuple[Ints, Ints, Ints]
"""The axes of an image as (batch, feature, *spatial), of a filter as (inputs, outputs, *spatial), and of the result."""


def general_dot(lhs: Array, rhs: Array, batched: tuple[Ints, Ints], summed: tuple[Ints, Ints]) -> Array:
    """Each pair has the axes of `lhs`, and then those of `rhs`."""
    left, (batch, depth, rows) = _matrices(lhs, batched[0], summed[0])
    right, (*shared, columns) = _matrices(rhs, batched[1], summed[1])
    require(shared == [batch, depth], f"cannot multiply shapes {list(lhs.shape)} and {list(rhs.shape)}")
    return batch_matmul(left.swapaxes(1, 2), right).reshape((*batch, *rows, *columns))


def _matrices(x: Array, batched: Ints, summed: Ints) -> tuple[Array, list[Ints]]:
    """As [batch, summed, the rest], and the sizes that each of these three axes was made of."""
    groups = batched, summed, tuple([axis for axis in range(x.ndim) if axis not in (*batched, *summed)])
    sizes = [tuple([x.shape[axis] for axis in group]) for group in groups]
    return x.transpose([axis for group in groups for axis in group]).reshape(list(map(math.prod, sizes))), sizes


def general_convolution(
    lhs: Array,
    rhs: Array,
    layouts: Layouts,
    *,
    strides: Ints = (),
    padding: Array | None = None,
    lhs_dilation: Ints = (),
    rhs_dilation: Ints = (),
    reversal: Ints = (),
    feature_groups: int = 1,
    batch_groups: int = 1,
) -> Array:
    (batch, feature, *spatial), (inputs, outputs, *taps), result_axes = layouts
    x, filter = lhs.transpose(batch, *spatial, feature), rhs.transpose(*taps, inputs, outputs)
    filter = np.flip(filter, tuple([axis for axis, is_reversed in enumerate(reversal) if is_reversed]))
    if batch_groups > 1:  # Each part of the batch becomes a group of features.
        x = np.concatenate(np.split(x, batch_groups), axis=-1)
    groups = feature_groups * batch_groups
    require(x.shape[-1] == groups * filter.shape[-2], f"cannot convolve {list(lhs.shape)} with {list(rhs.shape)}")
    require(min((*strides, *lhs_dilation, *rhs_dilation), default=1) > 0, "needs positive strides and dilations")
    ones = (1,) * len(spatial)
    padding = None if padding is None else np.pad(padding.reshape(-1, 2), ((1, 1), (0, 0)))
    x = pad_and_dilate(x, zeros((), x.dtype), padding, (1, *(lhs_dilation or ones), 1))
    result = _convolve(x, filter, strides or ones, rhs_dilation or ones)
    return np.moveaxis(result, range(result.ndim), (result_axes[0], *result_axes[2:], result_axes[1]))


def _convolve(x: Array, filter: Array, strides: Ints, dilations: Ints) -> Array:
    """With channels last, and no padding."""
    if not strides:
        return _convolve(x[:, None], filter[None], (1,), (1,))[:, 0]
    *sizes, inputs, outputs = filter.shape
    spans = [(size - 1) * dilation + 1 if size else 0 for size, dilation in zip(sizes, dilations)]
    axes = zip(x.shape[1:], spans, strides)
    counts = [max((extent - span) // stride + 1, 0) if extent else 0 for extent, span, stride in axes]
    if 0 in (*x.shape, *filter.shape, *counts):
        return zeros((len(x), *counts, outputs), x.dtype)
    geometry: Any = {"strides": (1, *strides, 1), "dilations": (1, *dilations, 1), "padding": "VALID"}
    if inputs == 1 and math.prod(sizes) <= math.prod(counts):
        return convolve_depthwise(x, filter.reshape(*sizes, x.shape[-1], -1), **geometry)
    return convolve(x, filter, **geometry)
