"""A `tf_executor.graph`, cut down to the nodes that its fetch depends on, with each value's consumers."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from tfx_opt.dialects.tf.analysis.producers import ENTER, MERGE, producers_of
from tfx_opt.dialects.tf.ops.tf_executor import CONTROL, SOURCE, TOKEN, Graph, Island, inputs_of
from tfx_opt.ir import Operation, Value
from tfx_opt.support.walks import reachable


class Node:
    __slots__ = ("op", "position", "inputs", "awaited", "alternatives")

    def __init__(self, op: Operation, position: int, sources: Sequence[Value]) -> None:
        self.op = op
        self.position = position
        inputs = dict.fromkeys(sources)
        self.inputs = [value for value in inputs if value.block is op.block and value.type is not TOKEN]
        """What other nodes send it. Values from outside the graph are there from the start."""
        self.alternatives = {value: None for value in inputs if op.name == MERGE and value.type is not CONTROL}
        """The data inputs of a Merge, which needs only one of them."""
        self.awaited = sum(value not in self.alternatives for value in self.inputs)


class Wiring:
    """`fetched` are the values to compute, if not all the fetch's operands."""

    def __init__(self, graph: Graph, fetched: Sequence[Value] | None = None) -> None:
        self.fetched = dict.fromkeys(graph.fetch.operands if fetched is None else fetched)
        ops = graph.body.ops
        positions = {op: position for position, op in enumerate(ops)}
        found: dict[Operation, Node] = {}

        def producers(op: Operation) -> list[Operation]:
            node = found[op] = Node(op, positions[op], inputs_of(op))
            return producers_of(op) if op.name == SOURCE else [value.op for value in node.inputs if value.op]

        reachable([value.op for value in self.fetched if value.op and value.block is graph.body], producers)
        self.nodes = {op: found[op] for op in ops if op in found}
        single_ops = [(op.wrapped or op) if isinstance(op, Island) else op for op in self.nodes]
        self.feeds = {value: None for op in single_ops for value in op.operands if value.block is not graph.body}
        """The values from outside that its nodes take. A session wants them all, even those of dead nodes."""
        self.fetch = self.nodes[graph.fetch] = Node(graph.fetch, len(ops), list(self.fetched))
        self.consumers: dict[Value, list[Node]] = {}
        for node in self.nodes.values():
            for value in node.alternatives | dict.fromkeys(node.inputs):
                self.consumers.setdefault(value, []).append(node)
        self.starters = [node for op, node in self.nodes.items() if not node.inputs and op.name not in (SOURCE, MERGE)]
        self.merged_from_outside = [value for value in self.consumers if value.block is not graph.body]
        self.enter_counts = Counter(op.get_str("frame_name") for op in self.nodes if op.name == ENTER)
