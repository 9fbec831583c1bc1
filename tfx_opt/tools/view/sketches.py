"""Reduces each group to what its layout depends on: how its members are linked, inside it and out."""

from __future__ import annotations

from collections.abc import Iterator

from tfx_opt.tools.view.hierarchy import Box, Hierarchy
from tfx_opt.tools.view.layout import OUTSIDE, Sketch
from tfx_opt.tools.view.snapshot import Link, Node


def calls_among(nodes: list[Node]) -> list[tuple[Node, Node]]:
    """Each function with each other function that something in it names."""
    pairs: dict[tuple[Node, Node], None] = {}
    for node in nodes:
        for _, callee in node.references:
            caller = node
            while caller.form.role != "symbol" and caller.owner is not None:
                caller = caller.owner
            if callee.blocks and caller is not callee and caller.owner is callee.owner:
                pairs[caller, callee] = None
    return list(pairs)


def sketch_groups(hierarchy: Hierarchy, nodes: list[Node]) -> dict[Box, Sketch]:
    groups = [box for box in hierarchy.root.walk() if box.members]
    links: dict[Box, dict[tuple[int, int], bool]] = {group: {} for group in groups}
    seats = {member: (group, seat) for group in groups for seat, member in enumerate(group.members)}
    depths = {hierarchy.root: 0}
    for group in groups:
        depths.update(dict.fromkeys(group.members, depths[group] + 1))

    for source, user, link in _edges(hierarchy, nodes):
        # Climb from both ends to the group that holds them both. On the way, the edge leaves and enters groups.
        tail, head = hierarchy.box_of[source], hierarchy.box_of[user]
        while tail is not head:
            (tail_group, tail_seat), (head_group, head_seat) = seats[tail], seats[head]
            if tail_group is head_group:
                ends = tail_seat, head_seat
                links[tail_group][ends] = links[tail_group].get(ends, True) and link == "back"
                break
            if depths[tail] >= depths[head]:
                links[tail_group][tail_seat, OUTSIDE], tail = False, tail_group
            else:
                links[head_group][OUTSIDE, head_seat], head = False, head_group
    return {
        group: Sketch(len(group.members), tuple(ends), frozenset([pair for pair in ends if ends[pair]]))
        for group, ends in links.items()
    }


def _edges(hierarchy: Hierarchy, nodes: list[Node]) -> Iterator[tuple[Node, Node, Link]]:
    for node in nodes:
        for input in node.inputs:
            if input.source not in hierarchy.inlined:
                yield input.source, node, input.link
    for caller, callee in calls_among(nodes):
        yield caller, callee, "call"
