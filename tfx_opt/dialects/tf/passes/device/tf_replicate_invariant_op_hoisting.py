from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable

from tfx_opt.analysis.cache import analysis_of, preserve
from tfx_opt.analysis.effects import memory_effects
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.analysis.aliases import Resource, ResourceAliases, handles, overlap
from tfx_opt.dialects.tf.ops.markers import DEVICE
from tfx_opt.dialects.tf.ops.tf_device import Replicate
from tfx_opt.dialects.tf.transforms.replicates import replica_devices
from tfx_opt.ir import BlockArgument, Builder, Operation
from tfx_opt.ir.interfaces import Access, MemoryEffect
from tfx_opt.pipeline import function_pass
from tfx_opt.rewrite.regions import used_values


@function_pass("tf-replicate-invariant-op-hoisting")
def hoist_invariants(function: Func) -> None:
    """Move the ops that are the same in every replica in front of their `tf_device.replicate`.

    All replicas' inputs are taken to have the shape of the first one's. An op stays if it runs on
    the replica's own device, draws random numbers, updates a variable, or reads one that the body writes.
    """
    preserve(ResourceAliases)
    for replicate in function.walk(Replicate, post_order=True):
        _hoist_from(replicate, analysis_of(function.parent or function, ResourceAliases))


def _hoist_from(replicate: Replicate, aliases: ResourceAliases) -> None:
    device_aliases = replica_devices(replicate)
    for shape in replicate.walk("tf.Shape"):
        if not _on_replica_device([shape, *shape.ancestors()], device_aliases):
            _use_first_replica(shape, replicate)
    ops = replicate.body.without_terminator()
    written = {op: _resources(op, "Write", aliases) for op in ops}
    writers = Counter(resource for resources in written.values() for resource in resources)
    touched_earlier: set[Resource] = set()
    for op in ops:
        read = _resources(op, "Read", aliases)
        if op.name == "tf.AssignVariableOp":  # Once is as good as many times, if it overtakes no other access.
            is_stateful = overlap(written[op], touched_earlier)
        else:
            is_stateful = bool(written[op]) or overlap(read, writers)
        if is_stateful or _depends_on_replica(op, replicate, device_aliases):
            touched_earlier |= read | written[op]
        else:
            op.move_before(replicate)
            for resource in written[op]:
                writers[resource] -= 1
                if not writers[resource]:
                    del writers[resource]


def _depends_on_replica(op: Operation, replicate: Replicate, device_aliases: Collection[str]) -> bool:
    return (
        any(value.block is replicate.body for value in used_values(op))
        or any(op.walk("tf._TPUDeviceOrdinalPlaceholder"))
        or _on_replica_device(op.walk(), device_aliases)
        or any(effect.resource == "RandomGenerator" for effect in _effects(op))
    )


def _effects(root: Operation) -> list[MemoryEffect]:
    return [effect for op in root.walk() for effect in memory_effects(op) or ()]


def _resources(op: Operation, access: Access, aliases: ResourceAliases) -> set[Resource]:
    values = [effect.value for effect in _effects(op) if effect.access == access and effect.value]
    return {resource for handle in handles(values) for resource in aliases.possible_resources(handle)}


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
