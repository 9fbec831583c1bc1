"""Makes stdin, stdout and stderr safe to use, whatever the shell did with them."""

from __future__ import annotations

import io
import os
import sys
from typing import Any, TextIO


def prepare_standard_streams() -> None:
    # With a closed descriptor, the next file to be opened would take its number. Stdin and stdout get
    # stand-ins that face the wrong way, so using them still fails. A closed stderr only asks for silence.
    if sys.stdin is None:
        sys.stdin = _stand_in(0, os.O_WRONLY, "r")
    if sys.stdout is None:
        sys.stdout = _stand_in(1, os.O_RDONLY, "w")
    if sys.stderr is None:
        sys.stderr = _stand_in(2, os.O_WRONLY, "w")
    sys.stdout = _outliving_reader(sys.stdout, sys.stdout.errors, line_buffering=False)
    sys.stderr = _outliving_reader(sys.stderr, "backslashreplace", line_buffering=True)


def _stand_in(descriptor: int, access: int, mode: str) -> Any:
    os.dup2(os.open(os.devnull, access), descriptor)
    return open(descriptor, mode, encoding="utf-8", closefd=False)


def _outliving_reader(stream: TextIO, errors: str | None, line_buffering: bool) -> TextIO:
    if stream.isatty():
        return stream
    raw = _Outlet(stream.fileno(), "w", closefd=False)
    return io.TextIOWrapper(io.BufferedWriter(raw), stream.encoding, errors, line_buffering=line_buffering)


class _Outlet(io.FileIO):
    """A reader that leaves, as `head` does, has all that it wants. The job goes on to its true exit status."""

    def write(self, data: Any, /) -> int:
        try:
            return super().write(data)
        except BrokenPipeError:
            return memoryview(data).nbytes
