"""Wrapping a TPU cluster in a `tf_device.replicate`, in place of the ops that fan its inputs and outputs."""

from __future__ import annotations

from typing import NamedTuple

from tfx_opt.dialects.tf.ops.markers import MIRRORED_VARIABLES
from tfx_opt.dialects.tf.ops.tf_device import Replicate
from tfx_opt.dialects.tf.ops.tpu_ops import PARTITIONED_INPUT, PARTITIONED_OUTPUT, REPLICATED_INPUT, REPLICATED_OUTPUT
from tfx_opt.dialects.tf.transforms.replicates import build_replicate
from tfx_opt.dialects.tf.transforms.wrapping import add_results
from tfx_opt.ir import Builder, Operation, Value
from tfx_opt.rewrite.regions import substitute


class _Partitioning(NamedTuple):
    """The op that splits one replica's result among its cores, and the identities that lead to it."""

    op: Operation
    identities: list[Operation]

    def skip_identities(self) -> None:
        for identity in self.identities:
            identity.replace_with(identity.operands)


def replicate_cluster(cluster: Operation, replicas: int, cores: int) -> Operation:
    """Run `cluster` once for each replica. Return the op that now stands in its place: itself, for one replica."""
    if replicas < 1:
        raise cluster.plain_error("requires 'num_replicas' int attribute to be at least 1")
    partitionings = [_partitionings_of(result, replicas) for result in cluster.results]
    for partitioning in [partitioning for group in partitionings for partitioning in group]:
        partitioning.skip_identities()
    if replicas == 1:
        return cluster
    inputs, partitioned_inputs = _inputs_of(cluster, replicas, cores)
    replicate = _build_around(cluster, inputs, partitioned_inputs, replicas)
    for result, group in zip(cluster.results, partitionings):
        if group:
            _return_partitioned(replicate, result, [partitioning.op for partitioning in group])
        else:
            _return_whole(replicate, result)
    return replicate


def _sole_user(value: Value, name: str) -> _Partitioning | None:
    """The op `name`, if `value` goes nowhere else. Identities on the way are allowed."""
    identities: list[Operation] = []
    while value.use_count == 1:
        (user,) = value.users
        if user.name != "tf.Identity":
            return _Partitioning(user, identities) if user.name == name else None
        identities.append(user)
        value = user.result
    return None


def _partitionings_of(result: Value, replicas: int) -> list[_Partitioning]:
    """One for each replica, or none."""
    fan_out = _sole_user(result, REPLICATED_OUTPUT)
    outputs = fan_out.op.results if fan_out else ()
    found = [partitioning for output in outputs if (partitioning := _sole_user(output, PARTITIONED_OUTPUT))]
    if found and len(found) != replicas:
        raise found[0].op.error(f"expected zero or {replicas} 'TPUPartitionedOutput' op(s), instead got {len(found)}")
    for other in found[1:]:
        if len(other.op.results) != len(found[0].op.results):
            raise other.op.error(f"requires {len(found[0].op.results)} results, as for the first replica")
    if found and fan_out and replicas > 1:
        fan_out.skip_identities()
    return found


def _inputs_of(cluster: Operation, replicas: int, cores: int) -> tuple[list[Operation], list[Operation]]:
    """The replicated inputs that the cluster uses, and the partitioned inputs through which it uses some of them."""
    inputs: dict[Operation, None] = {}
    partitioned: list[Operation] = []
    for value in cluster.regions[0].captures():
        if op := value.defined_by(REPLICATED_INPUT):
            inputs[op] = None
        elif op := value.defined_by(PARTITIONED_INPUT):
            if len(op.operands) != cores:
                raise op.error(f"requires {cores} operands but found {len(op.operands)}")
            if per_core := [source for part in op.operands if (source := part.defined_by(REPLICATED_INPUT))]:
                inputs.update(dict.fromkeys(per_core))
                partitioned.append(op)
    for op in inputs:
        expected = 1 if op.get_flag("is_packed") else replicas
        if len(op.operands) != expected:
            raise op.error(f"requires {expected} operands")
    return list(inputs), partitioned


def _build_around(cluster: Operation, inputs: list[Operation], partitioned: list[Operation], n: int) -> Replicate:
    packed = [op for op in inputs if op.get_flag("is_packed")]
    unpacked = [op for op in inputs if not op.get_flag("is_packed")]
    replicate = build_replicate(
        Builder.before(cluster),
        n,
        [(op.operands, op.operands[0].type) for op in unpacked],
        [op.operands[0] for op in packed],
    )
    ordered = [*unpacked, *packed]
    if mirrored := [index for index, op in enumerate(ordered) if op.get_flag("is_mirrored_variable")]:
        replicate.set_attr(MIRRORED_VARIABLES, mirrored)
    mapping: dict[Value, Value] = {op.result: argument for op, argument in zip(ordered, replicate.body.arguments)}
    build = Builder.before(replicate.body.terminator)
    # Copied rather than moved, because another cluster may use the same one.
    for op in partitioned:
        build.insert(op.clone(mapping))
    substitute(build.insert(cluster).walk(), mapping)
    for op in partitioned:
        if not op.is_used:
            op.erase()
    return replicate


def _return_whole(replicate: Replicate, result: Value) -> None:
    uses = result.uses
    outputs = add_results(replicate, [result])
    for user, index in uses:
        if user.name != REPLICATED_OUTPUT:
            # Graphs of TensorFlow 1 hang an Identity on a result just to make the computation run.
            user.set_operand(index, outputs[0])
        elif len(user.results) != replicate.n:
            raise user.error(f"requires {replicate.n} results")
        else:
            user.replace_with(outputs)


def _return_partitioned(replicate: Replicate, result: Value, splits: list[Operation]) -> None:
    """Split the result inside the replicate instead. Its results then go core by core, and replica by replica."""
    (fan_out,) = result.users
    model = splits[0]
    attributes = {name: value for name, value in model.attributes.items() if name in model.spec.attributes}
    inner = Builder.before(replicate.body.terminator).op(PARTITIONED_OUTPUT, [result], model.result_types, attributes)
    outputs = add_results(replicate, inner.results)
    for replica, split in enumerate(splits):
        split.replace_with(outputs[replica :: replicate.n])
    if len(fan_out.results) != replicate.n:
        raise fan_out.error(f"requires {replicate.n} results")
    fan_out.erase()
