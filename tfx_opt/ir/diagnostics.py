"""Located messages. Errors are raised; warnings and remarks are emitted, and the work goes on."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING, Literal, Self

from tfx_opt.ir.locations import FileLoc, Location

if TYPE_CHECKING:
    from tfx_opt.ir.operation import Operation

Severity = Literal["error", "warning", "remark", "note"]


class Diagnostic:
    """An error, a warning or a remark, and where it applies."""

    def __init__(self, severity: Severity, location: Location, message: str, op: Operation | None = None) -> None:
        self.severity = severity
        self.location = location
        self.message = message
        self.op = op
        self.notes: list[Diagnostic] = []
        self.hints: list[str] = []
        """Advice for people. Unlike notes, `--verify-diagnostics` does not see it."""
        self.is_advice = False
        """Whether the whole diagnostic is such advice, which tf-opt would not give."""

    @property
    def position(self) -> FileLoc | None:
        """The place in the input if the op was read from text, else the first file in its location."""
        if self.op is not None and self.op.origin is not None:
            return self.op.origin.resolved()
        return next((part for part in self.location.walk() if isinstance(part, FileLoc)), None)

    @property
    def place(self) -> str:
        """Where it applies, as the start of its message spells that."""
        if position := self.position:
            return f"{position.file}:{position.line}:{position.column}"
        return f"loc({self.location})" if self.op else "<unknown>:0"

    def __str__(self) -> str:
        lines = [f"{self.place}: {self.severity}: {self.message}", *map(str, self.notes)]
        return "\n".join(lines + [f"hint: {hint}" for hint in self.hints])


class DiagnosticError(Exception):
    """The input is at fault. It carries one diagnostic or several."""

    def __init__(self, *diagnostics: Diagnostic) -> None:
        super().__init__()
        self.diagnostics = list(diagnostics)

    def note(self, location: Location, message: str) -> Self:
        """Add a note about another place, and return the error."""
        self.diagnostics[-1].notes.append(Diagnostic("note", location, message))
        return self

    def hint(self, advice: str) -> Self:
        """Add advice on what to do, and return the error."""
        self.diagnostics[-1].hints.append(advice)
        return self

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))


def error_at(location: Location, message: str) -> DiagnosticError:
    return DiagnosticError(Diagnostic("error", location, message))


Handler = Callable[[Diagnostic], None]
_handler: ContextVar[Handler | None] = ContextVar("diagnostic handler", default=None)


def emit(diagnostic: Diagnostic) -> None:
    """Hand a diagnostic to the current handler, or print it to stderr."""
    if handler := _handler.get():
        handler(diagnostic)
    else:
        print(diagnostic, file=sys.stderr)


@contextmanager
def handling_diagnostics(handler: Handler) -> Iterator[None]:
    token = _handler.set(handler)
    try:
        yield
    finally:
        _handler.reset(token)
