"""Sorts a module's nodes into nested groups: regions, then devices, then name scopes."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from tfx_opt.analysis.nodes import as_node, children, control_inputs, data_inputs, nodes_in, payload, place_of
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.analysis.node_names import argument_names
from tfx_opt.dialects.tf.ops.tf_executor import Graph
from tfx_opt.ir import Operation, Value

MOST_MEMBERS = 40
"""Larger groups are cut into parts: nobody can read them, and laying them out is slow."""


class Box:
    """A node, a block argument, or a group of boxes. An op with regions is both a node and a group."""

    def __init__(
        self,
        kind: str,
        title: str,
        name: str = "",
        subject: Operation | Value | None = None,
        members: list[Box] | None = None,
    ) -> None:
        self.kind = kind
        self.title = title
        self.name = name
        self.subject = subject
        self.members = members or []

    def walk(self) -> Iterator[Box]:
        yield self
        for member in self.members:
            yield from member.walk()


Edge = tuple[Box, Box, bool]
"""A producer, a consumer, and whether it is a control edge."""


class Hierarchy:
    def __init__(self, module: Operation) -> None:
        self._box_of: dict[Operation | Value, Box] = {}
        self.root = self._node(module)
        self.edges: list[Edge] = [
            (self._box_of[self._source(value)], self._box_of[node], is_control)
            for node in nodes_in(module)
            for is_control, values in ((False, data_inputs(node)), (True, control_inputs(node)))
            for value in dict.fromkeys(values)
        ]

    def _source(self, value: Value) -> Operation | Value:
        if value.op is None:
            return value
        return value.op.fetch if isinstance(value.op, Graph) and value.op not in self._box_of else as_node(value.op)

    def _node(self, node: Operation) -> Box:
        place = place_of(node)
        box = self._box_of[node] = Box(
            "node", re.sub(r"^(tf|tf_executor|func)\.", "", place["op"]), place["name"] or "", node
        )
        if node.regions and (members := self._members(node)):
            box.kind, box.members = "region", _by_device(members)
        return box

    def _members(self, owner: Operation) -> list[Box]:
        """In the order of the text, except that a constant or an argument moves next to its first user."""
        names = dict(enumerate(argument_names(owner))) if isinstance(owner, Func) else {}
        waiting: dict[Operation | Value, Box] = {}
        for argument in [a for region in payload(owner).regions for block in region.blocks for a in block.arguments]:
            box = Box("argument", f"argument {argument.index}", names.get(argument.index, ""), argument)
            waiting[argument] = self._box_of[argument] = box
        members = []
        # A function's graph needs no box of its own.
        for node in [inner for op in children(owner) for inner in (children(op) if isinstance(op, Graph) else [op])]:
            box, sources = self._node(node), [self._source(value) for value in data_inputs(node)]
            if sources or node.operands or box.members or not node.is_used:
                members += [*[waiting.pop(source) for source in sources if source in waiting], box]
            else:
                waiting[node] = box
        return [*waiting.values(), *members]


def _by_device(boxes: list[Box]) -> list[Box]:
    def device(box: Box) -> str:
        return (payload(box.subject).get_str("device") or "") if isinstance(box.subject, Operation) else ""

    if len(set(map(device, boxes))) < 2:
        return _by_scope(boxes, 0)
    grouped = _grouped(boxes, device, lambda name, members: Box("device", name, members=_by_scope(members, 0)))
    return _by_scope(grouped, 0)


def _by_scope(boxes: list[Box], depth: int) -> list[Box]:
    def scope(box: Box) -> str:
        parts = box.name.split("/", depth + 1)
        return parts[depth] if len(parts) > depth + 1 and depth < MOST_MEMBERS else ""

    def group(name: str, members: list[Box]) -> Box:
        return members[0] if len(members) == 1 else Box("scope", f"{name}/", members=_by_scope(members, depth + 1))

    return _in_parts(_grouped(boxes, scope, group))


def _grouped(boxes: list[Box], key: Callable[[Box], str], make: Callable[[str, list[Box]], Box]) -> list[Box]:
    """Boxes with a key are gathered where the first of them stood."""
    groups: dict[str | Box, list[Box]] = {}
    for box in boxes:
        groups.setdefault(key(box) or box, []).append(box)
    return [make(name, members) if isinstance(name, str) else name for name, members in groups.items()]


def _in_parts(boxes: list[Box]) -> list[Box]:
    while len(boxes) > MOST_MEMBERS:
        count = -(-len(boxes) // MOST_MEMBERS)
        parts = [boxes[len(boxes) * index // count : len(boxes) * (index + 1) // count] for index in range(count)]
        boxes = [Box("part", f"part {index} of {count}", members=part) for index, part in enumerate(parts, 1)]
    return boxes
