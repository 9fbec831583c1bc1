from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.rules.lowering.matrices import BATCHES_TO_EINSUM
from tfx_opt.pipeline import function_pass
from tfx_opt.rewrite.greedy import apply_rules


@function_pass("tf-batch-matmul-to-tf-einsum")
def batch_matmul_to_einsum(function: Func) -> None:
    """Write `tf.BatchMatMul` and `tf.BatchMatMulV2` as `tf.Einsum`.

    The ranks of the operands must be known. The adjoint of a complex matrix also gets a `tf.Conj`.
    """
    apply_rules(function, BATCHES_TO_EINSUM)
