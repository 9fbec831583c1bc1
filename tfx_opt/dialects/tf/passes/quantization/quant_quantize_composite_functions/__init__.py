from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import functions_in
from tfx_opt.dialects.quant.lifting import COMPOSITE
from tfx_opt.dialects.tf.transforms.quantization.layers import Method
from tfx_opt.dialects.tf.transforms.quantization.library.functions import QUANTIZED_OPS
from tfx_opt.dialects.tf.transforms.quantization.lifted_layers import LiftedLayers
from tfx_opt.dialects.tf.transforms.quantization.lowering import Lowering
from tfx_opt.dialects.tf.transforms.quantization.preparing import use_arith_constants
from tfx_opt.dialects.tf.transforms.quantization.spots import OpSet
from tfx_opt.pipeline import module_pass
from tfx_opt.pipeline.postscript import add_postscript

from .summary import summary


@module_pass("quant-quantize-composite-functions")
def quantize_composite_functions(
    module: Module,
    *,
    quantization_method: Method = "ptq",
    target_opset: OpSet = "TF",
    enable_per_channel_quantization: bool = False,
) -> None:
    """Point each lifted call at a quantized function, which takes the scales and zero points as more operands.

    It does what `quant-prepare-quantize`, `quant-quantize` and `quant-post-quantize` do. Then weights become int8
    constants, and the other casts become calls of `@quantize_i8` and `@dequantize_i8`. With `XLA`, a function whose
    result would be dequantized gives floats itself. A call stays in floating point if it lacks a range, or if the op
    set has no function for it. `tfx-opt` prints a count of the layers after the module, as comments.
    """
    layers = LiftedLayers(module, quantization_method, target_opset, per_channel=enable_per_channel_quantization)
    lowering = Lowering(module, quantization_method, target_opset, in_place=False)
    functions = [each for each in functions_in(module) if not {COMPOSITE, QUANTIZED_OPS} & each.attributes.keys()]
    for function in functions:
        use_arith_constants(function)
        layers.quantize_calls(function, float_results=False, beside_calls_only=target_opset == "XLA")
        lowering.lower(function, layers.layer_of)
    add_postscript(summary(module, functions))
