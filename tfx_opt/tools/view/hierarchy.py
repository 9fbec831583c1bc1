"""Sorts a snapshot's nodes into nested groups: regions, then devices, then name scopes, and parts of what is large."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from typing import Literal

from tfx_opt.tools.view.snapshot import Node

MOST_MEMBERS = 160
"""A larger group is cut into parts, which bounds the work of laying one out."""
_MOST_IN_A_PART = 48
_MOST_PARTS = 16
_FEWEST_IN_A_SCOPE = 3
_DEEPEST_SCOPE = 20
_MOST_DRAWN_ARGUMENTS = 8


@dataclass(eq=False, slots=True)
class Box:
    """A node or a group. An op with regions is both."""

    kind: Literal["node", "region", "globals", "device", "scope", "part"]
    title: str = ""
    members: list[Box] = field(default_factory=list)
    node: Node | None = None
    id: int = -1

    def walk(self) -> Iterator[Box]:
        pending = [self]
        while pending:
            yield (box := pending.pop())
            pending += reversed(box.members)


class Hierarchy:
    """`group_id` gives equal keys one id, by which a group stays folded or unfolded from step to step."""

    def __init__(self, nodes: list[Node], group_id: Callable[[Hashable], int]) -> None:
        self.inlined = _inlined(nodes)
        """Constants and the like, which have no box, and are rows in the boxes of their users."""
        self.box_of: dict[Node, Box] = {}
        self.root = self._box(nodes[0])
        self._number(group_id)

    def _box(self, node: Node) -> Box:
        blocks = [(title, self._sorted(members)) for title, members in node.blocks]
        regions = [Box("region", title, members) for title, members in blocks if members]
        members = regions[0].members if len(regions) == 1 else _in_parts(regions)
        self.box_of[node] = Box("node", "", members, node, node.id)
        return self.box_of[node]

    def _sorted(self, nodes: list[Node]) -> list[Box]:
        boxes = [self._box(node) for node in _in_reading_order(nodes) if node not in self.inlined]
        if len(others := [box for box in boxes if _is_global(box)]) >= _FEWEST_IN_A_SCOPE:
            boxes = [*[box for box in boxes if not _is_global(box)], Box("globals", "globals", _by_scope(others, 0))]
        if len({_device(box) for box in boxes} - {""}) > 1:
            boxes = _grouped(boxes, _device, lambda name, members: [Box("device", name, _by_scope(members, 0))])
        return _by_scope(boxes, 0)

    def _number(self, group_id: Callable[[Hashable], int]) -> None:
        seen = Counter[Hashable]()
        for box in self.root.walk():
            # A scope stays itself when its ops move into an island.
            outer = box.node.owner if box.node and box.node.form.role == "wrapper" else None
            for member in box.members:
                if member.node is None:
                    key = (outer or box).id, member.kind, member.title
                    member.id = group_id((key, seen[key]))
                    seen[key] += 1


def _inlined(nodes: list[Node]) -> set[Node]:
    arguments = Counter(node.owner for node in nodes if node.form.role == "argument")
    links: dict[Node, set[str]] = {}
    for node in nodes:
        for input in node.inputs:
            if not input.source.inputs:
                links.setdefault(input.source, set()).add(input.link)

    def is_minor(node: Node) -> bool:
        if node.form.role == "argument":  # A model's inputs come first, and hundreds of variables may follow.
            return arguments[node.owner] > _MOST_DRAWN_ARGUMENTS and int(node.form.outputs[0][0]) > 0
        return node.form.kind == "constant" and not node.blocks

    return {node for node, kinds in links.items() if kinds == {"data"} and is_minor(node)}


def _in_reading_order(nodes: list[Node]) -> list[Node]:
    """Each node just after what it needs, the longest chain first, so that a part holds nodes that belong together."""
    depths: dict[Node, int] = {}
    sources: dict[Node, list[Node]] = {}
    for node in nodes:
        earlier = [input for input in reversed(node.inputs) if input.source in depths]
        earlier.sort(key=lambda input: (input.link == "data", depths[input.source]))
        sources[node] = [input.source for input in earlier]
        depths[node] = 1 + max([depths[source] for source in sources[node]], default=0)
    used = {source for each in sources.values() for source in each}
    # What the block gives comes first: in a training step, that is the forward pass.
    given = [input.source for last in nodes[-1:] for input in last.inputs if input.source in depths]
    ends = given + [node for node in nodes if node not in used]
    ordered: dict[Node, None] = {}
    pending = ends[::-1]
    while pending:
        if needed := [source for source in sources[pending[-1]] if source not in ordered]:
            pending += needed
        else:
            ordered[pending.pop()] = None
    return list(ordered)


def _is_global(box: Box) -> bool:
    return box.node is not None and box.node.form.role == "global"


def _device(box: Box) -> str:
    return box.node.device if box.node else ""


def _by_scope(boxes: list[Box], depth: int) -> list[Box]:
    def scope(box: Box) -> str:
        parts = box.node.name.split("/", depth + 1) if box.node and depth < _DEEPEST_SCOPE else []
        return parts[depth] if len(parts) > depth + 1 else ""

    def group(name: str, members: list[Box]) -> list[Box]:
        if len(members) < _FEWEST_IN_A_SCOPE:
            return members
        inner = _by_scope(members, depth + 1)
        if len(inner) == 1 and inner[0].kind == "scope":
            return [Box("scope", f"{name}/{inner[0].title}", inner[0].members)]
        return [Box("scope", name, inner)]

    return _in_parts(_grouped(boxes, scope, group))


def _grouped(boxes: list[Box], key: Callable[[Box], str], make: Callable[[str, list[Box]], list[Box]]) -> list[Box]:
    """Boxes with a key are gathered where the first of them stood."""
    groups: dict[str | Box, list[Box]] = {}
    for box in boxes:
        groups.setdefault(key(box) or box, []).append(box)
    return [
        box for name, members in groups.items() for box in (make(name, members) if isinstance(name, str) else members)
    ]


def _in_parts(boxes: list[Box]) -> list[Box]:
    if len(boxes) > MOST_MEMBERS:
        boxes = _cut(boxes, _MOST_IN_A_PART)
        while len(boxes) > _MOST_PARTS:
            boxes = _cut(boxes, _MOST_PARTS)
    return boxes


def _cut(boxes: list[Box], most: int) -> list[Box]:
    count = -(-len(boxes) // most)
    parts = [boxes[len(boxes) * index // count : len(boxes) * (index + 1) // count] for index in range(count)]
    return [Box("part", f"part {index}", part) for index, part in enumerate(parts, 1)]
