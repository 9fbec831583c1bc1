from __future__ import annotations

from tfx_opt.analysis.constants import constant_of
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.transforms.quantization import fusing
from tfx_opt.dialects.tf.transforms.quantization.spots import OpSet
from tfx_opt.dialects.tf.transforms.quantization.target import CALL, QUANTIZE, TENSORFLOW
from tfx_opt.dialects.tf.transforms.quantization.tidying import CANCELLING
from tfx_opt.ir import Builder
from tfx_opt.pipeline import function_pass
from tfx_opt.rewrite.constant_pool import is_elided
from tfx_opt.rewrite.greedy import apply_rules


@function_pass("quant-quantize")
def quantize(function: Func, *, weight_quantization: bool = False, target_opset: OpSet = "TF") -> None:
    """Give quantized types to each lifted call that has casts on all sides, or with `weight-quantization`, to weights.

    An op such as `tf.Reshape` between casts of one type runs on the stored int8; with `XLA`, only if it is connected
    to such a call. This is one step of `quant-quantize-composite-functions`. A call of quantized types is not valid, so
    run this alone only with `--verify-each=false`.
    """
    if weight_quantization:
        fusing.fuse_weights(function, TENSORFLOW, lambda call: True)
    else:
        fusing.fuse_calls(function, TENSORFLOW, lambda call: True)
        fusing.fuse_movers(function, TENSORFLOW, beside_calls_only=target_opset == "XLA")
    for cast in function.walk(QUANTIZE):
        # Elided weights stand for any numbers, so also for quantized ones.
        if (
            is_elided(value := constant_of(cast.operands[0]))
            and value
            and any(user.name == CALL for user in cast.users)
        ):
            cast.replace_with(Builder.before(cast)("arith.constant", like=cast, value=value))
    apply_rules(function, CANCELLING)
