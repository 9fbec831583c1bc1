"""Convolutions and their gradients, over any number of spatial axes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from tfx_opt.dialects.hlo.ops.attributes import ConvDimensions
from tfx_opt.dialects.hlo.rules.building import imitating, require
from tfx_opt.dialects.hlo.rules.lowering.primitives import concatenate, moved, reverse, with_known
from tfx_opt.dialects.hlo.rules.lowering.table import lowers
from tfx_opt.dialects.hlo.rules.lowering.tensors import (
    Sizes,
    Tensor,
    emit,
    is_static,
)
from tfx_opt.dialects.hlo.rules.lowering.windows import Margins, Windows
from tfx_opt.ir import Operation
from tfx_opt.rewrite.expressions import Decline

Layout = tuple[int, int, tuple[int, ...]]
"""An operand's two axes that are not spatial, in the order of `ConvDimensions`, and then the spatial ones."""


def _layouts(windows: Windows) -> tuple[Layout, Layout]:
    """Of TensorFlow's images and filters."""
    count = len(windows.axes)
    return (0, windows.channel_axis, tuple(windows.axes)), (count, count + 1, tuple(range(count)))


def _swapped(layout: Layout) -> Layout:
    return layout[1], layout[0], layout[2]


def _convolve(x: Tensor, kernel: Tensor, layouts: Sequence[Layout], margins: Margins, **attributes: Any) -> Tensor:
    numbers = ConvDimensions(*[field for layout in layouts for field in layout])
    attributes = {"feature_group_count": 1, "batch_group_count": 1} | attributes
    attributes["precision_config"] = ["DEFAULT", "DEFAULT"] if imitating() else None
    return emit("convolution", x, kernel, dimension_numbers=numbers, padding=margins, **attributes)


def _grouped_shape(node: Operation, shape: Sizes) -> list[int]:
    """That of the filter. A depthwise one has a group for each channel."""
    require(is_static(shape) and len(shape) > 2, "the shape of its filter is unknown")
    *sizes, inputs, outputs = [size for size in shape if isinstance(size, int)]
    return [*sizes, 1, inputs * outputs] if "Depthwise" in node.name else [*sizes, inputs, outputs]


def _groups(windows: Windows, shape: Sizes, filter_shape: Sequence[int], node: Operation, given: Sizes) -> int:
    channels = given[-2] if "Depthwise" in node.name else shape[windows.channel_axis]
    if isinstance(channels, Tensor):
        raise Decline("the number of channels is unknown")
    require(filter_shape[-2] and channels % filter_shape[-2] == 0, "its filter does not divide its channels")
    return channels // filter_shape[-2]


@lowers("Conv2D Conv3D DepthwiseConv2dNative Conv")
def convolution(x: Tensor, filter: Tensor, *, node: Operation) -> Tensor:
    shape = _grouped_shape(node, filter.shape)
    windows = Windows(node, x.shape, shape[:-2])
    groups, (images, filters) = _groups(windows, x.shape, shape, node, filter.shape), _layouts(windows)
    x, margins = windows.with_constant_margins(x, windows.margins)
    steps = {"window_strides": windows.strides, "rhs_dilation": windows.dilations}
    return _convolve(x, filter.reshape(shape), [images, filters, images], margins, feature_group_count=groups, **steps)


@lowers("Conv2DBackpropInput Conv3DBackpropInputV2 DepthwiseConv2dNativeBackpropInput")
def input_gradient(input_sizes: Tensor, filter: Tensor, dy: Tensor, *, node: Operation) -> Tensor:
    *sizes, inputs, outputs = grouped = _grouped_shape(node, filter.shape)
    shape = input_sizes.sizes()
    if len(shape) == 2:  # Only the height and the width.
        shape = [dy.shape[0], *shape]
        shape.insert(1 if node.get_str("data_format") == "NCHW" else 3, inputs)
    shape = with_known(node.result.type, shape)
    windows = Windows(node, shape, sizes)
    groups, (images, filters) = _groups(windows, shape, grouped, node, filter.shape), _layouts(windows)
    if groups > 1:
        filter = moved(filter.reshape([*sizes, inputs, groups, outputs // groups]), -2, -3)
        filter = filter.reshape([*sizes, groups * inputs, outputs // groups])
    margins, spread = windows.margins_of_gradient(dy), windows.strides
    if not all(map(is_static, margins)):
        dy = windows.padded(dy, margins, gaps=[step - 1 for step in spread])
        margins, spread = [(0, 0)] * len(sizes), [1] * len(sizes)
    return _convolve(
        dy,
        reverse(filter, filters[2]),
        [images, _swapped(filters), images],
        margins,
        lhs_dilation=spread,
        rhs_dilation=windows.dilations,
        feature_group_count=groups,
    )


@lowers("Conv2DBackpropFilter Conv3DBackpropFilterV2 DepthwiseConv2dNativeBackpropFilter")
def filter_gradient(x: Tensor, filter_sizes: Tensor, dy: Tensor, *, node: Operation) -> Tensor:
    """The batch is summed over as channels are, and `dy` is the window."""
    given = with_known(node.result.type, filter_sizes.sizes())
    grouped = _grouped_shape(node, given)
    windows = Windows(node, x.shape, grouped[:-2])
    groups, (images, filters) = _groups(windows, x.shape, grouped, node, given), _layouts(windows)
    sides = zip(windows.extents, windows.margins, windows.spans, windows.spread_sizes(dy))
    x, margins = windows.with_constant_margins(
        x, [(low, span - 1 + n - size - low) for size, (low, _), span, n in sides]
    )
    steps = {"window_strides": windows.dilations, "rhs_dilation": windows.strides}
    return _convolve(x, dy, [_swapped(images), images, filters], margins, batch_group_count=groups, **steps).reshape(
        given
    )


@lowers("ExtractImagePatches ExtractVolumePatches")
def patches(x: Tensor, *, node: Operation) -> Tensor:
    windows = Windows(node, x.shape, (node.get_ints("ksizes") or ())[1:-1])
    shape = [x.shape[0], *windows.counts(), x.shape[-1]]
    return concatenate(windows.taps(windows.padded(x, windows.margins), shape), -1)
