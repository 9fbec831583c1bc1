from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.markers import OUTSIDE_COMPILATION, is_marked_for_host
from tfx_opt.dialects.tf.transforms.wrapping import CLUSTER
from tfx_opt.ir import Operation
from tfx_opt.pipeline import function_pass
from tfx_opt.rewrite.regions import used_values


@function_pass("tf-tpu-host-computation-expansion")
def expand_host_computation(function: Func) -> None:
    """Mark for outside compilation the casts and identities at a cluster's head that only host ops use.

    Their values then need not go to the device and back.
    """
    for cluster in function.walk(CLUSTER, post_order=True):
        head: dict[Operation, None] = {}
        for op in cluster.body.without_terminator():
            if (op.name in ("tf.Cast", "tf.Identity") or is_marked_for_host(op)) and all(
                value.op in head for value in used_values(op) if value.block is cluster.body
            ):
                head[op] = None
        for op in reversed(head):
            if not is_marked_for_host(op) and op.is_used and all(map(is_marked_for_host, op.users)):
                op.set_attr(OUTSIDE_COMPILATION, "")
