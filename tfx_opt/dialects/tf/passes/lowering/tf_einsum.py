from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.rules.lowering.einsum import EINSUM
from tfx_opt.pipeline import function_pass
from tfx_opt.rewrite.greedy import apply_rules


@function_pass("tf-einsum")
def lower_einsum(function: Func) -> None:
    """Write `tf.Einsum` as transposes and reshapes around a `tf.BatchMatMulV2`, or a `tf.Sum` if it has one operand.

    Ranks must be known, but sizes need not be. An equation stays if it repeats a label within an operand or
    the result, or has two operands and sums a label that only one of them has. As in TensorFlow, the
    permutations and shapes are `arith.constant`s.
    """
    apply_rules(function, EINSUM)
