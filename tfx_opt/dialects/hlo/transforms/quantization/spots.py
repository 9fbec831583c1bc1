"""Finds a product with the bias and the activation after it, which are quantized as one."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple

from tfx_opt.dialects.hlo.ops.values import value_of
from tfx_opt.dialects.hlo.transforms.quantization.products import CONVOLUTION, channels_of
from tfx_opt.dialects.quant.constants import extremes, real_constant
from tfx_opt.dialects.quant.marks import is_kept_float
from tfx_opt.dialects.quant.target import is_real
from tfx_opt.ir import Operation, Value
from tfx_opt.support.walks import reachable

ADD = "stablehlo.add"
RELU, RELU6 = (0.0, math.inf), (0.0, 6.0)
"""An activation is known by the range to which it clips."""

_BROADCAST, _DYNAMIC_BROADCAST = "stablehlo.broadcast_in_dim", "stablehlo.dynamic_broadcast_in_dim"
_MEASURES = ("shape.shape_of", "stablehlo.get_dimension_size")
_BUILDS_SHAPES = ("stablehlo.constant", "stablehlo.reshape", "stablehlo.concatenate", "stablehlo.convert")


class Spot(NamedTuple):
    product: Operation
    addition: Operation | None = None
    bias: Value | None = None
    """Before any broadcast."""
    activation: Operation | None = None
    bounds: tuple[float, float] | None = None

    @property
    def sums(self) -> Value:
        """What the activation is applied to."""
        return (self.addition or self.product).result

    @property
    def last(self) -> Operation:
        return self.activation or self.addition or self.product

    @property
    def inputs(self) -> list[Value]:
        return [*self.product.operands, *filter(None, [self.bias])]

    @property
    def name(self) -> str:
        """As in `conv_with_bias_and_relu`."""
        parts = []
        if self.addition:
            parts.append("bias_same_shape" if self.bias in self.addition.operands else "bias")
        if self.activation:
            parts.append("relu" if self.bounds == RELU else "relu6")
        operands = [each for op in (self.addition, self.activation) if op for each in op.operands]
        dynamic = "_dynamic" if any(each.defined_by(_DYNAMIC_BROADCAST) for each in operands) else ""
        product = "conv" if self.product.name == CONVOLUTION else "dot_general"
        return f"{product}_with_{'_and_'.join(parts)}{dynamic}" if parts else product


def spot_from(product: Operation, is_bias: Callable[[Value], object]) -> Spot:
    """As much as follows the product, with no other op reading what is in between."""
    spot = Spot(product)
    if (addition := _only_reader(product.result)) and addition.name == ADD:
        term = _other_operand(addition, product.result)
        bias = _before_broadcast(term, product.result)
        if is_bias(bias) and _ends_in_channels(bias, term, product):
            spot = spot._replace(addition=addition, bias=bias)
    if activation := _only_reader(spot.sums):
        for bounds in (RELU, RELU6):
            if _bounds_of(activation, spot.sums) == bounds:
                return spot._replace(activation=activation, bounds=bounds)
    return spot


def _only_reader(value: Value) -> Operation | None:
    readers = [user for user, _ in value.uses if user.name not in _MEASURES]
    if len(readers) != 1 or readers[0].block is not value.block or is_kept_float(readers[0]):
        return None
    return readers[0]


def _other_operand(op: Operation, value: Value) -> Value:
    return op.operands[1] if op.operands[0] is value else op.operands[0]


def _before_broadcast(value: Value, model: Value) -> Value:
    """A dynamic broadcast counts only if it takes its shape from the `model`."""
    op = value.defined_by(_BROADCAST, _DYNAMIC_BROADCAST)
    if op is None or (op.name == _DYNAMIC_BROADCAST and not _is_shape_of(op.operands[1], model)):
        return value
    return op.operands[0]


def _is_shape_of(shape: Value, model: Value) -> bool:
    def sources(value: Value) -> list[Value]:
        return list(value.op.operands) if value.op and value is not model else []

    return all(each is model or each.defined_by(*_MEASURES, *_BUILDS_SHAPES) for each in reachable([shape], sources))


def _ends_in_channels(bias: Value, term: Value, product: Operation) -> bool:
    """A bias has its scales along its last axis."""
    channels, shape = channels_of(product), bias.type.shape
    if channels is None or not shape or not is_real(bias):
        return False
    place = len(shape) - 1 if term is bias or term.op is None else value_of(term.op, "broadcast_dimensions")[-1]
    return place == channels.of_result and shape[-1] == (product.result.type.shape or ())[place]


def _bounds_of(op: Operation, x: Value) -> tuple[float | None, float | None] | None:
    if op.name == "stablehlo.maximum":
        return _number(_other_operand(op, x), x), math.inf
    if op.name == "stablehlo.clamp" and op.operands[1] is x:
        return _number(op.operands[0], x), _number(op.operands[2], x)
    return None


def _number(value: Value, model: Value) -> float | None:
    """The one that each element is."""
    values = real_constant(_before_broadcast(value, model))
    if values is None:
        return None
    low, high = extremes(values)
    return low if low == high else None
