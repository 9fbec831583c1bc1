from __future__ import annotations

from collections.abc import Collection, Iterable

from tfx_opt.analysis.aliases import UNKNOWN, ResourceAliases
from tfx_opt.analysis.cache import analysis_of
from tfx_opt.analysis.effects import MemoryEffect, memory_effects
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.markers import DEVICE
from tfx_opt.dialects.tf_device import Replicate
from tfx_opt.ir import BlockArgument, Builder, Operation
from tfx_opt.pipeline import function_pass
from tfx_opt.rewrite.regions import replica_devices, used_values


@function_pass("tf-replicate-invariant-op-hoisting")
def hoist_invariants(function: Func) -> None:
    """Move the ops that are the same in every replica in front of their `tf_device.replicate`.

    All replicas' inputs are taken to have the shape of the first one's. An op stays if it runs on
    the replica's own device, draws random numbers, or touches a variable that the body writes.
    """
    for replicate in function.walk(Replicate, post_order=True):
        _hoist_from(replicate, analysis_of(function.parent or function, ResourceAliases))


def _hoist_from(replicate: Replicate, aliases: ResourceAliases) -> None:
    device_aliases = replica_devices(replicate)
    writes = [effect.value for effect in _effects(replicate) if effect.access == "Write"]
    written = {resource for handle in writes if handle for resource in aliases.possible_resources(handle)}

    def varies(effect: MemoryEffect) -> bool:
        if effect.value is None or not written:
            return effect.resource == "RandomGenerator"
        resources = aliases.possible_resources(effect.value)
        return UNKNOWN in written or UNKNOWN in resources or not written.isdisjoint(resources)

    for shape in replicate.walk("tf.Shape"):
        if not _on_replica_device([shape, *shape.ancestors()], device_aliases):
            _use_first_replica(shape, replicate)
    for op in replicate.body.without_terminator():
        if not (
            any(value.block is replicate.body for value in used_values(op))
            or any(op.walk("tf._TPUDeviceOrdinalPlaceholder"))
            or _on_replica_device(op.walk(), device_aliases)
            or any(map(varies, _effects(op)))
        ):
            op.move_before(replicate)


def _effects(root: Operation) -> list[MemoryEffect]:
    return [effect for op in root.walk() for effect in memory_effects(op) or ()]


def _on_replica_device(ops: Iterable[Operation], device_aliases: Collection[str]) -> bool:
    return any(op.get_str(DEVICE) in device_aliases for op in ops)


def _use_first_replica(shape: Operation, replicate: Replicate) -> None:
    """Take the shape of a replicated input, or of a replicated variable's value, from the first replica."""
    read = shape.operands[0].defined_by("tf.ReadVariableOp")
    source = (read or shape).operands[0]
    if not isinstance(source, BlockArgument) or source.block is not replicate.body:
        return
    first = replicate.operands_for(source)[0]
    if read is None:
        shape.set_operand(0, first)
    elif not any(user.name == "tf.AssignVariableOp" for user in source.users):  # That could change the shape.
        shape.replace_with([Builder.before(shape)("tf.VariableShape", first, like=shape)])
