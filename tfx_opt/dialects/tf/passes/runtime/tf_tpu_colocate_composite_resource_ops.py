from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.analysis.tpu.programs import launch_of
from tfx_opt.dialects.tf.ops.device_names import core_alias
from tfx_opt.dialects.tf.ops.tf_device import Replicate
from tfx_opt.dialects.tf.ops.tpu_ops import EXECUTE, EXECUTE_AND_UPDATE
from tfx_opt.dialects.tf.ops.variables import ASSIGN, READ
from tfx_opt.dialects.tf.transforms.replicates import replica_devices
from tfx_opt.dialects.tf.transforms.wrapping import wrap_in_launch
from tfx_opt.ir import Builder, Operation
from tfx_opt.pipeline import function_pass
from tfx_opt.support.walks import reachable


@function_pass("tf-tpu-colocate-composite-resource-ops")
def colocate_composite_accesses(function: Func) -> None:
    """Put the reads and assignments of a replicate's packed variables on each replica's first TPU core.

    One packed handle stands for a variable on each device, and an op's device says which of them it uses.
    A replicate that executes no TPU program is left alone.
    """
    for replicate in function.walk(Replicate, post_order=True):
        if core_alias(0) not in replica_devices(replicate) or not _runs_program(replicate):
            continue
        users = [user for packed in replicate.body.arguments[replicate.replicated_count :] for user in packed.users]
        for op in reachable(users, _users_of_identity):
            if op.name in (READ, ASSIGN):
                wrap_in_launch(Builder.before(op), [op], core_alias(0), op.results)


def _runs_program(replicate: Replicate) -> bool:
    return any(op.name in (EXECUTE, EXECUTE_AND_UPDATE) and launch_of(op) for op in replicate.walk())


def _users_of_identity(op: Operation) -> list[Operation]:
    return op.users if op.name == "tf.Identity" else []
