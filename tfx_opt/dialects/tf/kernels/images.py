"""Resizing images. Each axis is resampled on its own, as a weighted sum of a few source pixels."""

import numpy as np

from tfx_opt.kernels.operands import AnyArray, Ints
from tfx_opt.kernels.registry import kernel
from tfx_opt.numerics.arrays import Array, check_rank, writable, zeros
from tfx_opt.numerics.dtypes import Kind
from tfx_opt.numerics.resizing import (
    ResizedAxis,
    Sampler,
    cubic_samples,
    filter_matrices,
    linear_samples,
    nearest_samples,
    resize_bilinear,
    resize_nearest,
    resized_axes,
)

kernel("tf.ResizeNearestNeighbor", passes_to=ResizedAxis)(resize_nearest)
kernel("tf.ResizeBilinear", takes=Kind.REAL, passes_to=ResizedAxis)(resize_bilinear)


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
    return _resample_gradient(dy, size, nearest_samples, alignment)


@kernel("tf.ResizeBilinearGrad", takes=Kind.FLOAT, passes_to=ResizedAxis)
def resize_bilinear_gradient(dy: Array, images: AnyArray, **alignment: bool) -> Array:
    return _resample_gradient(dy, images.shape[1:3], linear_samples, alignment)


@kernel("tf.ResizeBicubic", takes=Kind.REAL, passes_to=ResizedAxis)
def resize_bicubic(images: Array, size: Ints, **alignment: bool) -> Array:
    return _resample(images, size, cubic_samples, alignment)


@kernel("tf.ResizeBicubicGrad", takes=Kind.FLOAT, passes_to=ResizedAxis)
def resize_bicubic_gradient(dy: Array, images: AnyArray, **alignment: bool) -> Array:
    return _resample_gradient(dy, images.shape[1:3], cubic_samples, alignment)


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
    rows, columns = filter_matrices(images.shape, size, scales, shifts, kernel_type, antialias)
    return np.einsum("nhwc,yh,xw->nyxc", images.astype(np.float32), rows, columns, optimize=True)


@kernel("tf.ScaleAndTranslateGrad", takes=Kind.FLOAT)
def scale_and_translate_gradient(
    dy: Array, images: Array, scales: Array, shifts: Array, *, kernel_type: str = "lanczos3", antialias: bool = True
) -> Array:
    rows, columns = filter_matrices(images.shape, dy.shape[1:3], scales, shifts, kernel_type, antialias)
    return np.einsum("nyxc,yh,xw->nhwc", dy, rows, columns, optimize=True)
