from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.tf.transforms.quantization.layers import Method
from tfx_opt.dialects.tf.transforms.quantization.library.functions import whole_library
from tfx_opt.dialects.tf.transforms.quantization.spots import OpSet
from tfx_opt.ir import SymbolTable
from tfx_opt.pipeline import module_pass


@module_pass("quant-insert-quantized-functions")
def insert_quantized_functions(
    module: Module, *, quantization_method: Method = "ptq", target_opset: OpSet = "TF"
) -> None:
    """Add the library of quantized functions for a method and an op set, such as `@quantized_conv2d_with_bias_fn`.

    A function whose name is taken is left out. `quant-quantize-composite-functions` builds the ones that it needs from
    the same templates, so run this pass only to read them.
    """
    table = SymbolTable(module)
    for function in whole_library(quantization_method, target_opset, module):
        if table.get(function.symbol) is None:
            table.insert(function)
