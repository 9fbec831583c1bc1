from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.quant.types import QuantizedType
from tfx_opt.ir import F32, Builder, FloatType, Operation, TensorType, Type
from tfx_opt.pipeline import function_pass

_WITH_WEIGHTS = (
    "tfl.conv_2d", "tfl.conv_3d", "tfl.conv_3d_transpose", "tfl.depthwise_conv_2d", "tfl.fully_connected",
    "tfl.transpose_conv",
)  # fmt: skip


@function_pass("tfl-decompose-hybrid-quantization")
def decompose_hybrid_quantization(function: Func) -> None:
    """Make each convolution or dense layer that mixes floats with quantized tensors compute in floats.

    Its quantized operands get a `tfl.dequantize`, and its results a `tfl.quantize`. A hybrid kernel also rounds its
    float input to 8 bits, so the results change by that much.
    """
    for op in function.walk():
        if op.name in _WITH_WEIGHTS:
            elements = [value.type.element for value in (*op.operands, *op.results)]
            if all(any(isinstance(element, kind) for element in elements) for kind in (FloatType, QuantizedType)):
                _compute_in_floats(op)


def _expressed(type: Type) -> Type | None:
    element = type.element
    return TensorType(type.shape, element.expressed or F32) if isinstance(element, QuantizedType) else None


def _compute_in_floats(op: Operation) -> None:
    before, after = Builder.before(op), Builder.after(op)
    for position, operand in enumerate(op.operands):
        if real := _expressed(operand.type):
            op.set_operand(position, before("tfl.dequantize", operand, type=real))
    for result in op.results:
        if real := _expressed(result.type):
            uses = result.uses
            quantized = after("tfl.quantize", result, qtype=result.type)
            for user, position in uses:
                user.set_operand(position, quantized)
            result.set_type(real)
