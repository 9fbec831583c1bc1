"""Follows values through the ops that only pass them on, and into and out of regions."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from tfx_opt.ir import Operation, Value
from tfx_opt.ir.interfaces import Branch, Forwards, Likeness, Loop, RunsOnce


def forwards(op: Operation, likeness: Likeness = Likeness.SAME_VALUE, *, opaque: bool = False) -> Forwards | None:
    """The op as a `Forwards`, if its results are at least this like its operands."""
    forwarder = op.interface(Forwards, opaque=opaque)
    return forwarder if forwarder is not None and forwarder.likeness <= likeness else None


def passes_through(op: Operation, likeness: Likeness = Likeness.SAME_VALUE, *, opaque: bool = False) -> bool:
    """Whether the op has a result for each operand, and forwards that operand to it."""
    forwarder = forwards(op, likeness, opaque=opaque)
    return forwarder is not None and [forwarder.source(result) for result in op.results] == list(op.operands)


def source_of(value: Value, likeness: Likeness = Likeness.SAME_VALUE, *, into_regions: bool = False) -> Value | None:
    """The operand that is passed on as `value`. With `into_regions`, also what a region that runs once yields as it."""
    op = value.op
    if op is None:
        return None
    if into_regions and RunsOnce in op.spec.kinds:
        yielded = op.regions[0].blocks[0].terminator.operands
        return yielded[value.index] if value.index < len(yielded) else None
    forwarder = forwards(op, likeness) if Forwards in op.spec.kinds else None
    return forwarder.source(value) if forwarder else None


def origin_of(value: Value, likeness: Likeness = Likeness.SAME_VALUE, *, into_regions: bool = False) -> Value:
    """The value at which `source_of` ends."""
    while (source := source_of(value, likeness, into_regions=into_regions)) is not None:
        value = source
    return value


class Handover(NamedTuple):
    """An op's operands from `start` on, which are `passed`, become the values of each of the `rows`, by position."""

    start: int
    passed: Sequence[Value]
    rows: list[Sequence[Value]]

    def targets(self, operand: int) -> list[Value]:
        """What the operand at this index becomes."""
        position = operand - self.start
        return [row[position] for row in self.rows] if 0 <= position < len(self.passed) else []


def handover(op: Operation) -> Handover | None:
    """What a loop or a branch gives its regions, or what the end of such a region, or of one that runs once, gives on.

    A loop's variable is taken for one thing: its result, and its argument in both regions.
    """
    if op.regions:
        if loop := op.interface(Loop):
            return Handover(0, op.operands, _variables(loop))
        if branch := op.interface(Branch):
            rows: list[Sequence[Value]] = [region.entry.arguments for region in branch.regions]
            return Handover(branch.first_argument, branch.arguments, rows)
        return None
    parent = op.parent
    if op.next is not None or op.successors or parent is None:
        return None
    if loop := parent.interface(Loop):
        start = 1 if op.block in loop.regions[0].blocks else 0  # A condition gives its flag first.
        return Handover(start, op.operands[start:], _variables(loop))
    if parent.interface(Branch) or parent.interface(RunsOnce):
        return Handover(0, op.operands[: len(parent.results)], [parent.results])
    return None


def _variables(loop: Loop) -> list[Sequence[Value]]:
    return [*[region.entry.arguments for region in loop.regions], loop.op.results]
