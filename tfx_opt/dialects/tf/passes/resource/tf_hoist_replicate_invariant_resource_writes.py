from __future__ import annotations

from collections.abc import Hashable

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.analysis.aliases import handles
from tfx_opt.dialects.tf.ops.tf_device import Replicate
from tfx_opt.dialects.tf.ops.variables import ASSIGN, variable_key
from tfx_opt.dialects.tf.transforms.wrapping import add_results
from tfx_opt.ir import Operation
from tfx_opt.pipeline import function_pass
from tfx_opt.rewrite.regions import used_values


@function_pass("tf-hoist-replicate-invariant-resource-writes")
def hoist_writes(function: Func) -> None:
    """Assign to a variable that all replicas share once, after the `tf_device.replicate`, with replica 0's value.

    Only an assignment that is the body's last use of its variable moves. The replicas are taken to agree.
    """
    for replicate in function.walk(Replicate, post_order=True):
        if assignments := _final_assignments(replicate):
            results = add_results(replicate, [assignment.operands[1] for assignment in assignments])
            for assignment, result in zip(assignments, results[:: replicate.n]):
                assignment.move_after(replicate)
                assignment.set_operand(1, result)


def _final_assignments(replicate: Replicate) -> list[Operation]:
    """Last first."""
    final = []
    used_later: set[Hashable] = set()
    for op in reversed(replicate.body.ops):
        if op.name == ASSIGN:
            handle = op.operands[0]
            if handle.block is not replicate.body and variable_key(handle) not in used_later:
                final.append(op)
        used_later.update(map(variable_key, handles(used_values(op))))
    return final
