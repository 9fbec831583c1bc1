"""Graphs, islands and launches that hold nothing, or nothing that needs them."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.dialects.tf.ops.tf_executor import CONTROL, Graph, Island
from tfx_opt.dialects.tf.ops.tf_type import STRING
from tfx_opt.dialects.tf.transforms.unfetched import may_start, unfetched_nodes
from tfx_opt.ir import Operation, Value
from tfx_opt.rewrite.registry import canonical, fold
from tfx_opt.rewrite.rule_set import Constants
from tfx_opt.rewrite.worklist import Rewriter, can_replace


def _is_empty(op: Operation) -> bool:
    body = op.regions[0].blocks[0]
    return body.first is body.last


@canonical("tf_executor.graph", "tf_device.launch")
def drop_empty_wrapper(op: Operation, build: Rewriter) -> Sequence[Value] | None:
    if not _is_empty(op):
        return None
    values = op.body.terminator.operands[: len(op.results)]
    types = [value.type for value in values]
    return values if len(values) == len(op.results) and all(map(can_replace, op.results, types)) else None


@canonical("tf_executor.graph")
def unwrap_single_island(graph: Graph, build: Rewriter) -> Sequence[Value] | None:
    """The ops of a graph's only node run in order, as they would without the graph."""
    island = graph.body.first
    if not isinstance(island, Island) or island.next is not graph.fetch:
        return None
    if not island.is_used and not may_start(unfetched_nodes(graph)):
        return None
    fetched = [value for value in graph.fetch.operands if value.type is not CONTROL]
    values = [island.yielded[value.index] if value.op is island else value for value in fetched]
    for op in island.body.without_terminator():
        op.move_before(graph)
    return values


@fold("tf_executor.island")
def forward_only_control(island: Island, constants: Constants) -> Value | None:
    if len(island.results) == 1 and len(island.operands) == 1 and _is_empty(island):
        return island.operands[0]
    return None


@canonical("tf_executor.island", "tf_executor.ControlTrigger")
def erase_idle_node(node: Operation, build: Rewriter) -> bool:
    """Waiting for a node that waits for nothing, and does nothing, is not waiting."""
    if node.operands or len(node.results) != 1 or (node.regions and not _is_empty(node)):
        return False
    for user in node.users:
        user.set_operands([value for value in user.operands if value.op is not node])
    build.erase(node)
    return True


@canonical("tf_executor.island")
def forward_only_value(island: Island, build: Rewriter) -> bool:
    if island.operands or len(island.results) != 2 or not _is_empty(island) or island.control.is_used:
        return False
    island.outputs[0].replace_uses(island.yielded[0])
    build.erase(island)
    return True


@canonical("tf_device.cluster")
def keep_strings_out_of_cluster(cluster: Operation, build: Rewriter) -> bool:
    """A string from outside need not pass through the cluster, whose device may not take one.

    A result that is written to a variable stays, because the write may be merged with the cluster later.
    """
    end = cluster.body.terminator
    passed = {
        result: value
        for result, value in zip(cluster.results, end.operands)
        if value.type.element is STRING
        and value.type is result.type
        and value.block is not cluster.body
        and all(user.name != "tf.AssignVariableOp" for user in result.users)
    }
    if not passed:
        return False
    end.set_operands([value for result, value in zip(cluster.results, end.operands) if result not in passed])
    for result, value in passed.items():
        build.replace_uses(result, value)
    build.released(cluster, passed.values())
    cluster.set_results([result for result in cluster.results if result not in passed])
    build.changed(cluster)
    return True
