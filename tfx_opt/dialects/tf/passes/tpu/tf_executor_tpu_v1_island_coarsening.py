from __future__ import annotations

from collections.abc import Collection, Mapping
from functools import cmp_to_key

from tfx_opt.analysis.cache import analysis_of
from tfx_opt.analysis.calls import CallGraph, referenced_functions
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.tf.ops.markers import COMPILE_DEVICE_TYPE, REPLICATION_INFO, SKIP_ISLAND_OUTLINING
from tfx_opt.dialects.tf.ops.tf_executor import Graph, Island
from tfx_opt.dialects.tf.ops.tpu_ops import COMPILATION_STATUS
from tfx_opt.ir import Builder, Operation, SymbolRefAttr, erase_all
from tfx_opt.pipeline import module_pass
from tfx_opt.rewrite.ordering import sort_by_dependence

_UNREPLICATED = "__no_replication_cluster"
# The border ops, which carry values into and out of a cluster, have no marker of their own.
_INPUT_OPS = ("tf.Identity", "tf.TPUReplicatedInput", "tf.TPUPartitionedInput", "tf.TPUPartitionedInputV2")
_OUTPUT_OPS = ("tf.Identity", "tf.TPUReplicatedOutput", "tf.TPUPartitionedOutput", "tf.TPUPartitionedOutputV2")

Nodes = dict[Island, Operation]
"""Islands, each with the one op that it wraps."""


@module_pass("tf-executor-tpu-v1-island-coarsening")
def coarsen_tpu_islands(module: Module) -> None:
    """Merge the islands of each TPU cluster, with its replicated inputs and outputs, into one.

    An op that calls a function with ops of the cluster joins it too. Functions that a
    `tf.TPUPartitionedCall` reaches are left alone, and marked so that outlining skips them.
    """
    calls = analysis_of(module, CallGraph)
    roots = [
        callee for op in module.walk("tf.TPUPartitionedCall") for callee in referenced_functions(op, calls.symbols)
    ]
    skipped = set(calls.reachable_from(roots))
    clusters_in = {function.symbol: {_cluster_of(op) for op in function.walk()} for function in calls.functions}
    for function in calls.functions:
        if function in skipped:
            function.set_attr(SKIP_ISLAND_OUTLINING, True)
        else:
            for graph in function.walk(Graph, post_order=True):
                _coarsen(graph, clusters_in)


def _cluster_of(op: Operation) -> str | None:
    if (cluster := op.get_str(COMPILATION_STATUS)) is not None:
        return cluster
    if op.get_str(COMPILE_DEVICE_TYPE) != "TPU":
        return None
    return op.get_str(REPLICATION_INFO) or _UNREPLICATED


def _coarsen(graph: Graph, clusters_in: Mapping[str, Collection[str | None]]) -> None:
    nodes = {node: op for node in graph.nodes if isinstance(node, Island) and (op := node.wrapped)}
    clusters = {island: cluster for island, op in nodes.items() if (cluster := _cluster_of(op)) is not None}
    borders = _find_borders(graph, nodes, clusters)
    candidates: dict[str | None, list[Island]] = {}
    for island, op in nodes.items():
        callees = [value.name for value in op.attributes.values() if isinstance(value, SymbolRefAttr)]
        called = [cluster for callee in callees for cluster in clusters_in.get(callee, ())]
        for name in [clusters[island]] if island in clusters else called:
            candidates.setdefault(name, []).append(island)
    node = graph.body.first
    while node is not None:
        if isinstance(node, Island) and node in clusters and clusters[node] in borders:
            later = [island for island in candidates[clusters[node]] if island.block and not island.is_before(node)]
            members = {*later, *[island for island in borders.pop(clusters[node]) if island.block]}
            if len(members) > 1:
                in_order = sorted(members, key=cmp_to_key(_compare_positions))
                node = _merge(graph, {island: nodes[island] for island in in_order}, node)
                continue
        node = node.next
    _erase_unmarked_identities(graph)


