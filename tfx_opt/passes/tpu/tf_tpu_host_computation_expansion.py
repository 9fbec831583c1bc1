from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.markers import OUTSIDE_COMPILATION
from tfx_opt.ir import Operation
from tfx_opt.pipeline import function_pass
from tfx_opt.rewrite.regions import CLUSTER, used_values


@function_pass("tf-tpu-host-computation-expansion")
def expand_host_computation(function: Func) -> None:
    """Mark for outside compilation the casts and identities at a cluster's head that only host ops use.

    Their values then need not go to the device and back.
    """
    for cluster in function.walk(CLUSTER, post_order=True):
        head: dict[Operation, None] = {}
        for op in cluster.body.without_terminator():
            if (op.name in ("tf.Cast", "tf.Identity") or _is_marked(op)) and all(
                value.op in head for value in used_values(op) if value.block is cluster.body
            ):
                head[op] = None
        for op in reversed(head):
            if not _is_marked(op) and op.is_used and all(map(_is_marked, op.users)):
                op.set_attr(OUTSIDE_COMPILATION, "")


def _is_marked(op: Operation) -> bool:
    return OUTSIDE_COMPILATION in op.attributes
