"""Searches of any directed graph. None recurses, since a chain of nodes can be very long."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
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
