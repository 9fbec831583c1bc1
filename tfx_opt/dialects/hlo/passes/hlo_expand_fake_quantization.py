from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.hlo.ops.values import attribute_for
from tfx_opt.ir import I32, I64, Builder, DenseElementsAttr, FloatType, TensorType, Type, Value
from tfx_opt.ir.storage import Quantized, quantization_of
from tfx_opt.pipeline import function_pass


@function_pass("hlo-expand-fake-quantization")
def expand_fake_quantization(function: Func) -> None:
    """Write a `stablehlo.uniform_quantize` of floats and the `uniform_dequantize` after it as plain arithmetic.

    HLO has no quantized types, so this lets it round as they would. Tensors whose shape is not static are left alone.
    """
    for dequantize in list(function.walk("stablehlo.uniform_dequantize")):
        quantize = dequantize.operands[0].defined_by("stablehlo.uniform_quantize")
        if quantize is None or not (parameters := quantization_of(quantize.result.type)):
            continue
        real = quantize.operands[0]
        if real.type is dequantize.result.type and isinstance(real.type.element, FloatType) and real.type.size:
            dequantize.replace_with(_round_trip(Builder.before(dequantize), real, parameters))
            if not quantize.is_used:
                quantize.erase()


def _round_trip(build: Builder, real: Value, parameters: Quantized) -> Value:
    shape, element, storage = real.type.shape or (), real.type.element, parameters.storage

    def constant(numbers: float | Sequence[float], kind: Type) -> Value:
        listed = list(numbers) if isinstance(numbers, Sequence) else [numbers]
        type = TensorType(shape, kind)
        if len(listed) == 1:
            return build("stablehlo.constant", type=type, value=DenseElementsAttr.of(type, listed))
        row = TensorType((len(listed),), kind)
        along = build("stablehlo.constant", type=row, value=DenseElementsAttr.of(row, listed))
        axes = attribute_for("stablehlo.broadcast_in_dim", "broadcast_dimensions", [parameters.axis])
        return build("stablehlo.broadcast_in_dim", along, type=type, broadcast_dimensions=axes)

    def convert(value: Value, kind: Type) -> Value:
        return build("stablehlo.convert", value, type=TensorType(shape, kind))

    least = 0 if storage.is_unsigned else -(1 << storage.width - 1)
    low, high = parameters.limits or (least, least + (1 << storage.width) - 1)
    scale, wide = constant(parameters.scale, element), I32 if storage.width < 32 else I64
    steps = build("stablehlo.add", build("stablehlo.divide", real, scale), constant(parameters.zero_point, element))
    held = build("stablehlo.clamp", constant(low, element), steps, constant(high, element))
    stored = convert(build("stablehlo.round_nearest_even", held), storage)
    centred = build("stablehlo.subtract", convert(stored, wide), constant(parameters.zero_point, wide))
    return build("stablehlo.multiply", convert(centred, element), scale)
