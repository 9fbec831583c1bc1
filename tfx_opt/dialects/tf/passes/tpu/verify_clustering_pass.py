from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.markers import OUTSIDE_COMPILATION
from tfx_opt.pipeline import function_pass

_DIALECTS = ("builtin", "func", "tf", "tf_device")


@function_pass("verify-clustering-pass")
def verify_clustering(function: Func) -> None:
    """Check that clustering left only `tf` and `tf_device` ops, none still marked for outside compilation."""
    for op in function.walk(post_order=True):
        if op.spec.dialect not in _DIALECTS:
            raise op.plain_error(f"op is in dialect {op.spec.dialect} not in tf functional dialect")
        if OUTSIDE_COMPILATION in op.attributes:
            raise op.plain_error(
                f"op has outside compilation attribute {OUTSIDE_COMPILATION} which is not allowed after clustering"
            )
