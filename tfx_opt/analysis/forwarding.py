"""Follows a value back through the ops that only pass it on."""

from __future__ import annotations

from tfx_opt.ir import Operation, Value
from tfx_opt.ir.interfaces import Forwards, Likeness, RunsOnce


def forwards(op: Operation, likeness: Likeness = Likeness.SAME_VALUE, *, opaque: bool = False) -> Forwards | None:
    """The op as a `Forwards`, if its results are at least this like its operands."""
    forwarder = op.interface(Forwards, opaque=opaque)
    return forwarder if forwarder is not None and forwarder.likeness <= likeness else None


def source_of(value: Value, likeness: Likeness = Likeness.SAME_VALUE, *, into_regions: bool = False) -> Value | None:
    """The operand that is passed on as `value`. With `into_regions`, also what a region that runs once yields as it."""
    op = value.op
    if op is None or not op.spec.interfaces:
        return None
    if not op.regions:
        forwarder = forwards(op, likeness)
        return forwarder.source(value) if forwarder else None
    scope = op.interface(RunsOnce) if into_regions else None
    return scope.source(value) if scope else None


def origin_of(value: Value, likeness: Likeness = Likeness.SAME_VALUE, *, into_regions: bool = False) -> Value:
    """The value at which `source_of` ends."""
    while (source := source_of(value, likeness, into_regions=into_regions)) is not None:
        value = source
    return value
