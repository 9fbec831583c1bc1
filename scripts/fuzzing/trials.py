"""Runs a case under caps on time and memory, and judges what comes of it."""

from __future__ import annotations

import io
import resource
import signal
import traceback
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr
from functools import cache
from pathlib import Path

import tfx_opt
from tfx_opt.pipeline.manager import PassManager
from tfx_opt.pipeline.plan import parse_pipeline

MOST_SECONDS = 10
"""Of the processor's time, so that a busy machine finds no hangs. A case that only waits gets `MOST_WAIT`."""
MOST_WAIT = 600
MOST_BYTES = 4 << 30

Case = tuple[str, bytes, Callable[[], object]]
"""What is being tried, the input to save if it goes wrong, and the trial."""

_plan = cache(parse_pipeline)


class HangError(BaseException):
    """Not an `Exception`, so that nothing in the product takes it for one of its own."""


class InvalidOutputError(Exception):
    """The user gets a located error, but from the verifier: the pass should have refused the input itself."""


def set_caps() -> None:
    def give_up(*_: object) -> None:
        raise HangError

    signal.signal(signal.SIGPROF, give_up)
    signal.signal(signal.SIGALRM, give_up)
    resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, resource.getrlimit(resource.RLIMIT_AS)[1]))


def attempt(trial: Callable[[], object]) -> str:
    """Gives "accepted", "refused", or what went wrong and where."""
    signal.setitimer(signal.ITIMER_PROF, MOST_SECONDS)
    signal.alarm(MOST_WAIT)
    try:
        with redirect_stderr(io.StringIO()):
            trial()
    except (tfx_opt.DiagnosticError, tfx_opt.PipelineError):
        return "refused"
    except (Exception, HangError) as error:
        cause = error.__cause__ or error
        frame = traceback.extract_tb(cause.__traceback__ or error.__traceback__)[-1]
        return f"{Path(frame.filename).name}:{frame.lineno}: {type(cause).__name__}: {str(cause)[:200]}"
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.alarm(0)
    return "accepted"


def transform(module: tfx_opt.Module, pipeline: str) -> None:
    try:
        PassManager(_plan(pipeline)).run(module)
    except tfx_opt.DiagnosticError as error:
        if "the IR was valid before the pass" in str(error):
            culprit = str(error).partition("the IR was valid before the pass")[2].split()[0].strip("'")
            raise InvalidOutputError(f"{culprit}: {error.diagnostics[0].message}") from None
        raise


def goes_round(data: bytes) -> bool:
    """Whether what is read from this file is also written and read back, which takes most of a case's time."""
    return zlib.crc32(data) % 8 == 0


@contextmanager
def reading_back() -> Iterator[None]:
    """Around the reading of what we wrote, where a refusal is a fault."""
    try:
        yield
    except tfx_opt.DiagnosticError as error:
        raise AssertionError(f"unreadable output: {error.diagnostics[0].message}") from None


def read_back(text: str) -> None:
    with reading_back():
        tfx_opt.parse(text, allow_unregistered_dialect=True)


def overwrite(path: Path, data: bytes) -> None:
    """In place, since some file systems flush a file that is emptied and written again."""
    path.touch()
    with path.open("r+b") as file:
        file.write(data)
        file.truncate()
