"""Resizing images, and the Fourier transform."""

import numpy as np

from tfx_opt.kernels.operands import Ints
from tfx_opt.kernels.registry import kernel
from tfx_opt.numerics import resizing
from tfx_opt.numerics.arrays import Array, check_size, round_half_away
from tfx_opt.numerics.dtypes import Kind, kind_of
from tfx_opt.numerics.errors import require
from tfx_opt.numerics.fixed_point import rounding_shift

_FRACTION_BITS = 10
_ONE = 1 << _FRACTION_BITS

kernel("tfl.resize_nearest_neighbor", passes_to=resizing.ResizedAxis)(resizing.resize_nearest)


@kernel("tfl.resize_bilinear", takes=Kind.REAL)
def resize_bilinear(images: Array, size: Ints, *, align_corners: bool, half_pixel_centers: bool = False) -> Array:
    """Signed integers are interpolated in fixed point, and unsigned ones as floats."""
    if images.dtype.kind != "i":
        real = resizing.resize_bilinear(
            images, size, align_corners=align_corners, half_pixel_centers=half_pixel_centers
        )
        return real if kind_of(images.dtype) is Kind.FLOAT else round_half_away(real).astype(images.dtype)
    resizing.check_resize(images.shape, size)
    images = images.astype(np.int64)
    for new in reversed(size):
        images = _interpolate_columns(images, new, align_corners, half_pixel_centers).swapaxes(1, 2)
    return rounding_shift(images, 2 * _FRACTION_BITS)


def _interpolate_columns(images: Array, new: int, align_corners: bool, half_pixel_centers: bool) -> Array:
    old, corner = images.shape[2], int(align_corners and new > 1)
    stride = (_ONE * (old - corner) + (new - corner) // 2) // (new - corner)
    positions = np.arange(new) * stride + (stride // 2 - _ONE // 2 if half_pixel_centers else 0)
    below, above = np.clip([positions // _ONE, -(-positions // _ONE)], 0, old - 1)
    fraction = (positions - below * _ONE)[:, None]
    return np.asarray(images[:, :, below] * (_ONE - fraction) + images[:, :, above] * fraction)


@kernel("tfl.rfft2d", takes=Kind.FLOAT)
def real_fourier_transform(x: Array, lengths: Ints) -> Array:
    """The last two axes are cut, or padded with zeros, to `lengths`."""
    require(x.ndim >= 2 and len(lengths) == 2, f"cannot transform shape {list(x.shape)} with lengths {list(lengths)}")
    check_size([*x.shape[:-2], *lengths])
    return np.fft.rfft2(x, lengths)
