from __future__ import annotations

from functools import cmp_to_key

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.tf.analysis.dependencies import Dependencies
from tfx_opt.dialects.tf.analysis.side_effects import SideEffects
from tfx_opt.dialects.tf.ops.markers import COMPILE_DEVICE_TYPE, REPLICATION_INFO, check_cluster_markers
from tfx_opt.dialects.tf.ops.tpu_ops import METADATA, REPLICATED_INPUT, REPLICATED_OUTPUT
from tfx_opt.dialects.tf.transforms.clusters import forget_placement
from tfx_opt.dialects.tf.transforms.tpu.replication import replicate_cluster
from tfx_opt.dialects.tf.transforms.wrapping import CLUSTER, wrap_ops
from tfx_opt.ir import Block, Builder, Operation
from tfx_opt.ir.spec import TERMINATOR
from tfx_opt.pipeline import module_pass

_NOT_INHERITED = ("name", "num_replicas")


@module_pass("tf-tpu-cluster-formation")
def form_clusters(module: Module) -> None:
    """Gather the TPU ops that share a `_replication_info` into a `tf_device.cluster`, and replicate it.

    The `tf.TPUReplicateMetadata` with that name, which must be in the same block, gives the cluster its
    attributes. With several replicas, a `tf_device.replicate` takes the place of `tf.TPUReplicatedInput`
    and `tf.TPUReplicatedOutput`. Ops between the cluster's that depend on it move behind it.

    Constants stay outside, and lose all attributes but their value: two equal ones may have been
    merged, so what they say about their cluster cannot be trusted.
    """
    ops = list(module.walk(post_order=True))
    for op in ops:
        if op.name == "tf.Const" and len(op.attributes) > 1:
            op.set_attrs({"value": op.attributes["value"]})
    if metadata := _take_metadata([op for op in ops if op.name == METADATA]):
        effects = SideEffects(module)
        for dependencies in [Dependencies(block, effects) for block in metadata]:
            _form_in_block(dependencies, metadata[dependencies.block])
    # Users first, so that an unused chain of them goes at once.
    for op in reversed(ops):
        if op.name in (REPLICATED_INPUT, REPLICATED_OUTPUT) and op.block is not None:
            _remove_leftover(op)


def _take_metadata(ops: list[Operation]) -> dict[Block, dict[str, Operation]]:
    """Take the metadata ops out of their blocks, and index them by block and cluster."""
    found: dict[Block, dict[str, Operation]] = {}
    for op in ops:
        if not (name := op.get_str(REPLICATION_INFO)):
            error = op.plain_error(f"requires '{REPLICATION_INFO}' string attribute")
            raise error.hint("tf-canonicalize-compile-and-replicate-attributes makes it from '_tpu_replicate'")
        assert op.block is not None
        if found.setdefault(op.block, {}).setdefault(name, op) is not op:
            raise op.plain_error(
                f"multiple TPUReplicateMetadata ops with the same '{REPLICATION_INFO}' attribute '{name}' found"
            )
        op.erase()
    return found


def _form_in_block(dependencies: Dependencies, metadata: dict[str, Operation]) -> None:
    holder = dependencies.block.parent
    assert holder is not None
    for name, members in _members_by_cluster(dependencies.block, holder).items():
        if (settings := metadata.get(name)) is None:
            holder.warn(f"TPUReplicateMetadata for associated '{REPLICATION_INFO}' attribute '{name}' is missing")
            continue
        cluster = _gather(members, dependencies)
        cluster.set_attrs({key: value for key, value in settings.attributes.items() if key not in _NOT_INHERITED})
        replicas, cores = settings.get_int("num_replicas") or 0, settings.get_int("num_cores_per_replica") or 1
        dependencies.absorb(replicate_cluster(cluster, replicas, cores), members)


def _members_by_cluster(block: Block, holder: Operation) -> dict[str, list[Operation]]:
    ops = block.ops
    device_types = sorted({device_type for op in ops if (device_type := op.get_str(COMPILE_DEVICE_TYPE))})
    if len(device_types) > 1:
        raise holder.plain_error(
            f"found different '{COMPILE_DEVICE_TYPE}' attribute values ({','.join(device_types)}) "
            "in same block which is not supported"
        )
    members: dict[str, list[Operation]] = {}
    for op in ops:
        name, device_type = op.get_str(REPLICATION_INFO), op.get_str(COMPILE_DEVICE_TYPE)
        # A call that must be compiled, but is not replicated, has a device type alone.
        if name is not None:
            check_cluster_markers(op)
            if device_type == "TPU" and TERMINATOR not in op.spec.traits:
                members.setdefault(name, []).append(op)
    return members


def _gather(members: list[Operation], dependencies: Dependencies) -> Operation:
    """Build the cluster in the place of its last op."""
    members.sort(key=cmp_to_key(lambda a, b: -1 if a.is_before(b) else 1))  # An earlier cluster may have moved some.
    followers = _followers(members, dependencies)
    cluster = wrap_ops(Builder.before(members[-1]), CLUSTER, members)
    for op in cluster.body.walk():
        forget_placement(op)
    for op in reversed(followers):
        op.move_after(cluster)
    return cluster


def _followers(members: list[Operation], dependencies: Dependencies) -> list[Operation]:
    """The other ops between the first and the last member that wait for the cluster, and that it can do without."""
    span = [members[0]]
    while span[-1] is not members[-1] and span[-1].next is not None:
        span.append(span[-1].next)
    awaits = {op: dependencies.of(op) for op in span}
    inside = set(members)
    needed = set(members)
    for op in reversed(span):
        if op in needed:
            needed.update(awaits[op])
    followers: dict[Operation, None] = {}
    for op in span:
        if op in inside:
            continue
        if cause := next((earlier for earlier in awaits[op] if earlier in inside or earlier in followers), None):
            if op in needed:
                op.warn(
                    f"Op has cyclic dependency with a compilation cluster: it waits for '{cause.name}', "
                    "and a later op of the cluster waits for it. It stays in front of the cluster"
                )
            else:
                followers[op] = None
    return list(followers)


def _remove_leftover(op: Operation) -> None:
    if len(op.operands) == len(op.results) == 1:
        op.result.replace_uses(op.operands[0])
    if op.is_used:
        error = op.error(f"is expected to have no uses, but '{op.users[0].name}' uses it")
        raise error.hint(f"only ops of a cluster that has a {METADATA} may be next to it")
    op.erase()
