"""The order in which independent work runs, and finding the work whose order may matter.

Trying orders at random rarely hits the one that shows a missing control edge. So a first run notes each
pair of unordered accesses to a variable, and later runs each hold back the access that came first.
"""

from __future__ import annotations

from typing import NamedTuple

from tfx_opt.ir import Operation
from tfx_opt.kernels.values import Variable

Accesses = dict[Variable, bool]
"""The variables that some work used, and whether it wrote to each."""
History = int
"""The accesses that are sure to have happened by some point, one bit each."""
Suspects = dict[Operation, Operation]
"""Ops whose order may matter, each with an op that could have overtaken it."""


class Order(NamedTuple):
    """By default, ready nodes run in the order of the text, and earlier iterations first."""

    held_back: Operation | None = None
    """This node runs only when no other can. If its own parts run side by side, they run in reverse."""
    shuffle: int | None = None
    """A seed with which to pick among the ready nodes."""


class RaceDetector:
    """Watches one set of concurrent tasks: the nodes of a graph, replicas, or parallel regions."""

    def __init__(self, suspects: Suspects) -> None:
        self._suspects = suspects
        self._count = 0
        self._last_write: dict[Variable, tuple[int, Operation]] = {}
        self._reads_since: dict[Variable, list[tuple[int, Operation]]] = {}

    def record(self, task: Operation, accesses: Accesses, history: History) -> History:
        """Note a task that ran after `history`, and return the history that follows it."""
        if not accesses:
            return history
        access = self._count, task
        self._count += 1
        for variable, is_write in accesses.items():
            conflicts = [self._last_write[variable]] if variable in self._last_write else []
            if is_write:
                conflicts += self._reads_since.pop(variable, [])
                self._last_write[variable] = access
            else:
                self._reads_since.setdefault(variable, []).append(access)
            for bit, earlier in conflicts:
                if not history >> bit & 1:
                    self._suspects.setdefault(earlier, task)
        return history | 1 << access[0]
