from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.pipeline import module_pass


@module_pass("quant-quantize-weights")
def quantize_weights(module: Module, *, min_num_elements_for_weights: int = 0, per_channel: bool = False) -> None:
    """Store the `f32` and `bf16` weights of convolutions, matrix products and gathers as `i8`.

    A call of a `composite_dequantize_uniform` function gives them back, so the arithmetic stays float. Weights may
    reach their op through reshapes, casts, calls, branches, and loops that do not change them. With `per-channel`,
    those that go straight to their ops have a scale for each output channel. Those of an op marked `quant.keep_float`
    stay.
    """
    from tfx_opt.dialects.tf.passes.quantization.quant_quantize_weights import storing  # It loads numpy.

    storing.store_weights(module, min_num_elements_for_weights, per_channel=per_channel)
