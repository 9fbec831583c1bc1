from __future__ import annotations

from tfx_opt.dialects.tfl.transforms.quantization.target import PortType
from tfx_opt.pipeline import pipeline
from tfx_opt.pipeline.options import spell_pass


@pipeline("tfl-quantize-calibrated-pipeline")
def quantize_calibrated_pipeline(
    *, per_tensor: bool = False, input_type: PortType = "float32", output_type: PortType = "float32"
) -> str:
    """Make a converted module compute in int8, given the range of each tensor as a `quantfork.stats`.

    Run it between `tfl-convert-pipeline` and `tfl-export-pipeline`.
    """
    passes = [
        spell_pass(
            "tfl-prepare-quantize",
            quantize_signed=True,
            post_training_quantize=True,
            legacy_float_scale=True,
            disable_per_channel=per_tensor,
        ),
        "tfl-quantize{legacy-quantize=true}, tfl-post-quantize{emit-quant-adaptor-ops=true}",
        "tfl-optimize-op-order, tfl-optimize",
        spell_pass("tfl-modify-io-nodes", test_io_types=(input_type, output_type)),
        "tfl-post-quantize-remove-qdq",
    ]
    return ",".join(passes)
