"""Two ways to tell whether a job's cost grows faster than its input."""

from __future__ import annotations

import io
import multiprocessing
import resource
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from functools import cache
from typing import Any, NamedTuple

from jobs import Job, Work

import tfx_opt
from tfx_opt.ir.diagnostics import handling_diagnostics
from tfx_opt.ir.value import EDITS
from tfx_opt.ir.verifier import verify

STEP = 24
"""A multiple of the period of every shape."""
FAR = 50_000
"""A square term counts if it overtakes the linear one before this size, in ops and operands."""
TIME_FACTOR, TIME_LIMIT = 8, 1.6
"""The input grows by the first, and the cost of an op may grow by the second."""
TOO_SHORT_TO_JUDGE = 0.05
PATIENCE_SECONDS = 60
RETRIES = 2


class Verdict(NamedTuple):
    is_steep: bool
    figures: str


class Inputs:
    """A workload at any size. A copy is used again until a job changes it."""

    def __init__(self, build: Callable[[int], tfx_opt.Module]) -> None:
        self.original = cache(build)
        self._unchanged: dict[int, tfx_opt.Module] = {}

    @contextmanager
    def lend(self, size: int) -> Iterator[tfx_opt.Module]:
        if (module := self._unchanged.pop(size, None)) is None:
            module = self.original(size).clone()
            verify(module)  # Ops remember being verified, so a new copy would cost more than a used one.
        edits = EDITS.count
        yield module
        if EDITS.count == edits:
            self._unchanged[size] = module


@contextmanager
def quietly() -> Iterator[None]:
    with handling_diagnostics(lambda _: None), redirect_stderr(io.StringIO()), redirect_stdout(io.StringIO()):
        yield


def by_lines(job: Job, inputs: Inputs) -> Verdict:
    """Count the lines of Python that run. The count is exact, so three tiny inputs show even a small square term."""
    with inputs.lend(3 * STEP) as module:
        job.prepare(module)()  # Loads and caches what it needs.
    points = [_point(job, inputs, steps * STEP) for steps in (1, 2, 3)]
    linear, square = _fit(*points)
    early = square
    # With n log n, or a cost that steps up once, the term fades on larger inputs.
    for steps in (6, 12, 24, 48):
        if square * FAR <= linear or square <= 0.6 * early:
            return Verdict(False, f"{linear:.0f} n lines")
        if steps > 12 and square * points[-1][0] > linear / 2:
            break  # It is plain already.
        points.append(_point(job, inputs, steps * STEP))
        linear, square = _fit(*points[-3:])
    return Verdict(square * FAR > linear and square > 0.6 * early, f"{linear:.0f} n + {square:.3f} n^2 lines")


def _point(job: Job, inputs: Inputs, size: int) -> tuple[int, int]:
    """The size of the input, or of the output if that is larger, and the lines run."""
    with inputs.lend(size) as module:
        before = _size_of(module)
        lines, read = _count_lines(job.prepare(module))
        return max(before, _size_of(read or module)), lines


def _fit(*points: tuple[int, int]) -> tuple[float, float]:
    """The linear and square terms of the parabola through three points."""
    (x0, y0), (x1, y1), (x2, y2) = points
    early, late = (y1 - y0) / (x1 - x0), (y2 - y1) / (x2 - x1)
    square = (late - early) / (x2 - x0)
    return early - square * (x0 + x1), square


def _size_of(module: tfx_opt.Module) -> int:
    return sum(1 + len(op.operands) for op in module.walk())


def _count_lines(work: Work) -> tuple[int, tfx_opt.Module | None]:
    count = 0

    def trace(frame: object, event: str, argument: object) -> Any:
        nonlocal count
        count += 1
        return trace

    sys.settrace(trace)
    try:
        read = work()
    finally:
        sys.settrace(None)
    return count, read


def by_time(job: Job, inputs: Inputs, size: int) -> Verdict:
    """Take processor time and peak memory. This needs large inputs, but also sees the work inside builtins."""
    with inputs.lend(STEP) as module:
        job.prepare(module)()
    small = _cost(job, inputs.original(size))
    large = _cost(job, inputs.original(TIME_FACTOR * size))
    for _ in range(RETRIES):  # Noise only ever adds time.
        if large.seconds > TOO_SHORT_TO_JUDGE and TIME_LIMIT < large.each / small.each < 2 * TIME_LIMIT:
            large = min(large, _cost(job, inputs.original(TIME_FACTOR * size)))
    grown, seconds, memory = (after / before for before, after in zip(small, large))
    is_steep = large.seconds > TOO_SHORT_TO_JUDGE and max(seconds, memory) > TIME_LIMIT * grown
    return Verdict(is_steep, f"{large.seconds:.2f} s, size x{grown:.1f}, time x{seconds:.1f}, memory x{memory:.1f}")


class _Cost(NamedTuple):
    size: int
    seconds: float
    memory: int

    @property
    def each(self) -> float:
        return self.seconds / self.size


def _cost(job: Job, module: tfx_opt.Module) -> _Cost:
    """Measured in a child, so that the module stays as it is."""
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    before = _size_of(module)

    def measure() -> None:
        resource.setrlimit(resource.RLIMIT_CPU, (PATIENCE_SECONDS, PATIENCE_SECONDS))
        try:
            work = job.prepare(module)
            started = time.thread_time()
            read = work()
        except tfx_opt.DiagnosticError:
            sender.send(None)
        else:
            seconds, memory = time.thread_time() - started, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
            sender.send(_Cost(max(before, _size_of(read or module)), seconds, memory))

    child = context.Process(target=measure)
    child.start()
    sender.close()
    try:
        cost: _Cost | None = receiver.recv()
    except EOFError:
        cost = _Cost(before, PATIENCE_SECONDS, 1)
    child.join()
    if cost is None:
        raise module.plain_error(f"{job.name} refuses the input at this size")
    return cost
