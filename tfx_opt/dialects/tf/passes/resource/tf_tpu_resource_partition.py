from __future__ import annotations

from tfx_opt.analysis.effects import only_reads
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.sharding import parse_sharding, sharding_of
from tfx_opt.dialects.tf.ops.tpu_ops import PARTITIONED_INPUT, PARTITIONED_OUTPUT
from tfx_opt.dialects.tf.ops.variables import ASSIGN, READ, build_assign, build_read, value_type_of
from tfx_opt.dialects.tf.transforms.clusters import CLUSTER_FUNC
from tfx_opt.dialects.tf.transforms.wrapping import PARALLEL_EXECUTE
from tfx_opt.ir import Attribute, Builder, Operation, StringAttr, TensorType, Value
from tfx_opt.pipeline import function_pass

_FEW_USES = 32


@function_pass("tf-tpu-resource-partition")
def partition_resources(function: Func) -> None:
    """Read and assign each part of a partitioned variable by itself, around a cluster that uses SPMD.

    The `tf.TPUPartitionedInputV2` then joins the values of the parts rather than their handles, and a
    `tf.TPUPartitionedOutputV2` splits the new value.
    """
    for cluster in function.walk(CLUSTER_FUNC):
        if not cluster.get_flag("use_spmd_for_xla_partitioning"):
            continue
        for result in (cluster.enclosing(PARALLEL_EXECUTE) or cluster).results:
            user = result.users[0] if result.use_count == 1 else None
            if user and user.name == ASSIGN and (parts := _parts_of(user.operands[0])):
                _assign_parts(user, parts, cluster)
        for index in range(len(cluster.operands)):
            read = cluster.operands[index].defined_by(READ)
            if read and (parts := _parts_of(read.operands[0])):
                _read_parts(read, parts)


class _Parts:
    """The handles that a `tf.TPUPartitionedInputV2` joins, with the types of their values."""

    def __init__(self, join: Operation, types: dict[Value, TensorType]) -> None:
        self.join = join
        self.types = types

    def attributes(self, *names: str) -> dict[str, Attribute]:
        names = ("partition_dims", "_XlaSharding", *names)
        return {name: value for name, value in self.join.attributes.items() if name in names}


def _parts_of(handle: Value) -> _Parts | None:
    join = handle.defined_by(PARTITIONED_INPUT)
    types = {part: type for part in (join.operands if join else ()) if (type := value_type_of(part))}
    return _Parts(join, types) if join and types.keys() == set(join.operands) else None


def _assign_parts(assignment: Operation, parts: _Parts, cluster: Operation) -> None:
    join, cores = parts.join, cluster.get_int("num_cores_per_replica")
    is_packed, targets = join.get_flag("is_packed"), list(join.operands)
    if cores is None:
        if is_packed:
            raise join.error("num cores per replica unavailable")
    elif (expected := 1 if is_packed else cores) != len(targets):
        raise join.error(f"expects {expected} operands but found {len(targets)}")
    elif is_packed:
        targets *= cores
    build = Builder.before(assignment)
    types = [parts.types[target] for target in targets]
    split = build.op(PARTITIONED_OUTPUT, assignment.operands[1:], types, parts.attributes(), location=cluster.location)
    for target, value in zip(targets, split.results):
        build_assign(build, target, value)
    assignment.erase()


def _read_parts(read: Operation, parts: _Parts) -> None:
    join = parts.join
    build = Builder.before(read if _may_change_before(read, parts) else join)
    build.location = read.location
    values = {part: build_read(build, part, type) for part, type in parts.types.items()}
    operands = [values[part] for part in join.operands]
    joined = build.op(
        PARTITIONED_INPUT, operands, read.result_types, parts.attributes("is_packed"), location=join.location
    )
    for user, index in read.result.uses:
        if user.name != CLUSTER_FUNC:
            _require_whole_first_part(join)
        user.set_operand(index, joined.result if user.name == CLUSTER_FUNC else operands[0])
    read.erase()
    if not join.is_used:
        join.erase()


def _may_change_before(read: Operation, parts: _Parts) -> bool:
    """Whether the variable may change between the op that joins its handles and `read`."""
    join, block = parts.join, parts.join.block
    assert block is not None
    limit = block.ancestor_of(read) or read
    handles = {join.result, *parts.types}
    if sum(handle.use_count for handle in handles) <= _FEW_USES:
        writers = [user for handle in handles for user in handle.users if not only_reads(user)]
        places = [place for writer in writers if (place := block.ancestor_of(writer))]
        return any(join.is_before(place) and not limit.is_before(place) for place in places)
    # Many clusters share the variable, so the ops in between are likely the shorter list.
    place = limit
    while place is not None and place is not join:
        if any(not handles.isdisjoint(op.operands) and not only_reads(op) for op in place.walk()):
            return True
        place = place.previous
    return False


def _require_whole_first_part(join: Operation) -> None:
    """The host reads the first part in place of the variable."""
    if not _is_replicated(join):
        raise join.error("variable used in outside compiled code is only supported with REPLICATED sharding")
    if _is_on_composite_device(join.operands[0]):
        raise join.error("variable used in outside compiled code is not supported on a COMPOSITE device")


def _is_on_composite_device(handle: Value) -> bool:
    function = handle.block.parent if handle.op is None and handle.block else None
    device = function.argument_attrs()[handle.index].get("tf.device") if isinstance(function, Func) else None
    return isinstance(device, StringAttr) and "COMPOSITE" in device.value


def _is_replicated(join: Operation) -> bool:
    attribute = sharding_of(join)
    return attribute is None or ((sharding := parse_sharding(attribute)) is not None and sharding.kind == "REPLICATED")
