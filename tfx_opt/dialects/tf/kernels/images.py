"""Resizing images. Each axis is resampled on its own, as a weighted sum of a few source pixels."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TypeAlias

import numpy as np

from tfx_opt.kernels.operands import AnyArray, Ints
from tfx_opt.kernels.registry import kernel
from tfx_opt.numerics.arrays import Array, check_rank, check_size, writable, zeros
from tfx_opt.numerics.dtypes import Kind
from tfx_opt.numerics.errors import require
from tfx_opt.numerics.resizing import (
    HALF,
    ResizedAxis,
    Samples,
    check_resize,
    linear_samples,
    resize_bilinear,
    resize_nearest,
    resized_axes,
)

Sampler: TypeAlias = Callable[["ResizedAxis"], Samples]

_CUBIC_STEPS = 1024


kernel("tf.ResizeNearestNeighbor", passes_to=ResizedAxis)(resize_nearest)
kernel("tf.ResizeBilinear", takes=Kind.REAL, passes_to=ResizedAxis)(resize_bilinear)


def _nearest(axis: ResizedAxis) -> Samples:
    return [(axis.nearest(), np.ones_like(axis.positions))]


def _cubic(axis: ResizedAxis) -> Samples:
    """Keys' kernel at the steps of TensorFlow's table. With pixel centers, the outside has no weight."""
    a = -0.5 if axis.half_pixel_centers else -0.75
    below = np.floor(axis.positions)
    fraction = np.rint((axis.positions - below) * _CUBIC_STEPS) / _CUBIC_STEPS
    offsets = np.arange(-1, 3, dtype=np.float32)[:, None]
    pixels, d = below + offsets, np.abs(fraction - offsets)
    weights = np.where(d <= 1, ((a + 2) * d - (a + 3)) * d * d + 1, ((a * d - 5 * a) * d + 8 * a) * d - 4 * a)
    if axis.half_pixel_centers:
        weights *= axis.clamp(pixels) == pixels
        weights /= weights.sum(axis=0)
    return list(zip(axis.clamp(pixels), weights))


def _resample(images: Array, size: Ints, sampler: Sampler, alignment: dict[str, bool]) -> Array:
    images = images.astype(np.float32, copy=False)
    for axis in reversed(resized_axes(images.shape, size, alignment)):
        terms = [images[:, :, pixels] * weights[:, None] for pixels, weights in sampler(axis)]
        images = sum(terms[1:], terms[0]).swapaxes(1, 2)
    return images


def _resample_gradient(dy: Array, size: Ints, sampler: Sampler, alignment: dict[str, bool]) -> Array:
    check_rank(dy, 4, "a gradient")
    for axis in reversed(resized_axes((len(dy), *size, dy.shape[3]), dy.shape[1:3], alignment)):
        total = writable(zeros((*dy.shape[:2], axis.old, dy.shape[3]), dy.dtype))
        for pixels, weights in sampler(axis):
            np.add.at(np.moveaxis(total, 2, 0), pixels, np.moveaxis(dy * weights[:, None], 2, 0))
        dy = total.swapaxes(1, 2)
    return dy


@kernel("tf.ResizeNearestNeighborGrad", takes=Kind.FLOAT, passes_to=ResizedAxis)
def resize_nearest_gradient(dy: Array, size: Ints, **alignment: bool) -> Array:
    return _resample_gradient(dy, size, _nearest, alignment)


@kernel("tf.ResizeBilinearGrad", takes=Kind.FLOAT, passes_to=ResizedAxis)
def resize_bilinear_gradient(dy: Array, images: AnyArray, **alignment: bool) -> Array:
    return _resample_gradient(dy, images.shape[1:3], linear_samples, alignment)


@kernel("tf.ResizeBicubic", takes=Kind.REAL, passes_to=ResizedAxis)
def resize_bicubic(images: Array, size: Ints, **alignment: bool) -> Array:
    return _resample(images, size, _cubic, alignment)


@kernel("tf.ResizeBicubicGrad", takes=Kind.FLOAT, passes_to=ResizedAxis)
def resize_bicubic_gradient(dy: Array, images: AnyArray, **alignment: bool) -> Array:
    return _resample_gradient(dy, images.shape[1:3], _cubic, alignment)


def _lanczos(radius: int, d: Array) -> Array:
    return np.where(d > radius, 0, np.sinc(d) * np.sinc(d / radius))


def _spline(b: float, c: float, d: Array) -> Array:
    """The cubics of Mitchell and Netravali."""
    near = np.polyval([12 - 9 * b - 6 * c, -18 + 12 * b + 6 * c, 0, 6 - 2 * b], d)
    far = np.polyval([-b - 6 * c, 6 * b + 30 * c, -12 * b - 48 * c, 8 * b + 24 * c], d)
    return np.select([d < 1, d < 2], [near, far]) / 6


_FILTERS: dict[str, Callable[[Array], Array]] = {
    **{f"lanczos{radius}": partial(_lanczos, radius) for radius in (1, 3, 5)},
    "gaussian": lambda d: np.where(d < 1.5, np.exp(-2 * d * d), 0),
    "box": lambda d: np.select([d < 0.5, d == 0.5], [1, 0.5]),
    "triangle": lambda d: np.maximum(1 - d, 0),
    "keyscubic": partial(_spline, 0, 1 / 2),
    "mitchellcubic": partial(_spline, 1 / 3, 1 / 3),
}


def _filter_matrices(
    shape: Ints, size: Ints, scales: Array, shifts: Array, kernel_type: str, antialias: bool
) -> Iterator[Array]:
    """For the rows and then the columns, the weight of each source pixel in each pixel of the result."""
    check_resize(shape, size)
    require(kernel_type in _FILTERS, f"has the unknown kernel type '{kernel_type}'")
    require(scales.shape == shifts.shape == (2,) and (scales > 0).all(), "needs two positive scales and two shifts")
    for old, new, stride, shift in zip(shape[1:3], size, 1 / scales, shifts):
        check_size([new, old])
        centers = (np.arange(new, dtype=np.float32)[:, None] + HALF) * stride - stride * shift
        distances = np.abs(np.arange(old, dtype=np.float32) + HALF - centers) * (1 / max(stride, 1) if antialias else 1)
        weights = _FILTERS[kernel_type](distances) * ((centers >= 0) & (centers <= old))
        totals = weights.sum(axis=1, keepdims=True)
        yield np.where(totals == 0, 0, weights / totals).astype(np.float32)


@kernel("tf.ScaleAndTranslate", takes=Kind.REAL)
def scale_and_translate(
    images: Array,
    size: Ints,
    scales: AnyArray,
    shifts: AnyArray,
    *,
    kernel_type: str = "lanczos3",
    antialias: bool = True,
) -> Array:
    rows, columns = _filter_matrices(images.shape, size, scales, shifts, kernel_type, antialias)
    return np.einsum("nhwc,yh,xw->nyxc", images.astype(np.float32), rows, columns, optimize=True)


@kernel("tf.ScaleAndTranslateGrad", takes=Kind.FLOAT)
def scale_and_translate_gradient(
    dy: Array, images: Array, scales: Array, shifts: Array, *, kernel_type: str = "lanczos3", antialias: bool = True
) -> Array:
    rows, columns = _filter_matrices(images.shape, dy.shape[1:3], scales, shifts, kernel_type, antialias)
    return np.einsum("nyxc,yh,xw->nhwc", dy, rows, columns, optimize=True)
