"""Which nodes of a `tf_executor.graph` others depend on."""

from __future__ import annotations

from collections.abc import Iterable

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


def is_plainly_all_fetched(graph: Graph) -> bool:
    """A quick test. Islands form no cycle, so if each is used, every chain of uses ends at the fetch."""
    return not graph.has_gates and all(node.is_used for node in graph.nodes)


def needed_by(roots: Iterable[Operation]) -> dict[Operation, None]:
    """The roots and every node that they depend on."""
    return reachable(roots, producers_of)
