"""What a lifted function computes, and whether an op set has a quantized function that does the same."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

import numpy as np

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.quant.target import uniform_type_of
from tfx_opt.dialects.quant.types import UniformType
from tfx_opt.dialects.tf.transforms.quantization import spots
from tfx_opt.dialects.tf.transforms.quantization.spots import Kind, OpSet, Spot
from tfx_opt.ir import DYNAMIC, F32, I32, Attribute, Operation
from tfx_opt.rewrite.attribute_values import to_python

Method = Literal["ptq", "drq", "weight_only"]
"""Static range, dynamic range, or int8 weights with float arithmetic."""
Shape = tuple[int, ...] | None

CONVOLUTIONS = spots.CONV2D, spots.DEPTHWISE, spots.CONV3D


class Layer(NamedTuple):
    """A spot apart from its values. With no shapes or attributes, it stands for all spots of its kind."""

    op: str
    followers: tuple[str, ...] = ()
    attributes: Mapping[str, Attribute] = {}
    input_shape: Shape = None
    weights_shape: Shape = None
    product_shape: Shape = None
    """Of the result of `op`."""
    result_shape: Shape = None

    @staticmethod
    def of(spot: Spot) -> Layer:
        op, last = spot.op, (spot.op, *spot.followers)[-1]
        attributes = {name: op.attributes[name] for name in spot.kind.attributes if name in op.attributes}
        shapes = [value.type.shape for value in (op.operands[0], spot.weights, op.result, last.result)]
        return Layer(op.name, tuple(each.name for each in spot.followers), attributes, *shapes)

    @property
    def kind(self) -> Kind:
        return spots.KINDS[self.op]

    @property
    def has_bias(self) -> bool:
        return "tf.BiasAdd" in self.followers

    @property
    def activation(self) -> str | None:
        return next((name for name in self.followers if name in ("tf.Relu", "tf.Relu6")), None)

    @property
    def name(self) -> str:
        """As in `conv2d_with_bias_and_relu`."""
        return self.kind.name + spots.fused_suffix(self.followers)

    def option(self, name: str) -> Any:
        return to_python(self.attributes.get(name))

    @property
    def channel_axis(self) -> int | None:
        """The axis of the weights that is the last of the result. A depthwise filter must be flattened to have it."""
        shape, kind = self.weights_shape, self.kind
        if kind in CONVOLUTIONS:
            return 4 if kind is spots.CONV3D else 3
        if not shape or kind is spots.GATHER:
            return None
        axis = len(shape) - 1 - bool(self.option("transpose_b") or self.option("adj_y"))
        if kind is spots.EINSUM:
            inputs, _, output = str(self.option("equation")).partition("->")
            axis = inputs.partition(",")[2].find(output[-1:] or "?")
        if axis < 0 or ("tf.Reshape" in self.followers and (self.result_shape or ())[-1:] != (shape[axis],)):
            return None
        return axis

    @property
    def groups(self) -> int | None:
        """Of a convolution, if that is known."""
        if not self.weights_shape or len(self.weights_shape) < 2 or self.weights_shape[-2] < 1:
            return None
        if self.kind is spots.DEPTHWISE:
            return self.weights_shape[-2]
        channels = (self.input_shape or (DYNAMIC,))[-1]
        return None if channels == DYNAMIC else channels // self.weights_shape[-2]


def layer_in(function: Operation | None) -> Layer | None:
    """None unless the function is one spot of float32 on its arguments, in the order in which lifting gives them."""
    if not isinstance(function, Func) or len(function.regions[0].blocks) != 1:
        return None
    ops = function.body.without_terminator()
    if not ops or function.body.terminator.operands != list(ops[-1].results):
        return None
    is_gather = len(ops) == 1 and spots.KINDS.get(ops[0].name) is spots.GATHER
    spot = Spot(ops[0]) if is_gather else spots.spot_ending_at(ops[-1])
    if spot is None or [spot.op, *spot.followers] != list(ops) or spot.inputs != list(function.arguments):
        return None
    return Layer.of(spot) if spot.op.result.type.element is F32 else None


def has_template(layer: Layer, method: Method, op_set: OpSet) -> bool:
    if method != "ptq" and layer.followers:
        return False
    if op_set != "UNIFORM_QUANTIZED" or method == "weight_only" or layer.kind is spots.GATHER:
        return True
    if layer.weights_shape is None or DYNAMIC in layer.weights_shape:
        return False
    if layer.kind in CONVOLUTIONS:
        return layer.groups is not None
    is_transposed = any(map(layer.option, layer.attributes))
    return layer.kind is not spots.EINSUM and not is_transposed and len(layer.weights_shape) == 2


def fits_template(call: Operation, layer: Layer) -> bool:
    """Whether the library can compute with the quantized types that a call has been given."""
    types = list(map(uniform_type_of, call.operands))
    weights, bias = types[layer.kind.weights], types[2] if layer.has_bias else None
    activations = [types[0], uniform_type_of(call.result)]
    if weights is None or not is_int8(weights):
        return False
    if not all(type is None or (is_int8(type) and len(type.scales) == 1) for type in activations):
        return False
    if len(weights.scales) > 1 and not _is_by_channel(weights, call.operands[1].type.shape, layer):
        return False
    if bias is None or types[0] is None:
        return not layer.has_bias
    products = np.multiply(types[0].scales, weights.scales)
    is_alike = len(bias.scales) == len(products) and np.allclose(bias.scales, products, rtol=1e-5, atol=0)
    return bias.storage is I32 and not any(bias.zero_points) and bool(is_alike)


def is_int8(type: UniformType) -> bool:
    return type.storage.width <= 8 and not type.storage.is_unsigned and type.expressed is F32


def _is_by_channel(type: UniformType, shape: Shape, layer: Layer) -> bool:
    if shape is None or type.axis is None or type.axis != layer.channel_axis or type.axis >= len(shape):
        return False
    if layer.kind is spots.DEPTHWISE:
        return shape[2] == 1 and not any(type.zero_points)
    return shape[type.axis] == len(type.scales) and (type.axis == len(shape) - 1 or not any(type.zero_points))
