from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.ir import Builder
from tfx_opt.pipeline import function_pass


@function_pass("tf-replicate-tensor-list-init-ops")
def replicate_list_initializers(function: Func) -> None:
    """Give each use of a new, empty or reserved tensor list a copy of the op that makes it.

    After `cse`, lists of different element shapes may start from one op. This lets tf-shape-inference tell them
    apart. The original is left for `canonicalize` to erase.
    """
    for op in function.walk():
        if op.name in ("tf.EmptyTensorList", "tf.TensorListReserve"):
            for user, index in op.result.uses:
                user.set_operand(index, Builder.before(op).insert(op.clone()).result)
