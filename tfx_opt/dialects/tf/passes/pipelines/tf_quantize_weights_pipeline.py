from __future__ import annotations

from typing import Literal

from tfx_opt.dialects.tf.transforms.quantization.pipelines import quantizing_passes
from tfx_opt.dialects.tf.transforms.quantization.spots import OpSet
from tfx_opt.pipeline import pipeline


@pipeline("tf-quantize-weights-pipeline")
def quantize_weights_pipeline(
    *, quantize: Literal["dynamic", "weight-only"] = "dynamic", op_set: OpSet = "TF", per_channel: bool = True
) -> str:
    """Store the weights of a module as int8. If `dynamic`, products also quantize their inputs as the model runs.

    It needs no data. Run it after `tf-inference-pipeline`.
    """
    return quantizing_passes("drq" if quantize == "dynamic" else "weight_only", op_set, per_channel=per_channel)
