"""Tells a user at a terminal what a long run is doing."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from tfx_opt.cli.reporting import CLEAR_LINE
from tfx_opt.pipeline.timing import Timer

_QUIET_SECONDS = 1.0
_REFRESH_SECONDS = 0.2


@contextmanager
def showing_progress(timer: Timer) -> Iterator[None]:
    """After a second, keep one line on stderr up to date. The cursor rests at its start, for others to write over."""
    if not sys.stderr.isatty():
        yield
        return
    import threading

    finished = threading.Event()

    def show() -> None:
        if finished.wait(_QUIET_SECONDS):
            return
        while not finished.is_set():
            print(f"{CLEAR_LINE}{timer.total:.0f} s: {timer.stage[:60]}", end="\r", file=sys.stderr, flush=True)
            finished.wait(_REFRESH_SECONDS)
        print(end=CLEAR_LINE, file=sys.stderr, flush=True)

    thread = threading.Thread(target=show, daemon=True)
    thread.start()
    try:
        yield
    finally:
        finished.set()
        thread.join()
