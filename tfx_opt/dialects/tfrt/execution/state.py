"""What a kernel meets of the executor: chains, errors, calls, and the state of the run."""

from __future__ import annotations

import sys
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias, TypeVar

from tfx_opt.dialects.tfrt.execution.program import Function, Kernel
from tfx_opt.ir import Diagnostic, Location
from tfx_opt.ir.diagnostics import emit

Shared = TypeVar("Shared")
Values: TypeAlias = Sequence[Any]
Calls: TypeAlias = Generator[tuple[Function, Values], Values, Any]
"""What a kernel that calls functions returns. It yields a function and its arguments, and is sent the results."""


class Chain:
    """The value of a `!tfrt.chain`, which says only that its kernel has run."""


READY = Chain()


@dataclass(frozen=True)
class Error:
    """A value in place of any other. A kernel that is given one is skipped, and all its results are that error."""

    message: str
    code: str = "INTERNAL"


@dataclass
class RunState:
    """It lasts for all the functions that one executor runs."""

    seed: int = 0
    folder: str | None = None
    """That of the program's file."""
    cancellation: Error | None = None
    """While it is set, it is the result of every kernel."""
    _shared: dict[object, Any] = field(default_factory=dict)
    _reported: set[tuple[Location, str]] = field(default_factory=set)

    def shared(self, make: Callable[[], Shared]) -> Shared:
        """The one object that `make`, such as a class, gives in this run."""
        if make not in self._shared:
            self._shared[make] = make()
        found: Shared = self._shared[make]
        return found

    def fail(self, location: Location, message: str) -> Error:
        """An error value. It is also a diagnostic, once, however often a loop makes it."""
        if (location, message) not in self._reported:
            self._reported.add((location, message))
            sys.stdout.flush()
            emit(Diagnostic("error", location, f"runtime error: {message}"))
        return Error(message)


class Context(NamedTuple):
    """A kernel gets this if its first parameter is annotated so."""

    run: RunState
    kernel: Kernel

    def fail(self, message: str) -> Error:
        """An error for one result. To fail in all of them, raise a `KernelError`."""
        return self.run.fail(self.kernel.location, message)
