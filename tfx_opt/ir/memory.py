"""When IR is collected. It is one web of cycles, so collecting as it grows finds little and costs a third of a run."""

from __future__ import annotations

import gc
import sys
from _thread import RLock
from collections.abc import Iterator
from contextlib import contextmanager

from tfx_opt.ir.interning import release_interned

_GROWTH = 1.25  # Python's own rule for a full collection, which keeps their total time linear.


class _Pauses:
    """They nest, and threads share them."""

    def __init__(self) -> None:
        self._lock = RLock()
        self._depth = 0
        self._was_enabled = False
        self._blocks_kept: int | None = None

    def begin(self, collect_first: bool) -> None:
        with self._lock:
            self._depth += 1
            if self._depth == 1:
                self._was_enabled = gc.isenabled()
                gc.disable()
                if collect_first and self._was_enabled:
                    self._collect_if_grown()

    def end(self) -> None:
        with self._lock:
            self._depth -= 1
            if self._depth == 0:
                release_interned()
                if self._was_enabled:
                    gc.enable()

    def _collect_if_grown(self) -> None:
        """Python counts its turns, and has few between pauses: a hundred dropped modules would pile up."""
        blocks = sys.getallocatedblocks()
        if self._blocks_kept is not None and blocks > _GROWTH * self._blocks_kept:
            gc.collect()
            self._blocks_kept = sys.getallocatedblocks()
        else:
            self._blocks_kept = min(blocks, self._blocks_kept or blocks)


_pauses = _Pauses()


def pause_collector_for_good() -> None:
    """For a command, which ends before its garbage matters."""
    _pauses.begin(collect_first=False)


@contextmanager
def collector_paused(collect_first: bool = False) -> Iterator[None]:
    """`collect_first` is for a block that makes a module, and may need the room of earlier ones."""
    try:
        _pauses.begin(collect_first)
        yield
    finally:
        _pauses.end()
