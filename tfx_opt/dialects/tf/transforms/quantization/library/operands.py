"""What templates work on, and what they all do alike."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from tfx_opt.dialects.quant.types import UniformType
from tfx_opt.dialects.tf.rules.building import tf
from tfx_opt.dialects.tf.rules.lowering.steps import Steps
from tfx_opt.dialects.tf.transforms.quantization.layers import Layer
from tfx_opt.ir import IntegerType, TensorType, Type, Value
from tfx_opt.rewrite.expressions import OpExpression


class Grid(NamedTuple):
    """A quantized type, whose scales and zero points the function is given as operands."""

    type: UniformType
    scale: Value
    zero_point: Value

    @property
    def has_channels(self) -> bool:
        return self.type.axis is not None


class Operands(NamedTuple):
    """Those of a layer: its input, weights, bias and shape, or a gather's table, indices and axis."""

    values: Sequence[Value]
    grids: Sequence[Grid | None]
    """One for each of `values`."""
    output: Grid | None
    """The range of the result, if it has one."""
    gives_floats: bool

    def grid(self, index: int) -> Grid:
        grid = self.grids[index]
        assert grid is not None
        return grid


def stored_element(type: UniformType) -> IntegerType:
    """TensorFlow computes with nothing narrower than 8 bits."""
    width = next(width for width in (8, 16, 32) if width >= type.storage.width)
    return IntegerType(width, "ui" if type.storage.is_unsigned else "i")


def unfoldable(build: Steps, weights: Value) -> Value:
    """Nothing folds an identity, so the weights stay as narrow as they are."""
    return weights if weights.defined_by("tf.Identity") else build(tf.Identity(weights))


def like_original(layer: Layer, element: Type, *operands: Value) -> OpExpression:
    """The layer's own op, on other operands."""
    op: OpExpression = getattr(tf, layer.op.removeprefix("tf."))(*operands, **layer.attributes)
    return op.typed(TensorType(layer.product_shape, element))


def reshaped(build: Steps, layer: Layer, sums: Value, operands: Operands) -> Value:
    if "tf.Reshape" not in layer.followers:
        return sums
    return build(tf.Reshape(sums, operands.values[3]).typed(TensorType(layer.result_shape, sums.type.element)))


def activated(build: Steps, layer: Layer, real: Value) -> Value:
    return build(getattr(tf, layer.activation.removeprefix("tf."))(real)) if layer.activation else real
