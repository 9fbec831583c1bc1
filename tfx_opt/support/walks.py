"""Searches of any directed graph. None recurses, since a chain of nodes can be very long."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import TypeVar

Node = TypeVar("Node", bound=Hashable)


def reachable(roots: Iterable[Node], neighbours: Callable[[Node], Iterable[Node]]) -> dict[Node, None]:
    """The roots and all that they lead to, nearest first."""
    found = dict.fromkeys(roots)
    queue = list(found)
    for node in queue:
        for other in neighbours(node):
            if other not in found:
                found[other] = None
                queue.append(other)
    return found


def strongly_connected_components(
    nodes: Iterable[Node], successors: Callable[[Node], Iterable[Node]]
) -> list[list[Node]]:
    """Tarjan's algorithm, without recursion. Each component comes after those that it reaches."""
    components: list[list[Node]] = []
    seen: set[Node] = set()
    unplaced: list[Node] = []
    lowest: dict[Node, int] = {}  # For each unplaced node, the earliest position in `unplaced` that it reaches.
    path: list[tuple[Node, int, Iterator[Node]]] = []

    def enter(node: Node) -> None:
        seen.add(node)
        lowest[node] = len(unplaced)
        path.append((node, len(unplaced), iter(successors(node))))
        unplaced.append(node)

    for root in nodes:
        if root not in seen:
            enter(root)
        while path:
            node, position, remaining = path[-1]
            for successor in remaining:
                if successor not in seen:
                    enter(successor)
                    break
                lowest[node] = min(lowest[node], lowest.get(successor, position))
            else:
                path.pop()
                if lowest[node] < position:
                    parent = path[-1][0]
                    lowest[parent] = min(lowest[parent], lowest[node])
                    continue
                components.append([unplaced.pop() for _ in range(len(unplaced) - position)])
                for member in components[-1]:
                    del lowest[member]
    return components
