from __future__ import annotations

from tfx_opt.pipeline import pipeline

_LIFT = "stablehlo-test-lift-quantizable-spots-as-functions-with-quantization-specs"


@pipeline("stablehlo-test-pre-calibration-component")
def pre_calibration() -> str:
    """Put channels last, lift each spot of StableHLO for static-range quantization, and measure what goes in and out.

    Calibration then writes `min` and `max` on each `tf.CustomAggregator`.
    """
    return f"""
        stablehlo-process-nchw-tensor,
        {_LIFT}{{quantization-specs=static-range-ptq-to-compute-heavy}},
        func.func(quant-insert-custom-aggregation-ops, canonicalize)
    """


@pipeline("stablehlo-test-post-calibration-component")
def post_calibration(*, unpack_quantized_types: bool = True) -> str:
    """Quantize the lifted calls by the ranges on their `tf.CustomAggregator` ops, and inline them.

    `unpack-quantized-types` lowers the result to integer arithmetic.
    """
    quantize = """
        func.func(shape-legalize-to-stablehlo, quant-convert-tf-custom-aggregator-op-to-quant-stats),
        tf-stablehlo-quantize-composite-functions, inline{default-pipeline=}, symbol-dce
    """
    unpack = ", stablehlo-legalize-quant-to-math, func.func(canonicalize)"
    return quantize + unpack if unpack_quantized_types else quantize
