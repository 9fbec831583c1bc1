"""Looks ahead at what is done with a stack or a tensor array, also in the functions that it is passed to."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Generic, NamedTuple, TypeVar

from tfx_opt.analysis.calls import invoked_functions
from tfx_opt.analysis.forwarding import forwards
from tfx_opt.dialects.func import Func
from tfx_opt.ir import Operation, SymbolTables, Value
from tfx_opt.ir.interfaces import Branch, ControlFlow, Likeness, Loop

Fact = TypeVar("Fact", bound=Hashable)


class _Summary(NamedTuple, Generic[Fact]):
    facts: dict[Fact, None]
    returned_as: set[int]


def first_argument(op: Operation) -> int:
    """The index of the first operand that a call, a branch or a loop passes on."""
    return 1 if op.interface(Branch) else 0


class Survey(Generic[Fact]):
    """Collects what `observe` says of each op that takes a handle as its first operand, unless that is None."""

    def __init__(self, symbols: SymbolTables, observe: Callable[[Operation], Fact | None]) -> None:
        self._symbols = symbols
        self._observe = observe
        self._summaries: dict[Value, _Summary[Fact]] = {}

    def facts(self, handle: Value) -> list[Fact]:
        """Each once, the earlier users' first."""
        return list(self._summary(handle).facts)

    def _summary(self, handle: Value) -> _Summary[Fact]:
        if handle not in self._summaries:
            summary = self._summaries[handle] = _Summary({}, set())
            aliases, seen = [handle], {handle}
            for alias in aliases:
                for user, index in reversed(alias.uses):
                    new = [value for value in self._follow(user, index, summary) if value not in seen]
                    seen.update(new)
                    aliases += new
        return self._summaries[handle]

    def _follow(self, user: Operation, index: int, summary: _Summary[Fact]) -> list[Value]:
        """Record one use, and return the values that the handle becomes through it."""
        if forwarder := forwards(user, Likeness.SAME_RESOURCE, opaque=True):
            return list(forwarder.targets(index))
        if isinstance(user.parent, Func) and user.name == "func.return":
            summary.returned_as.add(index)
            return []
        if not user.interface(ControlFlow):
            if index == 0 and (fact := self._observe(user)) is not None:
                summary.facts[fact] = None
            return []
        index -= first_argument(user)
        if user.regions:
            return [region.entry.arguments[index] for region in user.regions if user.interface(Loop)]
        returned_as: set[int] = set()
        for function in invoked_functions(user, self._symbols):
            if 0 <= index < len(function.arguments):
                inner = self._summary(function.arguments[index])
                summary.facts.update(inner.facts)
                returned_as |= inner.returned_as
        return [result for result in user.results if result.index in returned_as]
