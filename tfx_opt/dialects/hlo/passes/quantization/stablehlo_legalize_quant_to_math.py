from __future__ import annotations

from tfx_opt.dialects.hlo.rules.integers import lower_to_integers
from tfx_opt.ir import Operation
from tfx_opt.pipeline import any_op_pass


@any_op_pass("stablehlo-legalize-quant-to-math")
def legalize_quant_to_math(root: Operation) -> None:
    """Replace each quantized type with the integers that it stores, and each op on one with arithmetic that XLA runs.

    Products and convolutions of 8-bit tensors are summed in `i32`, and so are sums of tensors with one scale. Ops that
    move or pick elements only change type. Weights that multiply floats stay integers, behind an
    `optimization_barrier`. Any other op is dequantized, computed and quantized, with halves rounded to even.

    A quantized type on an op outside `stablehlo`, `func` and the broadcasting ops of `chlo` is an error.
    """
    lower_to_integers(root)
