from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.pipeline import function_pass

_ACCEPTED_DIALECTS = frozenset({"builtin", "func", "tf", "tf_device", "tf_executor"})


@function_pass("verify-input-dialect-to-executor-pass")
def verify_input(function: Func) -> None:
    """Check that a function has only ops that `tf-dialect-to-executor-v2` can lower."""
    for op in function.walk(post_order=True):
        if op.spec.dialect not in _ACCEPTED_DIALECTS:
            raise op.plain_error(f"op is in dialect {op.spec.dialect} which is not an accepted dialect").hint(
                f"only ops of {', '.join(sorted(_ACCEPTED_DIALECTS))} can become nodes of a graph"
            )
        if op.name == "tf_device.cluster_func":
            raise op.plain_error(f"failed TF functional to executor validation, op {op.name} is not allowed").hint(
                "a cluster must first become compile and execute ops, as TensorFlow's tf-tpu-rewrite makes them"
            )
