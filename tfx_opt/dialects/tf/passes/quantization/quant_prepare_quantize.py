from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.transforms.quantization.preparing import type_values, use_arith_constants
from tfx_opt.dialects.tf.transforms.quantization.target import TENSORFLOW
from tfx_opt.pipeline import function_pass


@function_pass("quant-prepare-quantize")
def prepare_quantize(
    function: Func, *, post_training_quantize: bool = False, enable_per_channel_quantization: bool = False
) -> None:
    """Choose an int8 type for the values around lifted calls, and state it as a `quantization.qcast` and a `dcast`.

    Types come from `quantization.stats`, from such pairs that are there already, and from the values of weights. A
    bias gets the product of two scales, and a scale spreads through ops such as `tf.Reshape` and `tf.MaxPool`. With
    `post-training-quantize`, ranges were measured, and neighbours share a scale where that clips nothing.
    """
    use_arith_constants(function)
    type_values(function, TENSORFLOW, per_channel=enable_per_channel_quantization, is_measured=post_training_quantize)
