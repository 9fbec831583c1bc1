from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.quant.lifting import functions_to_lift_from
from tfx_opt.dialects.tf.transforms.quantization.preparing import type_weights, use_arith_constants
from tfx_opt.dialects.tf.transforms.quantization.target import TENSORFLOW
from tfx_opt.pipeline import module_pass


@module_pass("quant-prepare-quantize-drq")
def prepare_quantize_drq(module: Module, *, enable_per_channel_quantization: bool = False) -> None:
    """Choose an int8 type for the constant weights of lifted calls, and state it as a pair of casts.

    Only a convolution can have a scale for each channel, and a depthwise one only after `quant-preprocess-op`.
    """
    for function in functions_to_lift_from(module):
        use_arith_constants(function)
        type_weights(function, TENSORFLOW, per_channel=enable_per_channel_quantization)
