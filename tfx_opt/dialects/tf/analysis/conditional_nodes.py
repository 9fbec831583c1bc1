"""Which nodes of a graph with v1 control flow are inside a branch or a loop."""

from __future__ import annotations

from tfx_opt.dialects.tf.analysis.producers import ENTER, EXIT, MERGE, SWITCH, SWITCH_N
from tfx_opt.dialects.tf.ops.tf_executor import SOURCE, Graph, inputs_of
from tfx_opt.ir import Operation

_DEEPER = {ENTER: 1, SWITCH: 1, SWITCH_N: 1, MERGE: -1, EXIT: -2}
"""An Exit leaves both the loop's Switch and its frame."""


def guarded_nodes(graph: Graph) -> set[Operation]:
    """The nodes whose results may be dead, or belong to one iteration of a loop."""
    nodes = graph.nodes
    if not graph.has_gates:
        return set()
    depths: dict[Operation | None, int] = {}
    for node in nodes:
        inputs = inputs_of(node)
        starts_loop = node.name == MERGE and any(value.defined_by(SOURCE) for value in inputs)
        deepest = max([depths.get(value.op, 0) for value in inputs], default=0)
        depths[node] = deepest if starts_loop else max(deepest + _DEEPER.get(node.name, 0), 0)
    return {node for node in nodes if depths[node]}
