"""The order in which independent work runs, and finding the work whose order may matter.

Trying orders at random rarely hits the one that shows a missing control edge. So a first run notes each
pair of unordered accesses to a variable, and later runs each hold back the access that came first.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, TypeVar

from tfx_opt.ir import Operation
from tfx_opt.kernels.values import TensorList, Variable
from tfx_opt.numerics.arrays import Array

Results = TypeVar("Results")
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
    overlapped: Operation | None = None
    """The parts of this op all run up to their first write, before any goes further."""


class Overlap:
    """Lets parts that run one after another see variables as if each had run up to its first write at the start.

    Whole parts in any order never lose an update, as two that both read a variable and then assign it can.
    """

    def __init__(self) -> None:
        self._at_start: dict[Variable, Array | TensorList | None] = {}
        self.has_written = False
        """Of the part that is running."""

    def run(self, kernel: Callable[[], Results], variables: Sequence[Variable]) -> Results:
        current = {variable: variable.value for variable in variables}
        if not self.has_written and not self._at_start.keys().isdisjoint(current):
            earlier = {variable: self._at_start.get(variable, value) for variable, value in current.items()}
            _assign(earlier)
            results = kernel()
            is_read = all(variable.value is value for variable, value in earlier.items())
            _assign(current)
            if is_read:
                return results
        results = kernel()
        for variable, value in current.items():
            if variable.value is not value:
                self._at_start.setdefault(variable, value)
                self.has_written = True
        return results


def _assign(values: Mapping[Variable, Array | TensorList | None]) -> None:
    for variable, value in values.items():
        variable.value = value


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
