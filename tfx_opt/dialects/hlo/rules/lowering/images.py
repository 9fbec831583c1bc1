"""Resizing and warping images. A resize needs constant sizes, and works out its pixels and weights beforehand."""

from __future__ import annotations

from functools import reduce
from typing import TYPE_CHECKING

from tfx_opt.dialects.hlo.rules.building import require
from tfx_opt.dialects.hlo.rules.lowering.primitives import contract, expanded, gather, item, moved, scatter, stack, take
from tfx_opt.dialects.hlo.rules.lowering.table import lowers
from tfx_opt.dialects.hlo.rules.lowering.tensors import (
    Size,
    Tensor,
    constant,
    full,
    iota,
    where,
)
from tfx_opt.ir import F32, I32, Operation

if TYPE_CHECKING:
    from tfx_opt.numerics.arrays import Array
    from tfx_opt.numerics.resizing import ResizedAxis, Samples


def _size(images: Tensor) -> list[int]:
    require(images.rank == 4, "it needs a batch of images")
    return [images.static_size(1), images.static_size(2)]


def _axes(node: Operation, old: list[int], new: list[int]) -> dict[int, ResizedAxis]:
    """By axis, columns first, which rounds as TensorFlow does."""
    from tfx_opt.numerics.resizing import resized_axes

    alignment = {name: node.get_flag(name) for name in ("align_corners", "half_pixel_centers")}
    rows, columns = resized_axes((1, *old, 1), tuple(new), alignment)
    return {2: columns, 1: rows}


def _pixels(images: Tensor, places: Array, axis: int) -> Tensor:
    return take(images, constant(places, I32), axis)


def _weighted(images: Tensor, weights: Array, axis: int) -> Tensor:
    return images * constant(weights, images.element).broadcast(images.shape, [axis])


def _samples(node: Operation, axis: ResizedAxis) -> Samples:
    from tfx_opt.numerics import resizing

    if "Nearest" in node.name:
        return resizing.nearest_samples(axis)
    return resizing.cubic_samples(axis) if "Bicubic" in node.name else resizing.linear_samples(axis)


@lowers("ResizeNearestNeighbor")
def resize_by_nearest(images: Tensor, size: Tensor, *, node: Operation) -> Tensor:
    for axis, resized in _axes(node, _size(images), size.ints()).items():
        images = _pixels(images, resized.nearest(), axis)
    return images


@lowers("ResizeBilinear")
def resize_linearly(images: Tensor, size: Tensor, *, node: Operation) -> Tensor:
    images = images.astype(F32)
    for axis, resized in _axes(node, _size(images), size.ints()).items():
        (below, _), (above, fraction) = _samples(node, resized)
        start = _pixels(images, below, axis)
        images = start + _weighted(_pixels(images, above, axis) - start, fraction, axis)
    return images


@lowers("ResizeBicubic")
def resize_by_cubics(images: Tensor, size: Tensor, *, node: Operation) -> Tensor:
    images = images.astype(F32)
    for axis, resized in _axes(node, _size(images), size.ints()).items():
        terms = [_weighted(_pixels(images, places, axis), weights, axis) for places, weights in _samples(node, resized)]
        images = reduce(Tensor.__add__, terms)
    return images


@lowers("ResizeNearestNeighborGrad ResizeBilinearGrad ResizeBicubicGrad")
def resize_gradient(dy: Tensor, source: Tensor, *, node: Operation) -> Tensor:
    """`source` is the images, or their size."""
    old = source.ints() if "Nearest" in node.name else _size(source)
    for axis, resized in _axes(node, old, _size(dy)).items():
        rows = moved(dy, axis, 0)
        sums = full([resized.old, *rows.shape[1:]], 0, dy.element)
        for places, weights in _samples(node, resized):
            sums = scatter(sums, constant(places[:, None], I32), _weighted(rows, weights, 0), Tensor.__add__)
        dy = moved(sums, 0, axis)
    return dy


def _filtered(images: Tensor, matrices: list[Array]) -> Tensor:
    for axis, matrix in enumerate(matrices, 1):
        images = moved(contract(images.astype(F32), constant(matrix, F32), axis, 1), -1, axis)
    return images


