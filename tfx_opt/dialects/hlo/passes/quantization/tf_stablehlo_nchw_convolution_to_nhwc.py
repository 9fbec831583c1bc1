from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.hlo.ops.attributes import ConvDimensions
from tfx_opt.dialects.hlo.ops.values import value_of
from tfx_opt.dialects.hlo.transforms.transposing import TO_NHWC, finish_in_nhwc, has_plain_tensors, transposed
from tfx_opt.ir import Builder
from tfx_opt.pipeline import function_pass

_CHANNELS_FIRST = ConvDimensions(0, 1, (2, 3), 1, 0, (2, 3), 0, 1, (2, 3))
_CHANNELS_LAST = ConvDimensions(0, 3, (1, 2), 2, 3, (0, 1), 0, 3, (1, 2))
_TO_HWIO = (2, 3, 1, 0)


@function_pass("tf-stablehlo-nchw-convolution-to-nhwc")
def convolve_in_nhwc(function: Func) -> None:
    """Write each convolution of NCHW images with OIHW weights as one of NHWC with HWIO, between transposes."""
    for op in list(function.walk("stablehlo.convolution")):
        if value_of(op, "dimension_numbers") == _CHANNELS_FIRST and has_plain_tensors(op):
            build, (images, weights) = Builder.before(op), op.operands
            op.set_operands([transposed(build, images, TO_NHWC), transposed(build, weights, _TO_HWIO)])
            op.set_attr("dimension_numbers", _CHANNELS_LAST)
            finish_in_nhwc(op)
