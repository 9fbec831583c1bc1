"""Adds up where a run's time goes."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter

from tfx_opt.ir import Operation
from tfx_opt.pipeline.manager import Instrumentation
from tfx_opt.pipeline.plan import Step


class Timer(Instrumentation):
    """A pass's time includes verifying what it changed."""

    def __init__(self) -> None:
        self.seconds: dict[str, float] = {}
        self.stage = ""
        """What is being timed now."""
        self._created = self._pass_started = perf_counter()

    @property
    def total(self) -> float:
        return perf_counter() - self._created

    @contextmanager
    def timing(self, name: str) -> Iterator[None]:
        self.stage, started = name, perf_counter()
        try:
            yield
        finally:
            self.add(name, perf_counter() - started)

    def before_pass(self, step: Step, op: Operation) -> None:
        self.stage, self._pass_started = step.name, perf_counter()

    def after_pass(self, step: Step, op: Operation, changed: bool) -> None:
        self.add(step.name, perf_counter() - self._pass_started)

    def after_failure(self, step: Step, op: Operation) -> None:
        self.add(step.name, perf_counter() - self._pass_started)

    def add(self, name: str, seconds: float) -> None:
        self.seconds[name] = self.seconds.get(name, 0) + seconds
