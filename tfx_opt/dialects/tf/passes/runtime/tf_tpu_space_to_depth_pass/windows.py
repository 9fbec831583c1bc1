"""Finding the convolutions of a batch of images, and how each would look on blocks of pixels."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from tfx_opt.analysis.constants import constant_ints
from tfx_opt.ir import Operation, Value

CONVOLUTION, GRADIENT = "tf.Conv2D", "tf.Conv2DBackpropFilter"

Margins = tuple[int, int]
"""What is added in front of an axis, and behind it."""


class Axis(NamedTuple):
    image_margins: Margins
    """In blocks."""
    filter_margins: Margins
    """In pixels. They align the filter with the blocks."""


class Window(NamedTuple):
    """A convolution, or the gradient of its filter."""

    op: Operation
    path: tuple[Operation, ...]
    """The casts and the padding between the images and the op."""
    stride: int
    axes: tuple[Axis, ...]
    """Height and width."""

    @property
    def grows_filter(self) -> bool:
        return any(any(axis.filter_margins) for axis in self.axes)


def find_windows(images: Value) -> list[Window] | None:
    """All the uses of the images. None unless each can take blocks of one size, and one is a convolution."""
    windows = []
    pending: list[tuple[Value, tuple[Operation, ...]]] = [(images, ())]
    while pending:
        value, path = pending.pop()
        for user, index in reversed(value.uses):
            if index == 0 and user.name in ("tf.Cast", "tf.Pad") and user.is_used:
                pending.append((user.result, (*path, user)))
            elif index == 0 and user.name in (CONVOLUTION, GRADIENT) and (window := _window(images, user, path)):
                windows.append(window)
            else:
                return None
    has_one_stride = len({window.stride for window in windows}) == 1
    return windows if has_one_stride and any(window.op.name == CONVOLUTION for window in windows) else None


def filter_of(op: Operation) -> Value:
    """The filter of a convolution, or the gradient that has its shape."""
    return op.operands[1] if op.name == CONVOLUTION else op.result


def _window(images: Value, op: Operation, path: tuple[Operation, ...]) -> Window | None:
    strides, shape, filter = op.get_ints("strides") or [], images.type.shape, filter_of(op).type
    stride = max(strides, default=1)
    if stride == 1 or strides != [1, stride, stride, 1] or set(op.get_ints("dilations") or ()) - {1}:
        return None
    if op.get_str("data_format") != "NHWC" or shape is None or filter.shape is None or not filter.has_static_shape:
        return None
    paddings = [constant_ints(step.operands[1]) or [] for step in path if step.name == "tf.Pad"]
    if op.get_str("padding") == "EXPLICIT":
        paddings.append(op.get_ints("explicit_paddings") or [])
    if filter.rank != 4 or filter.shape[2] != shape[3] or not all(map(_pads_only_space, paddings)):
        return None
    axes = []
    for axis in (1, 2):
        before, after = sum(each[2 * axis] for each in paddings), sum(each[2 * axis + 1] for each in paddings)
        pixels, taps = shape[axis], filter.shape[axis - 1]
        if op.get_str("padding") == "SAME":
            padded = before + pixels + after
            missing = max((-(-padded // stride) - 1) * stride + taps - padded, 0)
            before, after = before + missing // 2, after + missing - missing // 2
        if (blocked := _axis(pixels, taps, (before, after), stride)) is None:
            return None
        axes.append(blocked)
    return Window(op, path, stride, tuple(axes))


def _pads_only_space(widths: Sequence[int]) -> bool:
    return len(widths) == 8 and min(widths) >= 0 and not any([*widths[:2], *widths[6:]])


def _axis(pixels: int, taps: int, margins: Margins, size: int) -> Axis | None:
    """The margin in front grows to whole blocks, and the filter starts that much earlier."""
    outputs = (sum(margins) + pixels - taps) // size + 1
    early = -margins[0] % size
    late = -(early + taps) % size
    before = (margins[0] + early) // size
    after = outputs + (early + taps + late) // size - 1 - before - pixels // size
    return Axis((before, after), (early, late)) if outputs > 0 and after >= 0 and not pixels % size else None
