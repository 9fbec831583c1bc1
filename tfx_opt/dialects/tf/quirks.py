"""Accidents of TensorFlow's implementation. Nothing here is needed for a right result, only for the same bytes."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import TypeVar

Node = TypeVar("Node", bound=Hashable)


def in_hash_order(indices: Iterable[int]) -> list[int]:
    """The order in which TensorFlow's hash table holds these indices, and so emits their reads and assignments."""
    keys = list(indices)
    size = 4 if len(keys) < 3 else 64
    while len(keys) * 4 >= size * 3:
        size *= 2
    table: dict[int, int] = {}
    for key in keys:
        slot, step = key * 37 % size, 1
        while slot in table:
            slot, step = (slot + step) % size, step + 1
        table[slot] = key
    return [table[slot] for slot in sorted(table)]


def post_order_by_name(
    roots: Iterable[Node], users: Mapping[Node, Iterable[Node]], name: Callable[[Node], str]
) -> dict[Node, int]:
    """Numbers nodes as the search in TensorFlow's importer leaves them. Its stack makes it try the last name first."""
    positions: dict[Node, int] = {}
    seen: set[Node] = set()
    pending = [(root, False) for root in sorted(roots, key=name)]
    while pending:
        node, is_finished = pending.pop()
        if is_finished:
            positions[node] = len(positions)
        elif node not in seen:
            seen.add(node)
            pending.append((node, True))
            pending += [(user, False) for user in sorted(users[node], key=name) if user not in seen]
    return positions
