"""Convolutions and matrix products with constant weights, described alike: by which axes their operands share."""

from __future__ import annotations

import math
import re
from typing import NamedTuple

import numpy as np

from tfx_opt.analysis.constants import constant_of
from tfx_opt.analysis.effects import is_effect_free
from tfx_opt.ir import DYNAMIC, F32, F64, DenseElementsAttr, Operation, Shape, Value
from tfx_opt.numerics.arrays import Array
from tfx_opt.numerics.constants import to_array
from tfx_opt.numerics.windows import is_channels_first

_CONVOLUTIONS = ("tf.Conv2D", "tf.Conv3D")
_DEPTHWISE = "tf.DepthwiseConv2dNative"
_TRANSPOSED = ("tf.Conv2DBackpropInput", "tf.Conv3DBackpropInputV2")
_PRODUCTS = ("tf.MatMul", "tf.BatchMatMul", "tf.BatchMatMulV2", "tf.BatchMatMulV3")
_EQUATION = re.compile(r"(\.\.\.)?([a-zA-Z]*),([a-zA-Z]+)->(\.\.\.)?([a-zA-Z]*)")

Axes = dict[int, tuple[int, ...]]
"""For an axis of a tensor, counted from the end, the axes of the weights that it runs along, outermost first."""


class Linear(NamedTuple):
    op: Operation
    data_index: int
    weights_index: int
    view: Shape
    """The shape in which to see the weights, so that groups have an axis of their own."""
    inputs: Axes
    outputs: Axes
    pads: bool = False
    """Whether some outputs see zeros in place of the input."""

    @property
    def weights(self) -> Value:
        return self.op.operands[self.weights_index]

    def array(self) -> Array:
        constant = constant_of(self.weights)
        assert isinstance(constant, DenseElementsAttr)
        return to_array(constant).reshape(self.view)

    def factor(self, constant: Array, axes: Axes) -> Array | None:
        """A constant for the input or the output, lined up with the weights. None if it varies where they cannot."""
        varying = {axis: size for axis, size in enumerate(constant.shape, -constant.ndim) if size != 1}
        if any(axis not in axes or size != self._size(axes[axis]) for axis, size in varying.items()):
            return None
        own = [part for axis in varying for part in axes[axis]]
        ordered = constant.reshape([self.view[axis] for axis in own]).transpose(np.argsort(own))
        return ordered.reshape([size if axis in own else 1 for axis, size in enumerate(self.view)])

    def response(self, shift: Array) -> Array:
        """What the output gains if the input gains a shift, given as a `factor`. Padding is not accounted for."""
        kept = [part for axis in sorted(self.outputs) for part in self.outputs[axis]]
        every = list(range(len(self.view)))
        total = np.einsum(self.array(), every, np.broadcast_to(shift, self.view), every, kept)
        shape = [self._size(self.outputs.get(axis, ())) for axis in range(min(self.outputs, default=0), 0)]
        return np.reshape(total, shape)

    def _size(self, axes: tuple[int, ...]) -> int:
        return math.prod(self.view[axis] for axis in axes)


def is_rewritable(op: Operation) -> bool:
    """Halves are left out: they have too little range and precision to take a product of constants."""
    is_wide = bool(op.results) and op.results[0].type.element in (F32, F64)
    return is_wide and is_effect_free(op)


def channel_axis(op: Operation, rank: int | None) -> int | None:
    """Where the op's `data_format` has the channels, counted from the end."""
    if not is_channels_first(op.get_str("data_format") or "NHWC"):
        return -1
    return None if rank is None or rank < 2 else 1 - rank


def describe(op: Operation, index: int, shape: Shape) -> Linear | None:
    """For weights of this shape at this operand, constant or not."""
    describer = _DESCRIBERS.get(op.name)
    return describer(op, index, shape) if describer else None


def as_linear(op: Operation | None) -> Linear | None:
    if op is None or op.name not in _DESCRIBERS or len(op.operands) < 2 or not is_rewritable(op):
        return None
    index = int(op.name not in _PRODUCTS or constant_of(op.operands[1]) is not None)
    weights = constant_of(op.operands[index])
    if not isinstance(weights, DenseElementsAttr) or weights.type.element is not op.result.type.element:
        return None
    return describe(op, index, weights.type.shape or ()) if weights.size else None


def _convolution(op: Operation, index: int, shape: Shape) -> Linear | None:
    axis = channel_axis(op, len(shape))
    if axis is None or len(shape) < 4:
        return None
    taps, (narrow, wide) = math.prod(shape[:-2]), shape[-2:]
    padding = op.get_str("padding")
    pads = any(op.get_ints("explicit_paddings") or ()) or (padding == "SAME" and taps > 1)
    if op.name == _DEPTHWISE:
        return Linear(op, 0, index, (taps, narrow, wide), {axis: (1,)}, {axis: (1, 2)}, pads)
    # A filter has one group's share of the forward convolution's input channels, and all of its output channels.
    grouped = (op.result if op.name in _TRANSPOSED else op.operands[0]).type.shape or ()
    channels = grouped[axis] if len(grouped) >= len(shape) else DYNAMIC
    groups = 1 if channels == DYNAMIC else channels // narrow
    if not groups or wide % groups:
        return None
    view = (taps, narrow, groups, wide // groups)
    before: Axes = {} if channels == DYNAMIC else {axis: (2, 1)}
    if op.name in _TRANSPOSED:
        return Linear(op, 2, index, view, {axis: (2, 3)}, before, pads=True)
    return Linear(op, 0, index, view, before, {axis: (2, 3)}, pads)


def _product(op: Operation, index: int, shape: Shape) -> Linear | None:
    if len(shape) != 2:
        return None
    flags = ("transpose_a", "transpose_b") if op.name == "tf.MatMul" else ("adj_x", "adj_y")
    # The axis that is summed over, in the left operand and in the right one.
    summed = (0 if op.get_flag(flags[0]) else 1, 1 if op.get_flag(flags[1]) else 0)
    inputs: Axes = {summed[1 - index] - 2: (summed[index],)}
    return Linear(op, 1 - index, index, shape, inputs, {index - 2: (1 - summed[index],)})


def _einsum(op: Operation, index: int, shape: Shape) -> Linear | None:
    match = _EQUATION.fullmatch((op.get_str("equation") or "").replace(" ", ""))
    if match is None or match[1] != match[4]:
        return None
    data, weights, output = match[2], match[3], match[5]
    has_diagonal = any(len(set(labels)) != len(labels) for labels in (data, weights, output))
    if has_diagonal or len(weights) != len(shape) or not set(data) <= set(weights + output):
        return None

    def shared(labels: str) -> Axes:
        return {axis: (weights.index(label),) for axis, label in enumerate(labels, -len(labels)) if label in weights}

    return Linear(op, 0, index, shape, shared(data), shared(output))


_DESCRIBERS = {
    **dict.fromkeys((*_CONVOLUTIONS, _DEPTHWISE, *_TRANSPOSED), _convolution),
    **dict.fromkeys(_PRODUCTS, _product),
    "tf.Einsum": _einsum,
}
