from __future__ import annotations

from tfx_opt.dialects.tf.transforms.quantization.pipelines import quantizing_passes
from tfx_opt.dialects.tf.transforms.quantization.spots import OpSet
from tfx_opt.pipeline import pipeline


@pipeline("tf-quantize-trained-pipeline")
def quantize_trained_pipeline(*, op_set: OpSet = "TF", per_channel: bool = True) -> str:
    """Make the products of a module compute in int8, by the ranges that it has from quantization-aware training.

    `per-channel` is for weights that have no fake quantization of their own. Run it after `tf-inference-pipeline`.
    """
    return quantizing_passes("ptq", op_set, per_channel=per_channel)
