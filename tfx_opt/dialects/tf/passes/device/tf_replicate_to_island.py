from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.constants import build_constant
from tfx_opt.dialects.tf.ops.device_names import core_alias, parse_device
from tfx_opt.dialects.tf.ops.markers import DEVICE, PER_REPLICA_ENQUEUES, REPLICA_ID
from tfx_opt.dialects.tf.ops.tf_device import Replicate
from tfx_opt.dialects.tf.ops.tf_executor import Island
from tfx_opt.dialects.tf.transforms.parallel_islands import branch_island, islands_wrapping, replace_with_branches
from tfx_opt.dialects.tf.transforms.replicates import replica_devices
from tfx_opt.dialects.tf.transforms.wrapping import LAUNCH
from tfx_opt.ir import I64, Block, Builder, Operation, Value
from tfx_opt.pipeline import function_pass


@function_pass("tf-replicate-to-island")
def expand_replicates(function: Func, *, legacy_graph_export: bool = True) -> None:
    """Replace each island that wraps a `tf_device.replicate` with a copy of the body for each replica.

    Device aliases and device ordinals become the replica's own. With `legacy-graph-export=false`,
    each op gets its own island, and `tf-executor-update-control-dependencies` must follow.
    """
    for number, (island, replicate) in enumerate(islands_wrapping(function, "tf_device.replicate")):
        assert isinstance(replicate, Replicate)
        replicas = [branch_island(island, _copy_body(replicate, replica)) for replica in range(replicate.n)]
        for index, replica in enumerate(replicas):
            _specialize(replica, index, replica_devices(replicate))
        outputs = [output for same in zip(*[replica.outputs for replica in replicas]) for output in same]
        replace_with_branches(island, replicas, outputs, None if legacy_graph_export else f"r{number}")


def _copy_body(replicate: Replicate, replica: int) -> Block:
    inputs: dict[Value, Value] = {
        argument: replicate.operands[replicate.operand_index(argument, replica)]
        for argument in replicate.body.arguments
    }
    return replicate.regions[0].clone(inputs).entry


def _specialize(island: Island, replica: int, aliases: dict[str, list[str]]) -> None:
    for op in island.walk():
        if op.name in PER_REPLICA_ENQUEUES:
            op.set_attr(REPLICA_ID, replica)
        elif op.name == "tf._TPUDeviceOrdinalPlaceholder":
            op.replace_with([build_constant(Builder.before(op), _device_ordinal(op, replica, aliases), I64)])
        elif op.name == LAUNCH and (devices := aliases.get(op.get_str(DEVICE) or "")):
            op.set_attr(DEVICE, devices[replica])


def _device_ordinal(placeholder: Operation, replica: int, aliases: dict[str, list[str]]) -> int:
    alias = core_alias(placeholder.get_int("logical_core") or 0)
    if not aliases:
        raise placeholder.error("devices attribute is not present in 'tf.device.replicate' op")
    if alias not in aliases:
        raise placeholder.error(
            f"requires device ordinal from device {alias} to be present in 'tf.device.replicate' op"
        )
    name = aliases[alias][replica]
    device = parse_device(name)
    if device is None:
        raise placeholder.plain_error(f"invalid device '{name}'")
    if device.id is None:
        raise placeholder.plain_error(f"device '{name}' has no id")
    return device.id
