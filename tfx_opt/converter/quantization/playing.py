"""Runs a model on its samples, one at a time and in one session, so that variables keep their state."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TypeAlias

import numpy as np

from tfx_opt.converter.quantization.samples import Call
from tfx_opt.converter.summary import main_of
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.tf.ops.tf_saved_model import global_tensors, signatures
from tfx_opt.dialects.tf.transforms.ports import output_keys, signature_name
from tfx_opt.interpreter.conversion import Given, meant
from tfx_opt.interpreter.errors import CannotRunError, RunError
from tfx_opt.interpreter.files import ReadableFiles, folder_of
from tfx_opt.interpreter.machine import Observer
from tfx_opt.interpreter.program import Program
from tfx_opt.interpreter.runner import Outcome, Runner
from tfx_opt.interpreter.running import DEFAULT_MAX_STEPS
from tfx_opt.interpreter.session import Session
from tfx_opt.ir import ElementsAttr, Operation
from tfx_opt.ir.symbols import symbol_name
from tfx_opt.kernels.state import RunState
from tfx_opt.numerics.arrays import Array
from tfx_opt.numerics.constants import to_array
from tfx_opt.numerics.dtypes import Kind, kind_of
from tfx_opt.pipeline.timing import Timer

Port: TypeAlias = tuple[str, str]
"""A signature, and the key of one of its outputs."""
Outputs: TypeAlias = dict[Port, Array]


class Player:
    """A model that `is_compiled` has become a `@main`, which takes the source's variables and gives their updates."""

    def __init__(self, calls: Sequence[Call], source: Module, timer: Timer, *, is_compiled: bool = False) -> None:
        self.calls = calls
        self._folder = folder_of(source)
        self._timer = timer
        self._keys = {signature_name(each): output_keys(each) for each in signatures(source)}
        self._is_compiled = is_compiled
        self._variables = _variables_of(source) if is_compiled else {}

    def play(
        self, module: Operation, task: str, count: int | None = None, observe: Observer | None = None
    ) -> Iterator[Outputs]:
        """The outputs of the first `count` calls that are numbers, as real ones. `task` is what progress shows."""
        runners, calls = self._runners(module), self.calls[:count]
        inputs = [each for runner in runners.values() for each in runner.inputs.with_those_of_initializers()]
        session = Session(RunState(may_read=ReadableFiles(self._folder, inputs, {})))
        self._variables = {each.name: self._variables[each.name] for each in inputs if each.name in self._variables}
        state: dict[str, Given] = {name: to_array(value) for name, value in self._variables.items()}
        for number, call in enumerate(calls, 1):
            runner = runners[call.signature]
            given = state | {input.name: array for input, array in zip(runner.inputs.arguments, call.arguments)}
            with self._timer.timing(task):
                self._timer.stage = f"{task}: sample {number} of {len(calls)}"
                try:
                    outcome = runner.run(given, session, DEFAULT_MAX_STEPS, observe=observe)
                except RunError as error:
                    raise _explained(error, task, call, runner) from None
            session.state.printed.clear()
            state |= {name: np.asarray(outcome.results[index]) for index, name in runner.updates.items()}
            yield self._outputs(call.signature, outcome)

    def _runners(self, module: Operation) -> dict[str, Runner]:
        if self._is_compiled:
            entries = dict.fromkeys(self._keys, main_of(module))
        else:
            entries = {signature_name(each): each for each in signatures(module)}
        program = Program(module)
        return {name: Runner(function, program, folder=self._folder) for name, function in entries.items()}

    def _outputs(self, signature: str, outcome: Outcome) -> Outputs:
        results = map(meant, outcome.results, outcome.result_types)
        return {
            (signature, key): result
            for key, result in zip(self._keys[signature], results)
            if isinstance(result, np.ndarray) and kind_of(result.dtype) in Kind.NUMBER | Kind.BOOL
        }


def _variables_of(source: Module) -> dict[str, ElementsAttr]:
    return {name: tensor.value for tensor in global_tensors(source) if (name := symbol_name(tensor)) and tensor.value}


def _explained(error: RunError, task: str, call: Call, runner: Runner) -> RunError:
    error.note(runner.function.location, f"while {task.lower()}, on sample {call.sample} of '{call.signature}'")
    if isinstance(error, CannotRunError):
        error.hint("only --quantize int8 needs data, and without data the model is not run")
    return error
