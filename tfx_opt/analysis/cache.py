"""Keeps analyses from one pass to the next, until a pass changes the IR."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

from tfx_opt.ir.operation import Op

Analysis = TypeVar("Analysis")
Cache = dict[tuple[object, object], Any]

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


@contextmanager
def caching_analyses() -> Iterator[Cache]:
    cache: Cache = {}
    token = _cache.set(cache)
    try:
        yield cache
    finally:
        _cache.reset(token)
