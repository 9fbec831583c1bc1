"""One run of a program: blocks, calls and kernels, with the state that they share."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from random import Random
from typing import TypeAlias

from tfx_opt.dialects.func import Func
from tfx_opt.interpreter.control_flow import take_jump
from tfx_opt.interpreter.errors import CannotRunError, RunError, StepLimitError, kernel_failure
from tfx_opt.interpreter.extension import Handler, Selection
from tfx_opt.interpreter.missing import MaybeValue, Missing, matters_only_for_results, present
from tfx_opt.interpreter.operands import Environment, conform_all
from tfx_opt.interpreter.program import Program
from tfx_opt.interpreter.races import Accesses, Order, Overlap, RaceDetector, Suspects
from tfx_opt.interpreter.session import Session
from tfx_opt.ir import Attribute, Block, Operation, Region, Value
from tfx_opt.ir.interfaces import Jump
from tfx_opt.ir.spec import TERMINATOR
from tfx_opt.ir.types import TokenType
from tfx_opt.kernels import KernelError
from tfx_opt.kernels.values import RunValue, Variable

Observer: TypeAlias = Callable[[Value, RunValue], None]
"""Told of every result and block argument, each time it gets a value."""
Tracer: TypeAlias = Callable[[Operation, Sequence[RunValue | None] | None], None]
"""Told of every op or node as it ends, with its data results. None stands for a dead result, or a dead node."""
Feeder: TypeAlias = Callable[[Operation], MaybeValue | None]
"""Gives a placeholder its value, or None for its default."""


class Machine:
    def __init__(
        self,
        program: Program,
        session: Session,
        feed: Feeder,
        max_steps: int,
        order: Order,
        observe: Observer | None = None,
        trace: Tracer | None = None,
    ) -> None:
        self.program = program
        self.session = session
        self.selection = Selection()
        self.feed = feed
        self.order = order
        self.shuffler = None if order.shuffle is None else Random(order.shuffle)
        self.steps = 0
        self.suspects: Suspects = {}
        self._max_steps = max_steps
        self._observe = observe
        self._trace = trace
        self._accesses: Accesses = {}
        self._overlap: Overlap | None = None

    def count_step(self, op: Operation) -> None:
        """Count an iteration of a loop, a jump or a call."""
        self.steps += 1
        if self.steps > self._max_steps:
            raise StepLimitError(op, f"goes past the limit of {self._max_steps} steps")

    def note_access(self, variable: Variable, is_write: bool) -> None:
        """For a handler that uses a variable itself, so that a race on it is found."""
        self._accesses[variable] = is_write or self._accesses.get(variable, False)

    def callee(self, op: Operation, reference: Attribute | None) -> Func:
        function = self.program.symbols.resolve(op, reference)
        if not isinstance(function, Func):
            raise RunError(op, f"calls {reference or 'nothing'}, which is not a function")
        if function.is_declaration:
            raise CannotRunError(op, f"calls {reference}, which has no body")
        return function

    def call(self, op: Operation, function: Func, arguments: Sequence[MaybeValue]) -> list[MaybeValue]:
        try:
            return self.run_region(op, function.regions[0], arguments, {})
        except RecursionError:
            raise StepLimitError(op, "nests calls too deeply") from None

    def run_region(
        self, op: Operation, region: Region, arguments: Sequence[MaybeValue], environment: Environment
    ) -> list[MaybeValue]:
        """What the region returns or yields, when `op` gives it `arguments`."""
        if not region.blocks:
            raise RunError(op, "has an empty region")
        block = region.entry
        values = self._run_block(block, conform_all(op, arguments, block.arguments), environment)
        while (end := block.terminator).successors:
            if (jump := end.interface(Jump, opaque=True)) is None:
                raise CannotRunError(end, "has successors, but its dialect does not make it a Jump")
            self.count_step(end)
            block, passed = take_jump(jump, values)
            values = self._run_block(block, passed, environment)
        return values

    def run_task(
        self, block: Block, arguments: Sequence[MaybeValue], environment: Environment
    ) -> tuple[list[MaybeValue], Accesses]:
        """Run a block that others run beside. Return what it yields, and the variables that it used."""
        outer, self._accesses = self._accesses, {}
        values = self._run_block(block, arguments, environment)
        inner, self._accesses = self._accesses, outer
        for variable, is_write in inner.items():
            outer[variable] = is_write or outer.get(variable, False)
        return values, inner

    def run_side_by_side(
        self, op: Operation, tasks: Sequence[tuple[Block, Sequence[MaybeValue]]], environment: Environment
    ) -> list[list[MaybeValue]]:
        """Run blocks that nothing orders, one after another."""
        indices = list(range(len(tasks)))
        if self.shuffler:
            self.shuffler.shuffle(indices)
        elif self.order.held_back is op:
            indices.reverse()
        races = RaceDetector(self.suspects)
        results: list[list[MaybeValue]] = [[] for _ in tasks]
        outer, overlap = self._overlap, Overlap() if self.order.overlapped is op else None
        self._overlap = overlap or outer
        for index in indices:
            if overlap:
                overlap.has_written = False
            results[index], accesses = self.run_task(*tasks[index], environment)
            races.record(op, accesses, history=0)
        self._overlap = outer
        return results

    def show_node(self, node: Operation, tokens: Sequence[MaybeValue | None], is_dead: bool) -> None:
        if self._observe or self._trace:
            shown = [None if isinstance(token, Missing) else token for token in tokens]
            data = {value: token for value, token in zip(node.results, shown) if not isinstance(value.type, TokenType)}
            for value, token in data.items():
                if self._observe and token is not None:
                    self._observe(value, token)
            if self._trace:
                self._trace(node, None if is_dead else list(data.values()))

    def _run_block(self, block: Block, arguments: Sequence[MaybeValue], environment: Environment) -> list[MaybeValue]:
        self._define(block.arguments, arguments, environment)
        for op, handler, expired in self.program.steps(block):
            try:
                operands = [environment[value] for value in op.operands]
            except KeyError:
                raise RunError(op, "uses a value that has not been computed") from None
            is_end = op.next is None and TERMINATOR in op.spec.traits
            if not is_end:
                results = self._run_op(op, handler, operands, environment)
                self._define(op.results, results, environment)
                if self._trace and not any(isinstance(result, Missing) for result in results):
                    self._trace(op, [present(result) for result in results])
            for value in expired:
                del environment[value]
            if is_end:
                return operands
        assert block.parent is not None
        raise RunError(block.parent, "has a block that does not end in a terminator")

    def _define(self, targets: Sequence[Value], values: Sequence[MaybeValue], environment: Environment) -> None:
        for target, value in zip(targets, values):
            environment[target] = value
            if self._observe and not isinstance(value, Missing):
                self._observe(target, value)

    def _run_op(
        self, op: Operation, handler: Handler | None, operands: list[MaybeValue], environment: Environment
    ) -> Sequence[MaybeValue]:
        if op in self.selection.left_out:
            return [self.program.not_asked_for(op)] * len(op.results)
        if handler is not None:
            return conform_all(op, handler(self, op, operands, environment), op.results)
        try:
            return self._run_kernel(op, [present(operand) for operand in operands], environment)
        except CannotRunError as error:
            if not matters_only_for_results(op):
                raise
            self.program.passed_over[op] = error
            return [Missing(error)] * len(op.results)

    def _run_kernel(self, op: Operation, operands: list[RunValue], environment: Environment) -> list[RunValue]:
        before = [(operand, operand.value) for operand in operands if isinstance(operand, Variable)]
        run_region = partial(self._run_for_kernel, op, environment) if op.regions else None
        try:
            kernel = self.program.kernel(op)
            if self._overlap and before:
                call = partial(kernel, operands, self.session.state, run_region)
                results = self._overlap.run(call, [variable for variable, _ in before])
            else:
                results = kernel(operands, self.session.state, run_region)
        except KernelError as error:
            raise kernel_failure(op, error) from None
        for variable, value in before:
            if variable.value is not value:
                self._accesses[variable] = True
            elif not any(result is variable for result in results):  # Handing a handle on is no access.
                self._accesses.setdefault(variable, False)
        return results

    def _run_for_kernel(
        self, op: Operation, environment: Environment, region: Region, arguments: Sequence[RunValue]
    ) -> list[RunValue]:
        return list(map(present, self.run_region(op, region, arguments, environment)))
