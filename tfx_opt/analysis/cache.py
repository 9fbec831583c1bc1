"""Keeps analyses from one pass to the next, until a pass changes the IR."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

from tfx_opt.ir.operation import Op

Analysis = TypeVar("Analysis")


class Cache(dict[tuple[object, object], Any]):
    """Analyses by their op and their function."""

    def __init__(self, outer: Cache | None = None) -> None:
        self.preserved: set[object] = set()
        self.lasting: dict[object, dict[Any, Any]] = {} if outer is None else outer.lasting

    def end_pass(self, changed: bool) -> None:
        if changed:
            for key in [key for key in self if key[1] not in self.preserved]:
                del self[key]
        self.preserved.clear()


_cache: ContextVar[Cache | None] = ContextVar("analyses", default=None)


def analysis_of(op: Op, analyse: Callable[[Op], Analysis]) -> Analysis:
    """`analyse(op)`, or its earlier result. Ask before you edit: a pass's own edits do not refresh it."""
    cache = _cache.get()
    if cache is None:
        return analyse(op)
    if (op, analyse) not in cache:
        cache[op, analyse] = analyse(op)
    result: Analysis = cache[op, analyse]
    return result


def preserve(analyse: Callable[[Any], object]) -> None:
    """Promise that the running pass's edits leave this analysis true, so that the next function can use it too."""
    if (cache := _cache.get()) is not None:
        cache.preserved.add(analyse)


def lasting_facts(topic: object) -> dict[Any, Any]:
    """A table for facts that no pass makes untrue. It lasts to the end of the outermost pipeline."""
    cache = _cache.get()
    return {} if cache is None else cache.lasting.setdefault(topic, {})


@contextmanager
def caching_analyses() -> Iterator[Cache]:
    cache = Cache(_cache.get())
    token = _cache.set(cache)
    try:
        yield cache
    finally:
        _cache.reset(token)
