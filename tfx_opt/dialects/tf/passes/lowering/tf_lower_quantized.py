from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.rules.lowering.quantization import DEQUANTIZE
from tfx_opt.pipeline import function_pass
from tfx_opt.rewrite.greedy import apply_rules


@function_pass("tf-lower-quantized")
def lower_quantized(function: Func) -> None:
    """Write `tf.Dequantize` as a cast, a scale and an offset.

    It must have 8 or 16 bits, the mode `MIN_COMBINED`, and one range for the whole tensor.
    """
    apply_rules(function, DEQUANTIZE)
