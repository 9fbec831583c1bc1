"""What a pass has to say after the module, where that is printed as text."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_lines: ContextVar[list[str] | None] = ContextVar("postscript", default=None)


def add_postscript(lines: Iterable[str]) -> None:
    if (collected := _lines.get()) is not None:
        # The second space keeps a row of dashes from being read as the marker between two chunks.
        collected += [f"//  {line}\n" for line in lines]


@contextmanager
def collecting_postscript() -> Iterator[list[str]]:
    """Gives the lines as comments."""
    lines: list[str] = []
    token = _lines.set(lines)
    try:
        yield lines
    finally:
        _lines.reset(token)
