"""A process that is told to stop leaves no temporary file and no other process behind."""

from __future__ import annotations

import os
import signal
from contextlib import suppress
from typing import TYPE_CHECKING, NoReturn

from tfx_opt.support.files import discard_drafts

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

_REQUESTS_TO_STOP = [number for number in signal.Signals if number.name in ("SIGTERM", "SIGHUP")]
_SECONDS_TO_UNWIND = 5


class Stopped(BaseException):
    """Like `KeyboardInterrupt`, it runs every `finally` on its way out."""

    def __init__(self, number: int) -> None:
        super().__init__()
        self.number = number


def unwind_on_signals() -> None:
    for number in _heeded():
        signal.signal(number, _unwind)


def die_of(number: int) -> NoReturn:
    """End as the signal would have, so that the parent sees which it was."""
    discard_drafts()
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)
    os._exit(128 + number)  # The first process of a container survives its own signals.


def stop_with_parent(lifeline: Connection) -> None:
    """For a worker. The system closes the parent's end of `lifeline` however the parent ends, even by SIGKILL."""
    from threading import Thread

    def watch() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv_bytes()
        os.kill(os.getpid(), signal.SIGTERM)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent alone answers an interrupt.
    for number in {signal.SIGTERM, *_heeded()}:
        signal.signal(number, lambda number, frame: die_of(number))
    Thread(target=watch, daemon=True).start()


def _heeded() -> list[signal.Signals]:
    """Under `nohup`, SIGHUP stays ignored."""
    return [number for number in _REQUESTS_TO_STOP if signal.getsignal(number) != signal.SIG_IGN]


def _unwind(number: int, frame: object) -> None:
    from threading import Timer

    for repeat in _REQUESTS_TO_STOP:  # `timeout` sends its signal twice.
        signal.signal(repeat, signal.SIG_IGN)
    Timer(_SECONDS_TO_UNWIND, os._exit, [128 + number]).start()  # Closing a pipe that nobody reads can block.
    discard_drafts()
    raise Stopped(number)
