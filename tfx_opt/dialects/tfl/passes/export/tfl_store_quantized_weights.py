from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.pipeline import function_pass


@function_pass("tfl-store-quantized-weights")
def store_quantized_weights(function: Func) -> None:
    """Turn each `tfl.quantize` of a constant into a quantized constant.

    A model that was trained with fake quantization has these even when it runs in floating point. Its file shrinks,
    and weights of 4 bits work, to which TFLite's interpreter cannot quantize.
    """
    if any(function.walk("tfl.quantize")):
        from tfx_opt.dialects.tfl.transforms.quantization.constants import store_constants  # Most models have none.

        store_constants(function)
