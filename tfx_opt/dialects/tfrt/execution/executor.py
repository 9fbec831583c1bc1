"""The scheduler. Each call is a generator on a list, so neither loops nor recursion use Python's stack."""

from __future__ import annotations

from collections.abc import Callable
from heapq import heappop, heappush
from types import GeneratorType
from typing import Any

import numpy as np

from tfx_opt.dialects.tfrt.execution.binding import bind
from tfx_opt.dialects.tfrt.execution.program import Function, Kernel, Program
from tfx_opt.dialects.tfrt.execution.state import Calls, Error, RunState, Values
from tfx_opt.ir.diagnostics import error_at
from tfx_opt.numerics.errors import KernelError

MAX_DEPTH = 10_000
"""The most calls and regions that may run one inside another."""
DEFAULT_MAX_STEPS = 100_000

Tracer = Callable[[Kernel, Values], None]


class _Plan:
    """What is the same for every call of a function.

    Of the kernels that are ready, the first in the program runs next, but those that call functions come last.
    `kernels` has that order, and a kernel's number is its place there.
    """

    def __init__(self, function: Function, run: RunState) -> None:
        self.kernels = sorted(function.kernels, key=lambda kernel: bool(kernel.functions))
        self.steps = [bind(kernel, run) for kernel in self.kernels]
        self.operand_counts = [len(kernel.operands) for kernel in self.kernels]
        self.ready_at_once = [number for number, count in enumerate(self.operand_counts) if not count]
        self.users: list[list[int]] = [[] for _ in range(function.register_count)]
        for number, kernel in enumerate(self.kernels):
            for register in kernel.operands:
                self.users[register].append(number)
        self.use_counts = [len(users) for users in self.users]
        for register in function.returned:
            self.use_counts[register] += 1


class _Frame:
    """The registers of one call. Each lets go of its value at its last use."""

    def __init__(self, plan: _Plan) -> None:
        self.ready = plan.ready_at_once.copy()
        self._users = plan.users
        self._missing = plan.operand_counts.copy()
        self._uses_left = plan.use_counts.copy()
        self._values: dict[int, Any] = {}

    def put(self, registers: Values, values: Values) -> None:
        for register, value in zip(registers, values):
            if self._uses_left[register]:
                self._values[register] = value
            for user in self._users[register]:
                self._missing[user] -= 1
                if not self._missing[user]:
                    heappush(self.ready, user)

    def take(self, registers: Values) -> list[Any]:
        values = [self._values[register] for register in registers]
        for register in registers:
            self._uses_left[register] -= 1
            if not self._uses_left[register]:
                del self._values[register]
        return values


class Executor:
    """Making one binds every kernel of the program. `pick` takes the next kernel off a heap of those that are ready."""

    def __init__(
        self,
        program: Program,
        run: RunState | None = None,
        *,
        max_steps: int = DEFAULT_MAX_STEPS,
        trace: Tracer | None = None,
        pick: Callable[[list[int]], int] = heappop,
    ) -> None:
        self._run = run or RunState()
        self._plans = {function: _Plan(function, self._run) for function in program.functions}
        self._max_steps = max_steps
        self._trace = trace
        self._pick = pick

    def call(self, function: Function, arguments: Values = ()) -> Values:
        """The results, of which any may be an `Error`. Passing a limit raises a `DiagnosticError`."""
        self._run.cancellation = None
        stack, steps = [self._activation(function, arguments)], 0
        results: Any = None
        with np.errstate(all="ignore"):
            while True:
                try:
                    callee, arguments = stack[-1].send(results)
                except StopIteration as finished:
                    stack.pop()
                    results = finished.value
                    if not stack:
                        return list(results)
                else:
                    steps += 1
                    self._check_limits(callee, len(stack), steps)
                    stack.append(self._activation(callee, arguments))
                    results = None

    def _check_limits(self, callee: Function, depth: int, steps: int) -> None:
        if depth >= MAX_DEPTH:
            raise error_at(callee.location, f"calls are nested more than {MAX_DEPTH} deep")
        if steps > self._max_steps:
            error = error_at(callee.location, f"the run has not ended after {self._max_steps} iterations and calls")
            raise error.hint("if it does end, raise --max-steps")

    def _activation(self, function: Function, arguments: Values) -> Calls:
        if len(arguments) != (count := len(function.argument_types)):
            error = self._run.fail(function.location, f"this takes {count} arguments, but is given {len(arguments)}")
            return [error] * len(function.result_types)
        plan = self._plans[function]
        frame = _Frame(plan)
        frame.put(range(count), arguments)
        while frame.ready:
            number = self._pick(frame.ready)
            kernel = plan.kernels[number]
            frame.put(kernel.results, (yield from self._execute(plan, number, frame.take(kernel.operands))))
        return frame.take(function.returned)

    def _execute(self, plan: _Plan, number: int, operands: Values) -> Calls:
        kernel, run = plan.kernels[number], self._run
        outcome = run.cancellation or next((each for each in operands if isinstance(each, Error)), None)
        try:
            if outcome is None:
                outcome = plan.steps[number](operands)
            if isinstance(outcome, GeneratorType):
                outcome = yield from outcome
            results = _results(kernel, outcome)
        except KernelError as error:
            results = _results(kernel, run.fail(kernel.location, str(error)))
        if self._trace:
            self._trace(kernel, results)
        return results


def _results(kernel: Kernel, outcome: object) -> Values:
    if isinstance(outcome, Error):
        return [outcome] * len(kernel.results)
    results = outcome if isinstance(outcome, tuple | list) else () if outcome is None else (outcome,)
    if len(results) != len(kernel.results):
        raise KernelError(f"'{kernel.name}' gives {len(results)} results, but {len(kernel.results)} are expected")
    return results