@lowers("ScaleAndTranslate")
def scale_and_translate(
    images: Tensor,
    size: Tensor,
    scales: Tensor,
    shifts: Tensor,
    *,
    node: Operation,
    kernel_type: str = "lanczos3",
    antialias: bool = True,
) -> Tensor:
    from tfx_opt.numerics.resizing import filter_matrices

    geometry = (1, *_size(images), 1), tuple(size.ints()), scales.as_array(), shifts.as_array()
    return _filtered(images, list(filter_matrices(*geometry, kernel_type, antialias)))


@lowers("ScaleAndTranslateGrad")
def scale_and_translate_gradient(
    dy: Tensor,
    images: Tensor,
    scales: Tensor,
    shifts: Tensor,
    *,
    node: Operation,
    kernel_type: str = "lanczos3",
    antialias: bool = True,
) -> Tensor:
    from tfx_opt.numerics.resizing import filter_matrices

    geometry = (1, *_size(images), 1), tuple(_size(dy)), scales.as_array(), shifts.as_array()
    return _filtered(dy, [matrix.T for matrix in filter_matrices(*geometry, kernel_type, antialias)])


@lowers("ResizeArea")
def resize_by_area(images: Tensor, size: Tensor, *, node: Operation, align_corners: bool = False) -> Tensor:
    import numpy as np

    matrices = []
    for old, new in zip(_size(images), size.ints()):
        require(min(old, new) > 0, "an image is empty")
        corner = int(align_corners and new > 1)
        scale = (old - corner) / (new - corner) or 1e-6
        starts, pixels = np.arange(new)[:, None] * scale, np.arange(old)
        ends = np.where(pixels == old - 1, np.inf, pixels + 1)  # The last pixel also stands for what lies beyond.
        matrices.append((np.minimum(starts + scale, ends) - np.maximum(starts, pixels)).clip(0) / scale)
    return _filtered(images, matrices)


def _brought_inside(place: Tensor, size: Size, fill_mode: str) -> Tensor:
    if fill_mode == "CONSTANT":
        return place
    length = full((), size, F32)
    if fill_mode in ("REFLECT", "WRAP"):
        period = 2 * length if fill_mode == "REFLECT" else (length - 1).at_least(1)
        turns = (place.apply("abs") / period).apply("floor")
        if fill_mode == "WRAP":
            below, above = place + (turns + 1) * length, place - turns * length
        else:
            below, above = place + turns * period, place - turns * period
            below = where(below < -length, below + period, -below - 1)
            above = where(above >= length, period - above - 1, above)
        place = where(place < 0, below, where(place > length - 1, above, place))
    return place.at_least(0).at_most(length - 1)


@lowers("ImageProjectiveTransformV2 ImageProjectiveTransformV3")
def warp(
    images: Tensor,
    transforms: Tensor,
    size: Tensor,
    fill: Tensor | None = None,
    *,
    node: Operation,
    interpolation: str,
    fill_mode: str = "CONSTANT",
) -> Tensor:
    require(images.rank == 4 and transforms.rank == 2, "it needs a batch of images, and one of transforms")
    batch, height, width, _ = images.shape
    grid, outside = [batch, *size.sizes()], full((), 0 if fill is None else fill, images.element)
    a = [item(transforms, 1, index).broadcast(grid, [0]) for index in range(8)]
    down, across = iota(grid, 1, F32), iota(grid, 2, F32)
    depth = a[6] * across + a[7] * down + 1
    x = _brought_inside((a[0] * across + a[1] * down + a[2]) / depth, width, fill_mode)
    y = _brought_inside((a[3] * across + a[4] * down + a[5]) / depth, height, fill_mode)

    def pixel(row: Tensor, column: Tensor) -> Tensor:
        row, column = row.astype(I32), column.astype(I32)
        found = gather(images, stack([iota(grid, 0), row, column], -1), [0, 1, 2])
        is_inside = (row >= 0) & (row < height) & (column >= 0) & (column < width)
        return where(expanded(is_inside, -1), found, outside)

    if interpolation == "NEAREST":
        warped = pixel(y.apply("round_nearest_afz"), x.apply("round_nearest_afz"))
    else:
        top, left = y.apply("floor"), x.apply("floor")

        def blend(first: Tensor, second: Tensor, place: Tensor, start: Tensor) -> Tensor:
            return expanded(start + 1 - place, -1) * first.astype(F32) + expanded(place - start, -1) * second.astype(
                F32
            )

        upper, lower = (blend(pixel(row, left), pixel(row, left + 1), x, left) for row in (top, top + 1))
        warped = blend(upper, lower, y, top).astype(images.element)
    return where(expanded(depth.equals(0), -1), outside, warped)
