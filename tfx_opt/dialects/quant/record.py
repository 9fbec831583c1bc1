"""Tells whoever runs a pipeline which spots it quantized. Once they are lowered, the IR no longer shows that."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from tfx_opt.ir import Location, Operation

_RECORD: ContextVar[list[Location] | None] = ContextVar("quantized", default=None)


def record_quantized(op: Operation) -> None:
    """`op` now computes on quantized values or has quantized weights, or calls a function that does."""
    if (record := _RECORD.get()) is not None:
        record.append(op.location)


@contextmanager
def recording_quantized() -> Iterator[list[Location]]:
    record: list[Location] = []
    token = _RECORD.set(record)
    try:
        yield record
    finally:
        _RECORD.reset(token)
