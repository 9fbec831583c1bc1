"""A `tf_executor.graph`, cut down to the nodes that its fetch depends on, with each value's consumers."""

from __future__ import annotations

from collections import Counter

from tfx_opt.dialects.tf_executor import CONTROL, SOURCE, TOKEN, Graph, inputs_of, sink_of
from tfx_opt.ir import Operation, Value

ENTER, EXIT, MERGE = "tf_executor.Enter", "tf_executor.Exit", "tf_executor.Merge"


class Node:
    __slots__ = ("op", "position", "inputs", "awaited", "alternatives")

    def __init__(self, op: Operation, position: int) -> None:
        self.op = op
        self.position = position
        inputs = dict.fromkeys(inputs_of(op))
        self.inputs = [value for value in inputs if value.block is op.block and value.type is not TOKEN]
        """What other nodes send it. Values from outside the graph are there from the start."""
        self.alternatives = [value for value in inputs if value.type is not CONTROL] if op.name == MERGE else []
        """The data inputs of a Merge, which needs only one of them."""
        self.awaited = sum(value not in self.alternatives for value in self.inputs)


class Wiring:
    def __init__(self, graph: Graph) -> None:
        positions = {op: position for position, op in enumerate(graph.body.ops)}
        self.fetch = Node(graph.fetch, positions[graph.fetch])
        self.nodes = {graph.fetch: self.fetch}
        self.consumers: dict[Value, list[Node]] = {}
        pending = [self.fetch]
        while pending:
            node = pending.pop()
            for value in node.alternatives + [value for value in node.inputs if value not in node.alternatives]:
                self.consumers.setdefault(value, []).append(node)
            for op in self.producers(node):
                if op not in self.nodes:
                    self.nodes[op] = Node(op, positions[op])
                    pending.append(self.nodes[op])
        self.starters = [node for op, node in self.nodes.items() if not node.inputs and op.name not in (SOURCE, MERGE)]
        alternatives = {value: None for node in self.nodes.values() for value in node.alternatives}
        self.merged_from_outside = [value for value in alternatives if value.block is not graph.body]
        self.enter_counts = Counter(op.get_str("frame_name") for op in self.nodes if op.name == ENTER)

    @staticmethod
    def producers(node: Node) -> list[Operation]:
        return [sink_of(node.op)] if node.op.name == SOURCE else [value.op for value in node.inputs if value.op]
