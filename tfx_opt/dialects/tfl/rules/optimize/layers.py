"""Convolutions and dense layers, seen alike: an input, weights and a bias."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from tfx_opt.dialects.tfl.rules.optimize.operands import float_array, is_absent, is_float
from tfx_opt.dialects.tfl.rules.optimize.replacements import rebuild
from tfx_opt.ir import DYNAMIC, Builder, Operation, Value
from tfx_opt.ir.storage import quantization_of

if TYPE_CHECKING:
    from tfx_opt.numerics.arrays import Array

DENSE = "tfl.fully_connected"


class Layout(NamedTuple):
    input_at: int
    channel_axis: int
    """The axis of the weights along which the channels of the result lie."""
    weights_rank: int


LAYERS = {
    DENSE: Layout(0, 0, 2),
    "tfl.conv_2d": Layout(0, 0, 4),
    "tfl.depthwise_conv_2d": Layout(0, 3, 4),
    "tfl.transpose_conv": Layout(2, 0, 4),
    "tfl.conv_3d": Layout(0, 4, 5),
    "tfl.conv_3d_transpose": Layout(2, 3, 5),
}


class Layer(NamedTuple):
    op: Operation
    layout: Layout

    @staticmethod
    def of(op: Operation | None) -> Layer | None:
        """None unless the op is a layer that takes and gives floats."""
        if op is None or op.name not in LAYERS or len(op.results) != 1 or not is_float(op.result):
            return None
        layer = Layer(op, LAYERS[op.name])
        is_ordinary = op.get_str("weights_format") in (None, "DEFAULT")
        fits = layer.weights.type.rank in (None, layer.layout.weights_rank)
        return layer if is_ordinary and fits and is_float(layer.input) else None

    @property
    def input(self) -> Value:
        return self.op.operands[self.layout.input_at]

    @property
    def weights(self) -> Value:
        return self.op.operands[1]

    @property
    def bias(self) -> Value:
        return self.op.operands[-1]

    @property
    def channels(self) -> int:
        """How many the result has, or `DYNAMIC`."""
        result, weights = self.op.result.type.shape, self.weights.type.shape
        if result and result[-1] != DYNAMIC:
            return result[-1]
        return weights[self.layout.channel_axis] if weights else DYNAMIC

    def bias_vector(self) -> Array | None:
        """A constant bias as a vector, or zeros if there is no bias."""
        from tfx_opt.numerics.arrays import compact, zeros
        from tfx_opt.numerics.dtypes import dtype_of

        if is_absent(self.bias):
            return zeros([self.channels], dtype_of(self.op.result.type)) if self.channels > 0 else None
        bias = float_array(self.bias)
        if bias is None or not bias.ndim or compact(bias).size > bias.shape[-1]:
            return None
        return bias[(0,) * (bias.ndim - 1)] if self.bias.type.element is self.op.result.type.element else None

    def rebuilt(
        self,
        build: Builder,
        *,
        input: Value | None = None,
        weights: Value | None = None,
        bias: Value | None = None,
        **changes: str,
    ) -> Value:
        operands = list(self.op.operands)
        operands[self.layout.input_at] = input or self.input
        operands[1], operands[-1] = weights or self.weights, bias or self.bias
        return rebuild(build, self.op, operands, self.op.result.type, **changes)


def fake_quantization_of(value: Value) -> Operation | None:
    """The `tfl.quantize` of a constant, if `value` is that constant quantized and dequantized."""
    dequantize = value.defined_by("tfl.dequantize")
    quantize = dequantize and dequantize.operands[0].defined_by("tfl.quantize")
    is_known = quantize and float_array(quantize.operands[0]) is not None
    return quantize if quantize and is_known and quantization_of(quantize.result.type) else None


def effective_array(value: Value) -> Array | None:
    """The elements of a constant of floats, as they are after any fake quantization."""
    fake = fake_quantization_of(value)
    array = float_array(fake.operands[0] if fake else value)
    meaning = fake and quantization_of(fake.result.type)
    if array is None or not meaning:
        return array
    import numpy as np

    if meaning.axis is not None and array.shape[meaning.axis : meaning.axis + 1] != np.shape(meaning.scale):
        return None
    if np.isnan(array).any():
        return None
    from tfx_opt.numerics.quantization import dequantize, quantize

    return dequantize(quantize(array, meaning), meaning).astype(array.dtype)
