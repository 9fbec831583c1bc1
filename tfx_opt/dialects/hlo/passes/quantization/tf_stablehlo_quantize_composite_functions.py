from __future__ import annotations

from tfx_opt.pipeline import pipeline
from tfx_opt.pipeline.options import spell_pass


@pipeline("tf-stablehlo-quantize-composite-functions")
def quantize_composite_functions(
    *,
    enable_per_channel_quantized_weight: bool = True,
    merge_fusion_with_dequantize: bool = False,
    mlir_dump_file_name: str = "",
) -> str:
    """Quantize each lifted call as its `_quantization_method` says, and turn the others into `func.call`.

    `merge-fusion-with-dequantize` runs the pass of that name at the end. `mlir-dump-file-name` is ignored: use
    `--mlir-print-ir-after-all`.
    """
    per_channel = enable_per_channel_quantized_weight
    passes = [
        spell_pass("tf-stablehlo-prepare-quantize", enable_per_channel_quantized_weight=per_channel),
        "tf-stablehlo-insert-weight-param, tf-stablehlo-quantize, func.func(tf-stablehlo-post-quantize)",
        "tf-stablehlo-xla-call-module-to-call",
    ]
    return ",".join([*passes, "tf-stablehlo-merge-fusion-with-dequantize"] if merge_fusion_with_dequantize else passes)
