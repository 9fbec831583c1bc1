"""Hazards: rewrites of TensorFlow's that can change a result, kept because tests of its output rely on them."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from tfx_opt.ir.operation import Operation

_safe: ContextVar[bool] = ContextVar("hazards are off", default=False)


def is_safe() -> bool:
    return _safe.get()


@contextmanager
def avoiding_hazards(safe: bool = True) -> Iterator[None]:
    """Turn every hazard off. A nested pipeline cannot turn them on again."""
    token = _safe.set(safe or _safe.get())
    try:
        yield
    finally:
        _safe.reset(token)


def take_hazard(op: Operation, change: str) -> bool:
    """Ask just before a hazardous rewrite of `op`: False if hazards are off, else True with a warning."""
    if is_safe():
        return False
    op.advise(f"{change}, as in TensorFlow; --safe prevents this")
    return True
