"""Pooling, local response normalization, and their gradients."""

from __future__ import annotations

import math
from collections.abc import Sequence

from tfx_opt.dialects.hlo.rules.building import imitating, require
from tfx_opt.dialects.hlo.rules.lowering.primitives import extreme, on_scalars, widened, window, with_known
from tfx_opt.dialects.hlo.rules.lowering.table import lowers
from tfx_opt.dialects.hlo.rules.lowering.tensors import Tensor, emit, full, where
from tfx_opt.dialects.hlo.rules.lowering.windows import Windows, WindowsOnAllAxes
from tfx_opt.ir import Operation


def _averaged(sums: Tensor, windows: Windows) -> Tensor:
    """Padding does not count."""
    if all(margin == (0, 0) for margin in windows.margins):
        return sums / math.prod(windows.sizes)
    ones = full(windows.per_axis(windows.extents, 1), 1, sums.element)
    return sums / windows.reduce(ones, 0, Tensor.__add__)


@lowers("AvgPool AvgPool3D")
def average_pool(x: Tensor, *, node: Operation) -> Tensor:
    windows = Windows(node, x.shape)
    return _averaged(windows.reduce(widened(x), 0, Tensor.__add__), windows)


@lowers("AvgPoolGrad AvgPool3DGrad")
def average_pool_gradient(shape: Tensor, dy: Tensor, *, node: Operation) -> Tensor:
    windows = Windows(node, with_known(node.result.type, shape.sizes()))
    gaps = [step - 1 for step in windows.strides]
    shares = windows.padded(_averaged(widened(dy), windows), windows.margins_of_gradient(dy), gaps=gaps)
    return windows.reduce(shares, 0, Tensor.__add__, is_plain=True)


def _max_pool_windows(node: Operation, x: Tensor, geometry: Sequence[Tensor]) -> Windows:
    """The window and the strides are the op's attributes, or in V2 its last operands."""
    sizes, strides = [each.ints() for each in geometry] or [node.get_ints(name) or [] for name in ("ksize", "strides")]
    require(len(sizes) == len(strides) == x.rank, "its window and its input differ in rank")
    require(node.get_str("padding") != "EXPLICIT" or not imitating(), "it has explicit paddings")
    return WindowsOnAllAxes(node, x.shape, sizes, strides)


@lowers("MaxPool MaxPoolV2 MaxPool3D")
def max_pool(x: Tensor, *geometry: Tensor, node: Operation) -> Tensor:
    return _max_pool_windows(node, x, geometry).reduce(x, extreme(x.element, -1), Tensor.at_least)


@lowers("MaxPoolGrad MaxPoolGradV2 MaxPool3DGrad")
def max_pool_gradient(x: Tensor, y: Tensor, dy: Tensor, *geometry: Tensor, node: Operation) -> Tensor:
    """Each gradient goes to the first of its window's greatest elements."""
    windows = _max_pool_windows(node, x, geometry)
    padded, margins = windows.with_constant_margins(x, windows.margins, extreme(x.element, -1))
    regions = [on_scalars(x.element, Tensor.__ge__), on_scalars(x.element, Tensor.__add__)]
    attributes = windows.pooling_attributes(margins, windows.strides)
    zero = full((), 0, x.element)
    dx = emit("select_and_scatter", padded, dy, zero, regions=regions, type=padded.value.type, **attributes)
    return dx if padded is x else window(dx, [before for before, _ in windows.margins], x.shape)


def _sum_of_neighbours(x: Tensor, radius: int) -> Tensor:
    others = x.rank - 1
    return emit(
        "reduce_window",
        x,
        full((), 0, x.element),
        window_dimensions=[1] * others + [2 * radius + 1],
        padding=[(0, 0)] * others + [(radius, radius)],
        regions=[on_scalars(x.element, Tensor.__add__)],
    )


@lowers("LRN")
def local_response(x: Tensor, *, depth_radius: int, bias: float, alpha: float, beta: float) -> Tensor:
    x = widened(x)
    return x * (bias + alpha * _sum_of_neighbours(x * x, depth_radius)) ** -beta


@lowers("LRNGrad")
def local_response_gradient(
    dy: Tensor, x: Tensor, y: Tensor, *, depth_radius: int, bias: float, alpha: float, beta: float
) -> Tensor:
    dy, x, y = map(widened, (dy, x, y))
    norm = bias + alpha * _sum_of_neighbours(x * x, depth_radius)
    return dy * norm**-beta - 2 * alpha * beta * x * _sum_of_neighbours(dy * y / norm, depth_radius)


@lowers("MaxPoolGradGrad MaxPool3DGradGrad")
def at_the_maxima(x: Tensor, y: Tensor, dx: Tensor, *, node: Operation) -> Tensor:
    """What `dx` has where each window of `x` has its first maximum."""
    windows = Windows(node, x.shape)
    picked = full(y.shape, 0, dx.element)
    candidates = windows.taps(windows.padded(x, windows.margins, -math.inf), y.shape)
    values = windows.taps(windows.padded(dx, windows.margins), y.shape)
    for candidate, value in reversed(list(zip(candidates, values))):
        picked = where(candidate.equals(y), value, picked)
    return picked
