from __future__ import annotations

from tfx_opt.analysis.constants import constant_of
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.transforms.weights import SMALL_BYTES, stored_bytes
from tfx_opt.ir import Builder
from tfx_opt.pipeline import function_pass


@function_pass("tf-capture-shared-weights")
def capture_shared_weights(function: Func, *, above_bytes: int = SMALL_BYTES) -> None:
    """Put a `tf.Identity` after each constant of more than `above-bytes` that several regions use.

    `tf-region-control-flow-to-functional` then passes it to the new functions, and does not copy it into each.
    """
    for op in function.walk("tf.Const"):
        constant = op.result
        if stored_bytes(constant_of(constant)) > above_bytes and len({user.block for user in constant.users}) > 1:
            uses, copy = constant.uses, Builder.after(op)("tf.Identity", constant)
            for user, index in uses:
                user.set_operand(index, copy)