def _erase_unmarked_identities(graph: Graph) -> None:
    for island in graph.nodes:
        if isinstance(island, Island) and island.wrapped is None:
            for op in island.body:
                if op.name == "tf.Identity" and _cluster_of(op) is None and op.result.type is op.operands[0].type:
                    op.replace_with(op.operands)


def _compare_positions(left: Operation, right: Operation) -> int:
    return -1 if left.is_before(right) else 1


def _producers(island: Island, nodes: Nodes) -> list[Island]:
    return [value.op for value in nodes[island].operands if isinstance(value.op, Island) and value.op in nodes]


def _consumers(island: Island, nodes: Nodes) -> list[Island]:
    return [user.parent for user in island.users if isinstance(user.parent, Island) and user.parent in nodes]


def _find_borders(graph: Graph, nodes: Nodes, clusters: dict[Island, str]) -> dict[str, set[Island]]:
    """For each cluster, the chains of border ops that lead into it and out of it."""
    borders: dict[str, set[Island]] = {cluster: set() for cluster in clusters.values()}
    visited: set[Island] = set()
    for member, cluster in clusters.items():
        for names, outwards, inwards in ((_INPUT_OPS, _producers, _consumers), (_OUTPUT_OPS, _consumers, _producers)):
            chain = [member]
            for current in chain:
                for island in outwards(current, nodes):
                    op = nodes[island]
                    if op.name not in names or island in clusters or REPLICATION_INFO in op.attributes:
                        continue
                    if any(clusters.get(other, cluster) != cluster for other in inwards(island, nodes)):
                        message = "Collect special Tpu ops failed: Graph contains op with inconsistent cluster info"
                        raise graph.plain_error(message).hint(f"a {op.name} borders on two clusters")
                    if island not in visited:
                        visited.add(island)
                        borders[cluster].add(island)
                        chain.append(island)
    for cluster, border in borders.items():
        _drop_outer_identities(border, nodes, clusters, cluster)
    return borders


def _drop_outer_identities(border: set[Island], nodes: Nodes, clusters: dict[Island, str], cluster: str) -> None:
    """An identity belongs to a cluster only if it has nothing but the cluster on both sides."""
    pending = list(border)
    while pending:
        island = pending.pop()
        if island in border and nodes[island].name == "tf.Identity":
            neighbours = [*_producers(island, nodes), *_consumers(island, nodes)]
            is_enclosed = all(other in border or clusters.get(other) == cluster for other in neighbours)
            if not (is_enclosed and island.is_used):
                border.remove(island)
                pending += neighbours


def _merge(graph: Graph, members: Nodes, first: Island) -> Operation | None:
    """Merge the islands in the place of `first`, and reorder the nodes among them. Return the first of those."""
    before, after = next(iter(members)).previous, next(reversed(members)).next
    controls = {control: None for island in members for control in island.operands if control.op not in members}
    inside = {nested for op in members.values() for nested in op.walk()}
    for island, op in members.items():
        for output, result in zip(island.outputs, op.results):
            output.replace_uses(result, inside.__contains__)
    escaping = {
        output: result
        for island, op in members.items()
        for output, result in zip(island.outputs, op.results)
        if output.is_used
    }
    merged = Island.build(members.values(), list(escaping.values()), controls, first.location)
    Builder.before(first).insert(merged)
    for old, new in zip(escaping, merged.outputs):
        old.replace_uses(new)
    erase_all(members)
    for island in members:
        island.control.replace_uses(merged.control)
    disturbed, node = [], before.next if before else graph.body.first
    while node is not None and node is not after:
        disturbed.append(node)
        node = node.next
    if not sort_by_dependence(disturbed):
        raise graph.plain_error(
            "Merging island failed: the TPU cluster likely contains a cycle with non-TPU operations "
            "or has unsupported ops"
        )
    return before.next if before else graph.body.first
