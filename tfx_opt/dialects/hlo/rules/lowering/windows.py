"""Where the windows of a convolution or a pooling lie."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product
from typing import Any, TypeVar

from tfx_opt.dialects.hlo.rules.building import require
from tfx_opt.dialects.hlo.rules.lowering.primitives import Combine, on_scalars, pad, window
from tfx_opt.dialects.hlo.rules.lowering.tensors import (
    Size,
    Sizes,
    Tensor,
    emit,
    full,
    is_static,
    larger,
)
from tfx_opt.ir import Operation

T = TypeVar("T")
Margins = list[tuple[Size, Size]]


def _same_padding(extent: Size, span: int, step: int) -> Size:
    """On both sides together. HLO's remainder has the sign of its dividend, which must not be negative."""
    return span - 1 if 1 in (span, step) else larger(span - 1 - (extent + (step - 1)) % step, 0)


class Windows:
    """On an input of `shape`, by the attributes of `node`. Its lists have an entry for each spatial axis.

    `sizes` and `strides` are for an op that does not have them as attributes.
    """

    def __init__(
        self, node: Operation, shape: Sizes, sizes: Sequence[int] | None = None, strides: Sequence[int] | None = None
    ) -> None:
        self.rank = rank = len(shape)
        data_format = node.get_str("data_format") or "NHWC"
        require(rank > 2 and data_format != "NCHW_VECT_C", "its input has no spatial axes, or vectors of channels")
        self.channel_axis = 1 if data_format in ("NCHW", "NCDHW", "CHANNELS_FIRST") else rank - 1
        self.axes = self._spatial_axes()
        self.extents = [shape[axis] for axis in self.axes]
        self.sizes = list(sizes or self.spatial(node.get_ints("ksize") or (), 1))
        self.strides = self.spatial(strides or node.get_ints("strides") or (), 1)
        self.dilations = self.spatial(node.get_ints("dilations") or node.get_ints("rates") or (), 1)
        require(len(self.sizes) == len(self.axes), "its window and its input differ in rank")
        require(min(*self.sizes, *self.strides, *self.dilations) > 0, "it needs positive sizes, strides and dilations")
        self.spans = [(size - 1) * dilation + 1 for size, dilation in zip(self.sizes, self.dilations)]
        self.margins = self._margins(node)

    def _spatial_axes(self) -> list[int]:
        return [axis for axis in range(1, self.rank) if axis != self.channel_axis]

    def spatial(self, per_axis: Sequence[T], neutral: T) -> list[T]:
        entries = list(per_axis) or [neutral] * self.rank
        require(len(entries) == self.rank, "its attributes do not fit the rank of its input")
        others = [entry for axis, entry in enumerate(entries) if axis not in self.axes]
        require(all(entry == neutral for entry in others), "it moves along the batch or the channels")
        return [entries[axis] for axis in self.axes]

    def per_axis(self, spatial: Sequence[T], other: T) -> list[T]:
        return [spatial[self.axes.index(axis)] if axis in self.axes else other for axis in range(self.rank)]

    def _margins(self, node: Operation) -> Margins:
        if node.get_str("padding") == "SAME":
            totals = map(_same_padding, self.extents, self.spans, self.strides)
            return [(total // 2, total - total // 2) for total in totals]
        if node.get_str("padding") != "EXPLICIT":
            return [(0, 0)] * len(self.axes)
        explicit = node.get_ints("explicit_paddings") or ()
        require(len(explicit) == 2 * self.rank, "it needs two explicit paddings for each axis")
        return list(self.spatial(list(zip(explicit[::2], explicit[1::2])), (0, 0)))

    def counts(self) -> list[Size]:
        sides = zip(self.extents, self.margins, self.spans, self.strides)
        return [larger(size + low + high - span + step, 0) // step for size, (low, high), span, step in sides]

    def margins_of_gradient(self, dy: Tensor) -> Margins:
        """Those round `dy`, once it is spread out by the strides, that give each input the windows that held it."""
        sides = zip(self.extents, self.margins, self.spans, self.spread_sizes(dy))
        return [(span - 1 - low, size + low - spread) for size, (low, _), span, spread in sides]

    def spread_sizes(self, dy: Tensor) -> list[Size]:
        return [larger((dy.shape[axis] - 1) * step + 1, 0) for axis, step in zip(self.axes, self.strides)]

    def padded(self, x: Tensor, margins: Margins, fill: complex = 0, gaps: Sequence[int] = ()) -> Tensor:
        before, after = zip(*self.per_axis(margins, (0, 0)))
        return pad(x, before, after, gaps and self.per_axis(gaps, 0), fill)

    def taps(self, padded: Tensor, shape: Sizes) -> list[Tensor]:
        """For each place in a window, a tensor of `shape` with the element that every window has there."""
        places = product(*[range(0, span, dilation) for span, dilation in zip(self.spans, self.dilations)])
        return [window(padded, self.per_axis(place, 0), shape, self.per_axis(self.strides, 1)) for place in places]

    def with_constant_margins(self, x: Tensor, margins: Margins, fill: complex = 0) -> tuple[Tensor, Margins]:
        """An op takes its margins as an attribute, so any that are not known yet become a padding before it."""
        if all(map(is_static, margins)):
            return x, margins
        return self.padded(x, margins, fill), [(0, 0)] * len(margins)

    def pooling_attributes(self, margins: Margins, strides: Sequence[int]) -> dict[str, Any]:
        return {
            "window_dimensions": self.per_axis(self.sizes, 1),
            "window_strides": self.per_axis(strides, 1),
            "padding": self.per_axis(margins, (0, 0)),
        }

    def reduce(self, x: Tensor, start: complex, combine: Combine, *, is_plain: bool = False) -> Tensor:
        """With `is_plain`, it has no margins and a stride of 1."""
        x, margins = self.with_constant_margins(x, [(0, 0)] * len(self.axes) if is_plain else self.margins, start)
        attributes = self.pooling_attributes(margins, [1] * len(self.axes) if is_plain else self.strides)
        initial = full((), start, x.element)
        return emit("reduce_window", x, initial, regions=[on_scalars(x.element, combine)], **attributes)


class WindowsOnAllAxes(Windows):
    """A max pool's, for which the batch and the channels are spatial too."""

    def _spatial_axes(self) -> list[int]:
        return list(range(self.rank))

    def pooling_attributes(self, margins: Margins, strides: Sequence[int]) -> dict[str, Any]:
        attributes = super().pooling_attributes(margins, strides)
        return attributes | {"padding": None} if all(margin == (0, 0) for margin in margins) else attributes
