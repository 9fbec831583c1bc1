from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.hlo.transforms.quantization.casts import settle_casts
from tfx_opt.dialects.hlo.transforms.quantization.target import DEQUANTIZE, QUANTIZE, Lifted
from tfx_opt.dialects.quant.target import uniform_type_of
from tfx_opt.ir import Builder, Operation, TensorType
from tfx_opt.pipeline import function_pass


@function_pass("tf-stablehlo-post-quantize")
def post_quantize(function: Func) -> None:
    """Leave only StableHLO's own casts, after `tf-stablehlo-quantize`.

    A pair of `quantization` casts that the quantizer made and no op took up goes. The cast of a constant becomes a
    constant of integers, and any other a `stablehlo.uniform_quantize` or `uniform_dequantize`.
    """
    target = Lifted()
    settle_casts(function, target)
    for cast in function.walk(target.quantize):
        if uniform_type_of(cast.result) and _is_ranked(cast):
            cast.replace_with(Builder.before(cast)(QUANTIZE, *cast.operands, like=cast))
    for cast in function.walk(target.dequantize):
        if target.source_of(cast.result) and not uniform_type_of(cast.result) and _is_ranked(cast):
            cast.replace_with(Builder.before(cast)(DEQUANTIZE, *cast.operands, like=cast))


def _is_ranked(cast: Operation) -> bool:
    source, result = cast.operands[0].type, cast.result.type
    return isinstance(source, TensorType) and source.shape is not None and source.shape == result.shape
