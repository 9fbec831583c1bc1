from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.rules.lowering.matrices import UNROLL_BATCHES
from tfx_opt.pipeline import function_pass
from tfx_opt.rewrite.greedy import apply_rules


@function_pass("tf-unroll-batch-matmul")
def unroll_batch_matmul(function: Func) -> None:
    """Write a batch of matrix products as one `tf.MatMul` for each, and pack the results.

    The shapes must be static, unless both operands are single matrices. A batch stays if it has more than
    16,384 products, or if `tf.MatMul` does not take its element types.
    """
    apply_rules(function, UNROLL_BATCHES)
