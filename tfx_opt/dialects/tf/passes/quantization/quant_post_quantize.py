from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.transforms.quantization.tidying import TIDYING
from tfx_opt.pipeline import function_pass
from tfx_opt.rewrite.greedy import apply_rules


@function_pass("quant-post-quantize")
def post_quantize(function: Func) -> None:
    """Erase the `volatile` pairs of casts that `quant-quantize` has left, so that float ops see unrounded values.

    Pairs of `quantization.scast` go too, and each `arith.constant` of a tensor becomes a `tf.Const` again.
    """
    apply_rules(function, TIDYING)
