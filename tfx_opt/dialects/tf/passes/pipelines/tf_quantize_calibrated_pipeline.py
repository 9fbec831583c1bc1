from __future__ import annotations

from tfx_opt.dialects.tf.transforms.quantization.pipelines import quantizing_passes
from tfx_opt.dialects.tf.transforms.quantization.spots import OpSet
from tfx_opt.pipeline import pipeline


@pipeline("tf-quantize-calibrated-pipeline")
def quantize_calibrated_pipeline(*, op_set: OpSet = "TF", per_channel: bool = True) -> str:
    """Make the products of a module compute in int8, given the range of each tensor as a `quantfork.stats`.

    A range from a fake quantization goes before a measured one. Run it after `tf-inference-pipeline`.
    """
    return quantizing_passes("ptq", op_set, per_channel=per_channel)
