"""Paths as a tree, so that the nodes of a deep nest share the work on the choices that they have in common."""

from __future__ import annotations

from collections.abc import Collection, Container
from typing import NamedTuple

from tfx_opt.dialects.tf.transforms.functionalize.liveness import Choice, Liveness
from tfx_opt.ir import Operation, Value
from tfx_opt.rewrite.regions import used_values


class Place(NamedTuple):
    """Where a node goes at one level of nesting. Without a choice, it stays at this level."""

    choice: Choice | None = None
    side: int | None = None
    """None for a Merge, which becomes a result."""


class Turn:
    """The last choice of a path. Equal paths end in the same turn, and the empty path in None."""

    def __init__(self, outer: Turn | None, choice: Choice, side: int | None) -> None:
        self.outer = outer
        self.choice = choice
        self.side = side


class Nesting:
    def __init__(self, liveness: Liveness) -> None:
        self._choices = liveness.choices
        self._turns: dict[tuple[Turn | None, Choice, int | None], Turn] = {}
        self._paths: dict[Operation, Turn | None] = {}
        self._last_turns: dict[Operation, Turn | None] = {}
        self._used = {node: used_values(node) for node in liveness.nodes}
        for node in liveness.nodes:
            turn = None
            for choice, side in liveness.paths[node].items():
                turn = self._turn(turn, choice, side)
            self._paths[node] = turn
            # A Merge also waits for the choice that it closes.
            self._last_turns[node] = self._turn(turn, self._choices[node], None) if node in self._choices else turn

    def _turn(self, outer: Turn | None, choice: Choice, side: int | None) -> Turn:
        if (outer, choice, side) not in self._turns:
            self._turns[outer, choice, side] = Turn(outer, choice, side)
        return self._turns[outer, choice, side]

    def needs(self, nodes: Collection[Operation], decided: Container[Choice], seen: set[Turn]) -> list[Value]:
        """What the nodes use, and the selectors that decide whether they run, but for the turns `seen` so far."""
        values: list[Value] = []
        for node in nodes:
            turns = _turns_beyond(seen, self._last_turns[node])
            seen.update(turns)
            values += self._used[node] + [turn.choice.selector for turn in turns if turn.choice not in decided]
        return values

    def level(
        self, nodes: Collection[Operation], decided: Container[Choice]
    ) -> tuple[dict[Operation, Place], dict[Operation, list[Value]]]:
        """The place of each node, and enough of its needs to put the nodes in order."""
        members = set(nodes)
        known: dict[Turn | None, tuple[Place | None, list[Value]]] = {None: (None, [])}
        places, needs = {}, {}
        for node in nodes:
            last = self._last_turns[node]
            for turn in _turns_beyond(known, last):
                place, selectors = known[turn.outer]
                if turn.choice not in decided:
                    place, selector = place or Place(turn.choice, turn.side), turn.choice.selector
                    if selector.op in members:
                        # A selector that is computed just outside its turn waits for the outer ones itself.
                        selectors = [selector] if self._paths[selector.op] is turn.outer else [*selectors, selector]
                known[turn] = place, selectors
            place, selectors = known[last]
            places[node], needs[node] = place or Place(self._choices.get(node)), self._used[node] + selectors
        return places, needs


def _turns_beyond(known: Container[Turn | None], turn: Turn | None) -> list[Turn]:
    """Those on the way to `turn`, outermost first."""
    turns = []
    while turn is not None and turn not in known:
        turns.append(turn)
        turn = turn.outer
    return turns[::-1]
