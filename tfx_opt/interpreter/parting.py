"""Finds the node at which two runs part, by the names in their ops' locations.

A node that differs may do so for a good reason: with a batch norm folded in, a convolution keeps its name but not its
value. So a difference is followed along the second run, and is forgotten at the next node that agrees again.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import count
from typing import NamedTuple

import numpy as np

from tfx_opt.analysis.nodes import payload
from tfx_opt.interpreter.comparison import difference
from tfx_opt.interpreter.conversion import meant
from tfx_opt.ir import Operation, Value
from tfx_opt.ir.locations import own_node_names
from tfx_opt.ir.spec import CONSTANT
from tfx_opt.kernels.values import RunValue
from tfx_opt.numerics.arrays import Array
from tfx_opt.numerics.dtypes import Kind, kind_of

_MOST_RUNS = 64
"""Of one node. Later iterations of a loop are not compared."""
_COPY_NUMBER = re.compile(r"__\d+$")
"""What an export adds to tell apart the ops that one node has become."""


class Sighting(NamedTuple):
    op: Operation
    array: Array


class Parting(NamedTuple):
    time: int
    first: Sighting
    second: Sighting


class Recording:
    """An observer of the first run, which keeps what each named node gave."""

    def __init__(self) -> None:
        self.sightings: dict[tuple[str, int], list[Sighting]] = {}
        """By name and result."""

    def __call__(self, value: Value, array: RunValue) -> None:
        if isinstance(array, np.ndarray) and (op := _node_of(value)) is not None:
            for name in _names_of(op):
                if len(seen := self.sightings.setdefault((name, value.index), [])) < _MOST_RUNS:
                    seen.append(Sighting(op, meant(array, value.type)))


class Tracker:
    """An observer of the second run, which knows for each array the parting that it stems from."""

    def __init__(self, recording: Recording, tolerance: float) -> None:
        self._sightings, self._tolerance = recording.sightings, tolerance
        self._time = count()
        self._runs = Counter[Value]()
        self._of_values: dict[Value, Parting | None] = {}
        self._of_arrays: dict[int, tuple[RunValue, Parting | None]] = {}
        """By identity, which is what links a call's operands and results to its callee's. Holding them keeps it."""

    def cause_of(self, result: object) -> Parting | None:
        return self._of_arrays.get(id(result), (None, None))[1]

    def first_cause_of(self, results: Iterable[object]) -> Parting | None:
        return min(filter(None, map(self.cause_of, results)), key=lambda parting: parting.time, default=None)

    def __call__(self, value: Value, array: RunValue) -> None:
        cause = self.cause_of(array)
        causes = [self._of_values.get(operand) for operand in value.op.operands] if value.op else []
        inherited = min(filter(None, causes), key=lambda parting: parting.time, default=None)
        is_handed_on = id(array) in self._of_arrays
        if not is_handed_on:
            cause = inherited
        if isinstance(array, np.ndarray) and (op := _node_of(value)) is not None:
            ours = Sighting(op, meant(array, value.type))
            rivals = list(self._rivals(value, ours))
            if any(self._agree(rival.array, ours.array) for rival in rivals):
                cause = None
            elif rivals and (op.regions or not is_handed_on or len(op.operands) > 1):
                cause = cause or inherited or Parting(next(self._time), rivals[0], ours)
        self._of_values[value] = cause
        self._of_arrays[id(array)] = array, cause

    def _rivals(self, value: Value, ours: Sighting) -> Iterator[Sighting]:
        """What the first run had under these names, likeliest first. A change of layout is no evidence either way."""
        run = self._runs[value]
        self._runs[value] += 1
        for name in reversed(_names_of(ours.op)):
            parts = name.split("/")  # Some inliners put the call's name in front.
            names = ["/".join(parts[start:]) for start in range(len(parts))]
            seen = next(filter(None, [self._sightings.get((each, value.index)) for each in names]), [])
            if run < _MOST_RUNS or len(seen) < _MOST_RUNS:
                for rival in [*seen[run:], *seen[:run]]:
                    if rival.array.shape == ours.array.shape or rival.array.size != ours.array.size:
                        yield rival

    def _agree(self, expected: Array, actual: Array) -> bool:
        return difference(*in_one_precision(expected, actual), self._tolerance) is None


def in_one_precision(first: Array, second: Array) -> tuple[Array, Array]:
    """Floats of two widths, both as the narrower."""
    if first.dtype == second.dtype or not all(kind_of(each.dtype) is Kind.FLOAT for each in (first, second)):
        return first, second
    narrower = min(first.dtype, second.dtype, key=lambda dtype: dtype.itemsize)
    with np.errstate(all="ignore"):
        return first.astype(narrower), second.astype(narrower)


def _names_of(op: Operation) -> list[str]:
    return [_COPY_NUMBER.sub("", name) for name in own_node_names(op.location)]


def _node_of(value: Value) -> Operation | None:
    """None for an argument, for a constant, and for a wrapper, whose op has already been seen."""
    op = value.op
    return None if op is None or payload(op) is not op or CONSTANT in op.spec.traits else op
