"""The orders in which TensorFlow's importer takes nodes and control inputs."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from heapq import heappop, heappush
from operator import attrgetter

from tfx_opt.dialects.tf.quirks import post_order_by_name
from tfx_opt.formats.graphdef.errors import GraphError
from tfx_opt.formats.graphdef.nodes import Node

_NAME = attrgetter("name")
_MOST_NAMES = 8


class Ordering:
    """Orders of a graph without its back edges. Any other cycle is an error."""

    def __init__(self, nodes: Sequence[Node]) -> None:
        self._nodes = nodes
        self._users: dict[Node, list[Node]] = {node: [] for node in nodes}
        self._source_counts: dict[Node, int] = {}
        for node in nodes:
            sources = dict.fromkeys(node.forward_sources())
            self._source_counts[node] = len(sources)
            for source in sources:
                self._users[source].append(node)
        self._roots = [node for node in nodes if not self._source_counts[node]]

    @cached_property
    def by_file(self) -> dict[Node, int]:
        """Numbers the nodes as the file lists them, except that each comes after its inputs."""
        indices = {node: index for index, node in enumerate(self._nodes)}
        waiting, ready = self._source_counts.copy(), [indices[root] for root in self._roots]
        numbers: dict[Node, int] = {}
        while ready:
            node = self._nodes[heappop(ready)]
            numbers[node] = len(numbers)
            for user in self._users[node]:
                waiting[user] -= 1
                if not waiting[user]:
                    heappush(ready, indices[user])
        self._check_complete(waiting)
        return numbers

    @cached_property
    def by_device(self) -> list[Node]:
        """A topological order that follows a chain of nodes, and stays on one device, for as long as it can."""
        positions = post_order_by_name(self._roots, self._users, _NAME)
        devices = {name: rank for rank, name in enumerate(dict.fromkeys(["", *[node.device for node in positions]]))}
        stacks: list[list[Node]] = [[] for _ in devices]
        waiting, order = self._source_counts.copy(), []
        ready_devices: list[int] = []
        stack, ready = stacks[0], list(self._roots)
        while True:
            for node in sorted(ready, key=positions.__getitem__) if len(ready) > 1 else ready:
                rank = devices[node.device]
                if not stacks[rank] and stacks[rank] is not stack:
                    heappush(ready_devices, rank)
                stacks[rank].append(node)
            if not stack:
                if not ready_devices:
                    break
                stack = stacks[heappop(ready_devices)]
            order.append(stack.pop())
            ready = []
            for user in self._users[order[-1]]:
                waiting[user] -= 1
                if not waiting[user]:
                    ready.append(user)
        self._check_complete(waiting)
        return order

    def _check_complete(self, waiting: dict[Node, int]) -> None:
        node = next((node for node, count in waiting.items() if count), None)
        if node is None:
            return
        path: dict[Node, int] = {}
        while node not in path:
            path[node] = len(path)
            node = next(source for source in node.forward_sources() if waiting[source])
        names = [each.name for each in reversed(list(path)[path[node] :])]
        shown = " -> ".join([node.name, *names[:_MOST_NAMES], *["..."] * (len(names) > _MOST_NAMES)])
        raise GraphError(f"it is on a cycle with no edge from a NextIteration to a Merge: {shown}", node=node.name)
