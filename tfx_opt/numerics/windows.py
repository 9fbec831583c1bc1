"""The sliding windows of convolution and pooling, over any number of spatial axes, with channels last."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Required, TypedDict, TypeVar

import numpy as np

from tfx_opt.numerics.arrays import Array, check_size, splat, writable
from tfx_opt.numerics.dtypes import DType
from tfx_opt.numerics.errors import require

_MAX_TAPS = 1 << 20  # Pooling takes a turn of a Python loop for each.

T = TypeVar("T")
Tap = tuple[int, ...]
"""A position within a window."""


def is_channels_first(data_format: str) -> bool:
    known = ("NHWC", "NCHW", "NDHWC", "NCDHW", "CHANNELS_LAST", "CHANNELS_FIRST")
    require(data_format in known, f"cannot run with the data format '{data_format}'")
    return data_format in known[1::2]


def to_channels_last(x: Array, data_format: str) -> Array:
    return np.moveaxis(x, 1, -1) if is_channels_first(data_format) else x


def from_channels_last(x: Array, data_format: str) -> Array:
    return np.moveaxis(x, -1, 1) if is_channels_first(data_format) else x


def _spatial(per_axis: Sequence[T], neutral: T, rank: int, data_format: str, role: str) -> Sequence[T]:
    """The spatial entries of an attribute that has one for each axis, or none at all."""
    entries = list(per_axis) or [neutral] * rank
    require(len(entries) == rank, f"needs {rank} {role}, but got {len(entries)}")
    batch, channels = entries.pop(0), entries.pop(0 if is_channels_first(data_format) else -1)
    require(batch == channels == neutral, f"cannot apply {role} to the batch or the channels")
    return entries


def spatial_sizes(ksize: Sequence[int], data_format: str) -> Sequence[int]:
    return _spatial(ksize, 1, len(ksize), data_format, "window sizes")


class Geometry(TypedDict, total=False):
    """The attributes that a kernel passes to `Windows`."""

    strides: Required[Sequence[int]]
    padding: Required[str]
    explicit_paddings: Sequence[int]
    dilations: Sequence[int]
    data_format: str


class Windows:
    """Where windows of `sizes` lie on an input of `shape`. The keywords are the op's attributes."""

    def __init__(
        self,
        shape: Sequence[int],
        sizes: Sequence[int],
        *,
        strides: Sequence[int],
        padding: str,
        explicit_paddings: Sequence[int] = (),
        dilations: Sequence[int] = (),
        data_format: str = "NHWC",
    ) -> None:
        rank = len(sizes) + 2
        require(len(shape) == rank, f"needs an input of rank {rank}, but got shape {list(shape)}")
        self.data_format = data_format
        self.batch, *self.extents = shape
        self.channels = self.extents.pop(0 if is_channels_first(data_format) else -1)
        self.sizes = tuple(sizes)
        self.strides = _spatial(strides, 1, rank, data_format, "strides")
        self.dilations = _spatial(dilations, 1, rank, data_format, "dilations")
        require(min(*sizes, *self.strides, *self.dilations) > 0, "needs positive sizes, strides and dilations")
        self._spans = [(size - 1) * dilation + 1 for size, dilation in zip(sizes, self.dilations)]
        self._paddings = self._find_paddings(padding, explicit_paddings)
        self._padded = [before + extent + after for extent, (before, after) in zip(self.extents, self._paddings)]
        room = [padded - span + stride for padded, span, stride in zip(self._padded, self._spans, self.strides)]
        self.counts = tuple([int(spare / stride) for spare, stride in zip(room, self.strides)])
        """How many windows fit along each axis."""
        require(min(self.counts) >= 0, f"cannot fit windows of {self._spans} into {self._padded}")
        check_size([self.batch, *self.counts, self.channels])
        require(math.prod(sizes) <= _MAX_TAPS, f"has windows of {list(sizes)}, over {_MAX_TAPS} elements")

    def _find_paddings(self, padding: str, explicit: Sequence[int]) -> Sequence[tuple[int, int]]:
        require(padding in ("SAME", "VALID", "EXPLICIT"), f"has the unknown padding '{padding}'")
        if padding == "SAME":
            totals = [
                max(span - 1 - (extent - 1) % stride, 0)
                for extent, span, stride in zip(self.extents, self._spans, self.strides)
            ]
            return [(total // 2, total - total // 2) for total in totals]
        require(min(explicit, default=0) >= 0, "needs paddings that are not negative")
        pairs = list(zip(explicit[::2], explicit[1::2], strict=True)) if padding == "EXPLICIT" else []
        return _spatial(pairs, (0, 0), len(self.sizes) + 2, self.data_format, "paddings")

    def taps(self) -> Iterator[Tap]:
        return np.ndindex(self.sizes if self.batch and min(self.counts) else (0,))

    def blank(self, dtype: DType, fill: float = 0) -> Array:
        """A writable array of the input's padded shape."""
        return writable(splat(fill, [self.batch, *self._padded, self.channels], dtype))

    def interior(self, padded: Array) -> Array:
        return padded[:, *[slice(before, before + size) for size, (before, _) in zip(self.extents, self._paddings)]]

    def pad(self, x: Array, fill: float = 0) -> Array:
        """The input, padded and with channels last."""
        x = to_channels_last(x, self.data_format)
        if self._padded == self.extents:
            return x
        padded = self.blank(x.dtype, fill)
        self.interior(padded)[...] = x
        return padded

    def at(self, padded: Array, tap: Tap) -> Array:
        """A view of the element that each window has at `tap`."""
        starts = [index * dilation for index, dilation in zip(tap, self.dilations)]
        steps = zip(starts, self.counts, self.strides)
        return padded[:, *[slice(start, start + count * stride, stride) for start, count, stride in steps]]

    def patches(self, x: Array, *, will_copy: bool = True) -> Array:
        """A view of every window, of shape [batch, *counts, *sizes, channels]."""
        padded = self.pad(x)
        shape = (self.batch, *self.counts, *self.sizes, self.channels)
        if will_copy:
            check_size(shape)
        batch, *spatial, channel = padded.strides
        between, within = ([a * b for a, b in zip(spatial, steps)] for steps in (self.strides, self.dilations))
        return np.lib.stride_tricks.as_strided(padded, shape, (batch, *between, *within, channel), writeable=False)

    def coverage(self) -> Array:
        """How many elements of each undilated window are not padding, of shape [*counts, 1]."""
        covered = np.ones((), np.int64)
        for axis, (before, _) in enumerate(self._paddings):
            starts = np.arange(self.counts[axis]) * self.strides[axis] - before
            ends = np.minimum(starts + self.sizes[axis], self.extents[axis])
            covered = np.multiply.outer(covered, ends - np.maximum(starts, 0))
        return covered[..., None]

    def spread(self, dtype: DType, share_at: Callable[[Tap], Array]) -> Array:
        """The gradient of the input, given what each window contributes at each tap."""
        padded = self.blank(dtype)
        for tap in self.taps():
            self.at(padded, tap)[...] += share_at(tap)
        return self.restore(self.interior(padded))

    def read_gradient(self, dy: Array, channels: int) -> Array:
        """The gradient of the result, checked and with channels last."""
        dy = to_channels_last(dy, self.data_format)
        expected = (self.batch, *self.counts, channels)
        require(dy.shape == expected, f"needs a gradient of {list(expected)}, but got {list(dy.shape)}")
        return dy

    def restore(self, result: Array) -> Array:
        return from_channels_last(result, self.data_format)
