"""A `tf_executor.graph`, cut down to the nodes that its fetch depends on, with each value's consumers."""

from __future__ import annotations

from collections import Counter

from tfx_opt.analysis.dataflow import ENTER, MERGE, needed_by
from tfx_opt.dialects.tf_executor import CONTROL, SOURCE, TOKEN, Graph, inputs_of
from tfx_opt.ir import Operation, Value


class Node:
    __slots__ = ("op", "position", "inputs", "awaited", "alternatives")

    def __init__(self, op: Operation, position: int) -> None:
        self.op = op
        self.position = position
        inputs = dict.fromkeys(inputs_of(op))
        self.inputs = [value for value in inputs if value.block is op.block and value.type is not TOKEN]
        """What other nodes send it. Values from outside the graph are there from the start."""
        self.alternatives = {value: None for value in inputs if op.name == MERGE and value.type is not CONTROL}
        """The data inputs of a Merge, which needs only one of them."""
        self.awaited = sum(value not in self.alternatives for value in self.inputs)


class Wiring:
    def __init__(self, graph: Graph) -> None:
        needed = needed_by([graph.fetch])
        self.nodes = {op: Node(op, position) for position, op in enumerate(graph.body.ops) if op in needed}
        self.fetch = self.nodes[graph.fetch]
        self.consumers: dict[Value, list[Node]] = {}
        for node in self.nodes.values():
            for value in node.alternatives | dict.fromkeys(node.inputs):
                self.consumers.setdefault(value, []).append(node)
        self.starters = [node for op, node in self.nodes.items() if not node.inputs and op.name not in (SOURCE, MERGE)]
        self.merged_from_outside = [value for value in self.consumers if value.block is not graph.body]
        self.enter_counts = Counter(op.get_str("frame_name") for op in self.nodes if op.name == ENTER)
