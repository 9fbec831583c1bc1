from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.hlo.passes.quantization.quant_convert_tf_quant_ops_to_mhlo.rules import RULES
from tfx_opt.dialects.hlo.passes.quantization.quant_convert_tf_quant_ops_to_mhlo.site import Site
from tfx_opt.dialects.hlo.transforms.qint import is_uniform_op
from tfx_opt.ir import Value
from tfx_opt.pipeline import function_pass
from tfx_opt.rewrite.expressions import Decline


@function_pass("quant-convert-tf-quant-ops-to-mhlo")
def convert_quant_ops(function: Func, *, to_integers: bool = False) -> None:
    """Lower the `tf.UniformQuantize*`, `tf.UniformRequantize` and `tf.UniformDequantize` ops to `mhlo`.

    Each takes and gives integers, which are quantized types only around it. Scales and zero points that are not
    constants are an error. With `to-integers`, the ops become StableHLO, which is then lowered as by
    `stablehlo-legalize-quant-to-math`.
    """
    ops = list(filter(is_uniform_op, function.walk()))
    integers: dict[Value, Value] = {}
    for op in ops:
        site = Site(op, "stablehlo" if to_integers else "mhlo", integers)
        try:
            if op.name not in RULES:
                raise Decline("there is no rule for it")
            site.finish(RULES[op.name](site))
        except Decline as problem:
            raise op.plain_error(f"failed to legalize operation '{op.name}': {problem}") from None
    if ops and to_integers:
        from tfx_opt.dialects.hlo.rules.integers import lower_to_integers

        lower_to_integers(function)
