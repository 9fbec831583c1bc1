"""Has Graphviz lay out one group, with the groups inside it folded. It is given numbers, and none of the user's text.

The result is rows and columns, which the page moves apart to fit labels and unfolded groups. An edge that passes a
row has a lane of its own there, so that it too is moved, and never runs through a box.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable
from itertools import pairwise
from typing import NamedTuple

import pygraphviz

OUTSIDE = -1
"""In place of a member: the edge comes in at the top of the group, or goes out at its bottom."""

_MOST_DOORS = 8
"""If more members have edges from outside, or to it, those share their lanes."""
_MOST_LANES = 500
_SHORT = 3
_UNLINKED_IN_A_ROW = 5

Ends = tuple[int, int]


class Sketch(NamedTuple):
    members: int
    links: tuple[Ends, ...]
    back_links: frozenset[Ends]
    """Those that close a loop."""


class Layout(NamedTuple):
    slots: list[tuple[int, int]]
    """The row and the x of each member, and then of each lane."""
    routes: list[list[int]]
    """Each link's tail, its head, and the slots of its lanes in the order in which it passes them."""


def lay_out(sketch: Sketch) -> Layout:
    inner = [ends for ends in sketch.links if OUTSIDE not in ends]
    stacked = _stacked(sketch.members, inner)
    downward = [ends[::-1] if ends in sketch.back_links else ends for ends in inner] + stacked
    rows = [int(rank) for rank in _run_dot(1, sketch.members, 0, dict.fromkeys(downward, 1), "rank")]
    lanes, routes = _lanes(sketch, rows, _MOST_LANES)
    if len(lanes) > _MOST_LANES:
        lanes, routes = _lanes(sketch, rows, _SHORT)
    rows += lanes

    weights = dict.fromkeys(stacked, 1)
    for (tail, head), route in routes.items():
        steps = list(pairwise([slot for slot in (tail, *route, head) if slot != OUTSIDE]))
        if OUTSIDE not in (tail, head) and rows[head] < rows[tail]:  # Its first and last lanes lie beside its ends.
            steps = [*pairwise(route), (tail, route[1]), (head, route[-2])]
        for one, other in steps:
            upper, lower = (one, other) if rows[one] < rows[other] else (other, one)
            # Heavy edges come out straight: long ones above all, then those from member to member.
            weights[upper, lower] = {0: 4, 1: 1, 2: 8}[(one >= sketch.members) + (other >= sketch.members)]
    positions = _run_dot(3, sketch.members, len(lanes), weights, "pos")
    xs = [round(float(position.partition(",")[0])) for position in positions]
    return Layout(list(zip(rows, xs)), [[*ends, *route] for ends, route in routes.items()])


def _stacked(members: int, links: list[Ends]) -> list[Ends]:
    """Unseen links, which wrap the members that have no others into rows."""
    linked = {member for ends in links for member in ends}
    alone = [member for member in range(members) if member not in linked]
    return list(zip(alone, alone[_UNLINKED_IN_A_ROW:]))


def _lanes(sketch: Sketch, rows: list[int], longest_apart: int) -> tuple[list[int], dict[Ends, list[int]]]:
    """The row of each lane, and each link's lanes. Links from one member share theirs, and so do all that are long."""
    doors = Counter(ends.index(OUTSIDE) for ends in sketch.links if OUTSIDE in ends)
    last_row = max(rows)
    slots: dict[tuple[Hashable, int], int] = {}
    routes = {}
    for tail, head in sketch.links:
        bundle: Hashable = tail
        if tail == OUTSIDE:
            passed, bundle = range(rows[head]), ("in", head if doors[0] <= _MOST_DOORS else None)
        elif head == OUTSIDE:
            passed, bundle = range(rows[tail] + 1, last_row + 1), tail if doors[1] <= _MOST_DOORS else "out"
        elif rows[head] < rows[tail]:
            passed, bundle = range(rows[tail], rows[head] - 1, -1), ("up", tail)
        else:
            passed = range(rows[tail] + 1, rows[head])
        if len(passed) > longest_apart:
            bundle = "long", passed.step
        routes[tail, head] = [slots.setdefault((bundle, row), sketch.members + len(slots)) for row in passed]
    return [row for _, row in slots], routes


def _run_dot(phase: int, members: int, lanes: int, weights: dict[Ends, int], attribute: str) -> Iterable[str]:
    """An attribute of each node, after dot has ranked them (phase 1) or placed them (phase 3)."""
    lines = [
        f"digraph {{ phase={phase}; nodesep=0.14; nslimit=12; mclimit=0.3",
        'node [shape=box, fixedsize=true, label="", width=1.5]',
        *map(str, range(members)),
        "node [width=0.05]",
        *map(str, range(members, members + lanes)),
        *[f"{tail} -> {head} [weight={weight}]" for (tail, head), weight in weights.items()],
        "}",
    ]
    with pygraphviz.AGraph(string="\n".join(lines)) as graph:
        graph.layout("dot")
        return [graph.get_node(str(slot)).attr[attribute] for slot in range(members + lanes)]
