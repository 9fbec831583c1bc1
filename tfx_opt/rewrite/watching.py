"""Tells the author of a rule or a pass why it matches nothing."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from tfx_opt.ir import UNKNOWN_LOC, Diagnostic, Operation
from tfx_opt.ir.diagnostics import emit
from tfx_opt.ir.interfaces import Wrapper
from tfx_opt.ir.value import MISSED_PRODUCER


def is_ours(function: object) -> bool:
    """Whether a pass, a rule or a fold comes with this package."""
    return str(getattr(function, "__module__", "")).partition(".")[0] == __name__.partition(".")[0]


class _Miss(NamedTuple):
    wrapper: str
    wrapped: Operation
    remedy: str


class WrappedProducers:
    """Notes where, in one run of a pipeline, a plugin asked `defined_by` for an op and met only the op's wrapper."""

    def __init__(self) -> None:
        self._misses: dict[str, dict[Operation, _Miss]] = {}
        self._matched: set[str] = set()

    @contextmanager
    def watching(self, author: str, op: Operation) -> Iterator[None]:
        """Watch one try of a rule or a pass. It outdates an earlier try on that op."""
        misses = self._misses.setdefault(author, {})
        misses.pop(op, None)

        def note(producer: Operation, names: Collection[str]) -> None:
            wrapper = producer.interface(Wrapper)
            if wrapper and (wrapped := wrapper.wrapped) and wrapped.name in names:
                misses.setdefault(op, _Miss(producer.name, wrapped, wrapper.remedy))

        token = MISSED_PRODUCER.set(note)
        try:
            yield
        finally:
            MISSED_PRODUCER.reset(token)

    def matched(self, author: str) -> None:
        self._matched.add(author)

    def report(self, module: Operation) -> None:
        """One warning, for all that matched nowhere."""
        first = {}
        for author, misses in self._misses.items():
            standing = [miss for op, miss in misses.items() if op.block is not None or op is module]
            if standing and author not in self._matched:
                first[author] = standing[0]
        if first:
            wrapper, wrapped, remedy = next(iter(first.values()))
            wrapped.advise(
                f"{' and '.join(first)} matched nothing: this '{wrapped.name}' is alone in a '{wrapper}', "
                f"which is all that its users see; {remedy}"
            )


WRAPPED_PRODUCERS: ContextVar[WrappedProducers | None] = ContextVar("wrapped producers", default=None)


@contextmanager
def watching_producers(module: Operation) -> Iterator[WrappedProducers]:
    """Around a run of a pipeline."""
    producers = WrappedProducers()
    token = WRAPPED_PRODUCERS.set(producers)
    try:
        yield producers
    finally:
        WRAPPED_PRODUCERS.reset(token)
    producers.report(module)


class Explanations:
    """Says at each op why a rule of one of these names does not apply. The driver returns to ops, but this does not."""

    def __init__(self, names: Collection[str]) -> None:
        self.names = names
        self.tried: set[str] = set()
        self._said: set[tuple[Operation, str]] = set()

    def say(self, name: str, op: Operation, reason: str | None) -> None:
        """Without a reason, the rule applied."""
        self.tried.add(name)
        message = f"'{name}' matches here" if reason is None else f"'{name}' does not match here: {reason}"
        if (op, message) not in self._said:
            self._said.add((op, message))
            op.remark(message)


EXPLANATIONS: ContextVar[Explanations | None] = ContextVar("explanations", default=None)


@contextmanager
def explaining(names: Collection[str]) -> Iterator[None]:
    """Have the passes that run inside this remark on each try of the patterns and rules with these names."""
    explanations = Explanations(names)
    token = EXPLANATIONS.set(explanations if names else None)
    try:
        yield
    finally:
        EXPLANATIONS.reset(token)
    for name in names:
        if name not in explanations.tried:
            message = f"'{name}' was never tried: no pass that ran has a pattern of that name for an op that it met"
            emit(Diagnostic("warning", UNKNOWN_LOC, message))
