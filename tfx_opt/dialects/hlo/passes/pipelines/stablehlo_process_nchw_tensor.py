from __future__ import annotations

from tfx_opt.pipeline import pipeline


@pipeline("stablehlo-process-nchw-tensor")
def process_nchw_tensors() -> str:
    """Run NCHW convolutions, and the biases, activations and pooling after them, in NHWC, with transposed weights."""
    return """func.func(
        tf-stablehlo-nchw-convolution-to-nhwc, tf-stablehlo-defer-activation-transpose,
        tf-stablehlo-fold-constant-transpose
    )"""
