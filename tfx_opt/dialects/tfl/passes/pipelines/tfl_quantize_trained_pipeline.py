from __future__ import annotations

from tfx_opt.dialects.tfl.transforms.quantization.target import PortType
from tfx_opt.pipeline import pipeline
from tfx_opt.pipeline.options import spell_pass


@pipeline("tfl-quantize-trained-pipeline")
def quantize_trained_pipeline(
    *,
    per_tensor: bool = False,
    input_type: PortType = "float32",
    output_type: PortType = "float32",
    signed: bool = True,
    input_ranges: str = "",
    float_ports: bool = True,
) -> str:
    """Make a converted module compute in 8 bits, by the ranges that it has from quantization-aware training.

    `input-ranges` are as in `-1|1,0|255`. Without `float-ports`, inputs and outputs keep the types that are found for
    them. Run it between `tfl-convert-pipeline` and `tfl-export-pipeline`.
    """
    ranges = tuple(input_ranges.split(",")) if input_ranges else ()
    passes = [
        spell_pass("tfl-prepare-quantize", quantize_signed=signed, disable_per_channel=per_tensor, input_ranges=ranges),
        "tfl-quantize",
        spell_pass("tfl-post-quantize", emit_quant_adaptor_ops=float_ports),
        "tfl-optimize-op-order, tfl-optimize",
        spell_pass("tfl-modify-io-nodes", test_io_types=(input_type, output_type)) if float_ports else "",
        "tfl-post-quantize-remove-qdq",
    ]
    return ",".join(filter(None, passes))
