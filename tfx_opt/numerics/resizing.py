"""Resizing images by the nearest pixel, or by the nearest two along each axis."""

from typing import TypeAlias

import numpy as np

from tfx_opt.numerics.arrays import Array, Ints, check_size
from tfx_opt.numerics.errors import require

Samples: TypeAlias = list[tuple[Array, Array]]
"""Terms of a sum: for each pixel along an axis of the result, a source pixel and its weight."""


HALF = np.float32(0.5)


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
