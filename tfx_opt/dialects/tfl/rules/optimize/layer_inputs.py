"""What is done to a layer's input goes into the layer: a constant shift or scale, and padding with zeros."""

from __future__ import annotations

import operator
from typing import TYPE_CHECKING

from tfx_opt.analysis.constants import constant_ints
from tfx_opt.dialects.tfl.rules.optimize.layers import DENSE, Layer, effective_array
from tfx_opt.dialects.tfl.rules.optimize.operands import broadcasts_into, float_array, is_absent, producer
from tfx_opt.dialects.tfl.rules.optimize.replacements import (
    CONSTANT,
    PSEUDO_CONSTANT,
    array_constant,
    combine,
    rebuild,
)
from tfx_opt.ir import DYNAMIC, Builder, Operation, Value
from tfx_opt.rewrite.rule_set import RuleSet

if TYPE_CHECKING:
    from tfx_opt.numerics.arrays import Array

rules = RuleSet()
dense_scales = RuleSet()
"""These are the rules that `disable-fuse-mul-and-fc` turns off."""
late = RuleSet()
"""A scalar may be the last factor of an activation, which must be recognised first."""

_CONVOLUTIONS = ("tfl.conv_2d", "tfl.depthwise_conv_2d")


def _constant_step(layer: Layer, *names: str) -> tuple[Operation, Array] | None:
    """The op that makes the layer's input, and its finite constant, which varies at most along the last axis."""
    step = producer(layer.input, *names)
    constant = float_array(step.operands[1]) if step else None
    if not step or constant is None or not broadcasts_into(constant.shape, step.operands[0].type.shape):
        return None
    import numpy as np

    if any(size != 1 for size in constant.shape[:-1]) or not np.isfinite(constant).all():
        return None
    is_alike = step.operands[1].type.element is layer.weights.type.element
    return (step, constant.reshape(-1)) if is_alike else None


def _fuse_shift(layer: Layer, build: Builder, size: int, name: str) -> Value | None:
    found = _constant_step(layer, "tfl.add", "tfl.sub")
    if not found or found[1].size != size:
        return None
    step, shift = found
    weights, bias = effective_array(layer.weights), layer.bias_vector()
    if weights is None or bias is None or bias.shape != (weights.shape[layer.layout.channel_axis],):
        return None
    import numpy as np

    # In doubles, without a copy of the weights.
    axes = list(range(weights.ndim))
    shifts = np.broadcast_to(shift, weights.shape[-1:])
    response = np.einsum(weights, axes, shifts, axes[-1:], [layer.layout.channel_axis], dtype=np.float64)
    shifted = (bias + response if step.name == "tfl.add" else bias - response).astype(bias.dtype)
    if not np.isfinite(shifted).all():
        return None
    return layer.rebuilt(build, input=step.operands[0], bias=array_constant(build, shifted, name))


def _fuse_scale(layer: Layer, build: Builder, size: int, name: str) -> Value | None:
    found = _constant_step(layer, "tfl.mul")
    if not found or found[1].size != size or (weights := float_array(layer.weights)) is None:
        return None
    step, scale = found
    scaled = array_constant(build, combine(operator.mul, weights, scale), name)
    return layer.rebuilt(build, input=step.operands[0], weights=scaled)


def _depth_of(layer: Layer) -> int:
    """How many inputs a dense layer's weights take."""
    return (layer.weights.type.shape or (DYNAMIC,))[-1]


@rules(DENSE)
def shift_vector_into_dense(op: Operation, build: Builder) -> Value | None:
    layer = Layer.of(op)
    return _fuse_shift(layer, build, _depth_of(layer), CONSTANT) if layer and not is_absent(layer.bias) else None


@dense_scales(DENSE)
def scale_vector_into_dense(op: Operation, build: Builder) -> Value | None:
    layer = Layer.of(op)
    return layer and _fuse_scale(layer, build, _depth_of(layer), CONSTANT)


@late(DENSE, *_CONVOLUTIONS)
def shift_scalar_into_layer(op: Operation, build: Builder) -> Value | None:
    """The zeros that a convolution pads with are not shifted."""
    layer = Layer.of(op)
    return _fuse_shift(layer, build, 1, PSEUDO_CONSTANT) if layer and op.get_str("padding") != "SAME" else None


@late(DENSE, *_CONVOLUTIONS)
def scale_scalar_into_layer(op: Operation, build: Builder) -> Value | None:
    layer = Layer.of(op)
    return layer and _fuse_scale(layer, build, 1, PSEUDO_CONSTANT)


@rules(*_CONVOLUTIONS, "tfl.conv_3d")
def same_padding(op: Operation, build: Builder) -> Value | None:
    """A convolution of what was padded just as `SAME` pads."""
    padded, weights = op.operands[:2]
    pad = padded.defined_by("tfl.pad")
    if not pad or op.get_str("padding") != "VALID":
        return None
    x = pad.operands[0]
    axes = "dhw" if op.name == "tfl.conv_3d" else "hw"
    if not x.type.shape or not weights.type.shape or not x.type.rank == weights.type.rank == len(axes) + 2:
        return None
    window = weights.type.shape[:3] if op.name == "tfl.conv_3d" else weights.type.shape[1:3]
    wanted = [0, 0]
    for axis, size, taps in zip(axes, x.type.shape[1:], window):
        stride, dilation = op.get_int(f"stride_{axis}") or 0, op.get_int(f"dilation_{axis}_factor") or 0
        if min(stride, dilation, taps) < 1 or (size < 1 and stride > 1):
            return None
        total = max((taps - 1) * dilation - (size - 1) % stride, 0)
        wanted += [total // 2, total - total // 2]
    if constant_ints(pad.operands[1]) != [*wanted, 0, 0] or x.type.element is not padded.type.element:
        return None
    return rebuild(build, op, [x, *op.operands[1:]], op.result.type, padding="SAME")
