from __future__ import annotations

from typing import Literal

from tfx_opt.pipeline import pipeline
from tfx_opt.pipeline.options import spell_pass

Method = Literal["int8", "trained", "weight-only"]

_TO_INTEGERS = "stablehlo-legalize-quant-to-math, func.func(canonicalize,cse)"


@pipeline("hlo-quantize-pipeline")
def quantize_pipeline(*, quantize: Method = "int8", per_tensor: bool = False, quantized_types: bool = False) -> str:
    """Quantize what `hlo-convert-pipeline` leaves, by `hlo-quantize-products`, into arithmetic that XLA runs.

    `int8` and `trained` take ranges from `quantfork.stats` ops and from fake quantization; `weight-only`
    needs none. `quantized-types` keeps the types of `quant`, for a compiler that knows them.
    """
    products = spell_pass("hlo-quantize-products", weight_only=quantize == "weight-only", per_tensor=per_tensor)
    return f"func.func({products})" if quantized_types else f"func.func({products}), {_TO_INTEGERS}"


@pipeline("hlo-quantize-tf-pipeline")
def quantize_tf_pipeline(*, quantize: Method = "int8", per_tensor: bool = False) -> str:
    """Quantize what `tf-inference-pipeline` leaves, for the op set STABLEHLO: see `hlo-quantize-tf-layers`.

    `quantize` is as in `hlo-quantize-pipeline`. A layer that StableHLO cannot hold, as for want of a rank, stays in
    `tf` ops, and has its weights stored as int8.
    """
    layers = spell_pass("hlo-quantize-tf-layers", weight_only=quantize == "weight-only", per_tensor=per_tensor)
    others = spell_pass("tf-quantize-layers", method="weight_only", per_channel=not per_tensor)
    return f"{layers}, {others}, func.func(cse)"  # Calls that share weights each have a copy.
