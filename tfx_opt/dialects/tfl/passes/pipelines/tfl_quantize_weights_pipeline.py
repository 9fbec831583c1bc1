from __future__ import annotations

from typing import Literal

from tfx_opt.pipeline import pipeline
from tfx_opt.pipeline.options import spell_pass

_FEWEST_FOR_FLOAT16 = 5
"""Scalars and their like stay exact: a `tfl.dequantize` would take more room than it saves."""


@pipeline("tfl-quantize-weights-pipeline")
def quantize_weights_pipeline(
    *, quantize: Literal["dynamic", "weight-only", "float16"] = "dynamic", per_tensor: bool = False
) -> str:
    """Store the weights of a converted module as int8 or as float16.

    `dynamic` gives them to hybrid kernels, and `weight-only` to float ones through a `tfl.dequantize`.
    It needs no data. Run it between `tfl-convert-pipeline` and `tfl-export-pipeline`.
    """
    if quantize == "float16":
        return spell_pass(
            "tfl-prepare-quantize-dynamic-range",
            enable_float16_quantization=True,
            min_elements_for_float16=_FEWEST_FOR_FLOAT16,
        )
    prepare = spell_pass(
        "tfl-prepare-quantize-dynamic-range", enable_dynamic_range_per_channel_quantization=not per_tensor
    )
    store = spell_pass(
        "tfl-quantize", enable_dynamic_range_quantization=True, enable_weight_only_quantization=quantize != "dynamic"
    )
    return f"{prepare}, {store}, tfl-optimize-op-order"
