"""Resizing images: which source pixels make each pixel of the result, and with what weights."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TypeAlias

import numpy as np

from tfx_opt.numerics.arrays import Array, Ints, check_size
from tfx_opt.numerics.errors import require

Samples: TypeAlias = list[tuple[Array, Array]]
"""Terms of a sum: for each pixel along an axis of the result, a source pixel and its weight."""
Sampler: TypeAlias = Callable[["ResizedAxis"], Samples]

HALF = np.float32(0.5)
_CUBIC_STEPS = 1024


class ResizedAxis:
    """Where the pixels of a resized axis lie in the source. The arithmetic is TensorFlow's float32."""

    def __init__(self, old: int, new: int, *, align_corners: bool = False, half_pixel_centers: bool = False) -> None:
        require(not (align_corners and half_pixel_centers), "cannot align both corners and pixel centers")
        self.old = old
        self.align_corners = align_corners
        self.half_pixel_centers = half_pixel_centers
        corner = int(align_corners and new > 1)
        pixels = np.arange(new, dtype=np.float32)
        scale = np.float32(old - corner) / np.float32(new - corner)
        self.scaled = (pixels + HALF if half_pixel_centers else pixels) * scale
        self.positions = self.scaled - HALF if half_pixel_centers else self.scaled

    def clamp(self, pixels: Array) -> Array:
        return pixels.astype(np.int64).clip(0, self.old - 1)

    def nearest(self) -> Array:
        return self.clamp(np.floor(self.scaled + np.float64(0.5) if self.align_corners else self.scaled))


def linear_samples(axis: ResizedAxis) -> Samples:
    below = np.floor(axis.positions)
    fraction = axis.positions - below
    return [(axis.clamp(below), 1 - fraction), (axis.clamp(np.ceil(axis.positions)), fraction)]


def nearest_samples(axis: ResizedAxis) -> Samples:
    return [(axis.nearest(), np.ones_like(axis.positions))]


def cubic_samples(axis: ResizedAxis) -> Samples:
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


def check_resize(shape: Ints, size: Ints) -> None:
    fits = len(shape) == 4 and len(size) == 2 and min(*shape[1:3], *size) > 0
    require(fits, f"cannot resize shape {list(shape)} to {list(size)}")
    check_size([shape[0], max(shape[1], size[0]), max(shape[2], size[1]), shape[3]])


def resized_axes(shape: Ints, size: Ints, alignment: dict[str, bool]) -> tuple[ResizedAxis, ResizedAxis]:
    check_resize(shape, size)
    return ResizedAxis(shape[1], size[0], **alignment), ResizedAxis(shape[2], size[1], **alignment)


def resize_nearest(images: Array, size: Ints, **alignment: bool) -> Array:
    rows, columns = resized_axes(images.shape, size, alignment)
    return images[:, rows.nearest()[:, None], columns.nearest()]


def resize_bilinear(images: Array, size: Ints, **alignment: bool) -> Array:
    images = images.astype(np.float32, copy=False)
    # Interpolating from the difference, columns first, rounds as TensorFlow does.
    for axis in reversed(resized_axes(images.shape, size, alignment)):
        (below, _), (above, fraction) = linear_samples(axis)
        start = images[:, :, below]
        images = (start + (images[:, :, above] - start) * fraction[:, None]).swapaxes(1, 2)
    return images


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


def filter_matrices(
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
