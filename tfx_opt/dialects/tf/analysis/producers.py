"""Which nodes of a `tf_executor.graph` others depend on."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from tfx_opt.dialects.tf.ops.tf_executor import SOURCE, Graph, inputs_of, sink_of
from tfx_opt.ir import Operation
from tfx_opt.support.walks import reachable

ENTER, EXIT, MERGE = "tf_executor.Enter", "tf_executor.Exit", "tf_executor.Merge"
SWITCH, SWITCH_N = "tf_executor.Switch", "tf_executor._SwitchN"
LOOP_COND, CONTROL_TRIGGER = "tf_executor.LoopCond", "tf_executor.ControlTrigger"


def producers_of(node: Operation) -> list[Operation]:
    """The nodes that this one waits for, also along a loop's back edge. May hold repeats."""
    if node.name == SOURCE:
        return [sink_of(node)]
    return [value.op for value in inputs_of(node) if value.op is not None and value.op.block is node.block]


def needed_by(roots: Iterable[Operation]) -> dict[Operation, None]:
    """The roots and every node that they depend on."""
    return reachable(roots, producers_of)


def unneeded_nodes(graph: Graph, is_wanted: Callable[[Operation], bool]) -> list[Operation]:
    """The nodes that neither the fetch nor a wanted node depends on, in order."""
    nodes = graph.nodes
    if graph.has_gates:
        needed = needed_by([graph.fetch, *filter(is_wanted, nodes)])
        return [node for node in nodes if node not in needed]
    # Islands form no cycle, so only those that are unused, or feed one that is unneeded, need a closer look.
    suspects = {node for node in nodes if not node.is_used}
    unneeded: dict[Operation, None] = {}
    for node in reversed(nodes):
        is_idle = node in suspects and all(graph.body.ancestor_of(user) in unneeded for user in node.users)
        if is_idle and not is_wanted(node):
            unneeded[node] = None
            suspects.update(producers_of(node))
    return list(reversed(unneeded))
