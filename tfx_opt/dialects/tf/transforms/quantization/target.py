"""Which `tf` ops quantize, and how: the calls of lifted spots, and the ops that only move values between them."""

from __future__ import annotations

import re

from tfx_opt.dialects.quant.lifting import is_quantizable_call
from tfx_opt.dialects.quant.marks import is_kept_float
from tfx_opt.dialects.quant.target import Bias, CastTarget, Quantization
from tfx_opt.dialects.tf.transforms.quantization import spots
from tfx_opt.dialects.tf.transforms.quantization.spots import Kind
from tfx_opt.ir import Operation

QUANTIZE, DEQUANTIZE, REINTERPRET = CastTarget.quantize, CastTarget.dequantize, "quantization.scast"
CALL = "tf.PartitionedCall"
AVERAGE_POOL = "tf.AvgPool"

_MOVERS = {
    "tf.Concat", "tf.ConcatV2", "tf.ExpandDims", "tf.Identity", "tf.MaxPool", "tf.PadV2", "tf.Reshape", "tf.Select",
    "tf.SelectV2", "tf.Squeeze", "tf.Transpose",
}  # fmt: skip
_KINDS = {kind.name: kind for kind in spots.KINDS.values()}
_COMPOSITE = re.compile(rf"composite_({'|'.join(_KINDS)})(?:_with_(\w+?))?_fn")


class TensorFlow(CastTarget):
    def quantization_of(self, op: Operation) -> Quantization | None:
        if is_kept_float(op):
            return None
        if op.name == CALL:
            return self.quantization_of_call(op) if is_quantizable_call(op) else None
        if op.name in _MOVERS or op.name == AVERAGE_POOL:
            return Quantization(same_scale=True, blends=op.name == AVERAGE_POOL)
        return None

    def quantization_of_call(self, call: Operation) -> Quantization | None:
        """A pass on one function knows only the name of the callee."""
        kind, fused = named_spot(call)
        if kind is None or len(call.operands) < 2 + ("bias" in fused) or len(call.results) != 1:
            return None
        return quantization_of_spot(kind, "bias" in fused, filter_axis(kind, call.operands[1].type.shape))

    def ops_in(self, function: Operation) -> list[Operation]:
        return list(function.walk())[1:]


TENSORFLOW = TensorFlow()


def named_spot(call: Operation) -> tuple[Kind | None, list[str]]:
    """What the callee's name says that it holds: an op, and such as `bias` and `relu`."""
    parts = _COMPOSITE.match(call.get_symbol("f") or "")
    return (_KINDS[parts[1]], (parts[2] or "").split("_and_")) if parts else (None, [])


def quantization_of_spot(kind: Kind, has_bias: bool, axis: int | None) -> Quantization:
    bias = Bias(2, (0, 1)) if has_bias else None
    return Quantization(weights={kind.weights: axis}, bias=bias, keeps_float_results=kind is spots.GATHER)


def filter_axis(kind: Kind, shape: tuple[int, ...] | None) -> int | None:
    """That of a convolution's result channels. A depthwise filter has one only as [height, width, 1, channels]."""
    if kind is spots.DEPTHWISE:
        return 3 if shape and shape[2:3] == (1,) else None
    return {spots.CONV2D: 3, spots.CONV3D: 4}.get(kind)
