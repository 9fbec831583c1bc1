from __future__ import annotations

from collections.abc import Collection, Iterable

from tfx_opt.analysis.cache import analysis_of
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.tf.analysis.side_effects import SideEffects
from tfx_opt.dialects.tf.ops.markers import DEVICE, MAP_OUTSIDE_COMPILATION, OUTSIDE_COMPILATION, PER_REPLICA_ENQUEUES
from tfx_opt.dialects.tf.ops.tpu_topology import host_of
from tfx_opt.dialects.tf.transforms.wrapping import CLUSTER, drop_results, wrap_in_launch
from tfx_opt.ir import Builder, Operation
from tfx_opt.pipeline import module_pass
from tfx_opt.rewrite.regions import substitute

_EMBEDDING_OPS = {*PER_REPLICA_ENQUEUES, "tf.RecvTPUEmbeddingActivations", "tf.SendTPUEmbeddingGradients"}
"""The embedding engine orders these itself, so they hold back no other op."""


@module_pass("tf-extract-head-tail-outside-compilation")
def extract_heads_and_tails(module: Module) -> None:
    """Move the host ops that can run before or after all of a cluster into launches on either side of it.

    Unlike those that `tf-extract-outside-compilation` handles, these need no transfers while the device runs.
    """
    clusters = [cluster for cluster in module.walk(CLUSTER, post_order=True) if any(map(_is_host_op, cluster.body))]
    if not clusters:
        return
    effects = analysis_of(module, SideEffects)
    for cluster in clusters:
        effects.analyse(cluster)
    for cluster in clusters:
        if head := _find_head(cluster, effects):
            _launch_on_host(Builder.before(cluster), head, cluster)
        if tail := _find_tail(cluster, effects):
            _extract_tail(cluster, tail)
        if head or tail:
            _bypass_forwarded_results(cluster)


def _is_host_op(op: Operation) -> bool:
    return OUTSIDE_COMPILATION in op.attributes and MAP_OUTSIDE_COMPILATION not in op.attributes


def _is_free_to_move(op: Operation, ordered_with: Iterable[Operation], moving: Collection[Operation]) -> bool:
    return op.name in _EMBEDDING_OPS or all(other in moving or other.name in _EMBEDDING_OPS for other in ordered_with)


def _find_head(cluster: Operation, effects: SideEffects) -> list[Operation]:
    head: dict[Operation, None] = {}
    for op in filter(_is_host_op, cluster.body):
        inputs = [value for nested in op.walk() for value in nested.operands if value.block is cluster.body]
        if all(value.op in head for value in inputs) and _is_free_to_move(op, effects.predecessors(op), head):
            head[op] = None
    return list(head)


def _find_tail(cluster: Operation, effects: SideEffects) -> list[Operation]:
    body = cluster.body
    tail = {body.terminator: None}
    for op in filter(_is_host_op, reversed(body.ops)):
        users = [body.ancestor_of(user) for user in op.users]
        if all(user in tail for user in users) and _is_free_to_move(op, effects.successors(op), tail):
            tail[op] = None
    return list(reversed(tail))[:-1]


def _launch_on_host(build: Builder, ops: list[Operation], cluster: Operation) -> Operation:
    for op in ops:
        op.remove_attr(OUTSIDE_COMPILATION, DEVICE)
    return wrap_in_launch(build, ops, host_of(cluster))


def _extract_tail(cluster: Operation, tail: list[Operation]) -> None:
    """Launch the tail after the cluster, which now returns what the tail needs in place of what it makes."""
    body, end = cluster.body, cluster.body.terminator
    needed = [value for op in reversed(tail) for nested in op.walk(post_order=True) for value in nested.operands]
    launch = _launch_on_host(Builder.after(cluster), tail, cluster)
    kept = [value for value in end.operands if value.op is not launch]
    returned = list(dict.fromkeys([*kept, *[value for value in needed if value.block is body]]))
    old_results = list(zip(cluster.results, end.operands))
    end.set_operands(returned)
    cluster.set_results([value.type for value in returned])
    outside = dict(zip(returned, cluster.results))
    substitute(launch.walk(), outside)
    for result, value in old_results:
        result.replace_uses(outside.get(value, value))


def _bypass_forwarded_results(cluster: Operation) -> None:
    """A value that the cluster only passes through need not visit the device."""
    forwarded = {
        result: value
        for result, value in zip(cluster.results, cluster.body.terminator.operands)
        if value.block is not cluster.body
    }
    for result, value in forwarded.items():
        result.replace_uses(value)
    drop_results(cluster, [result.index for result in forwarded])
