"""Runs a model on its samples, one at a time and in one session, so that variables keep their state."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TypeAlias

import numpy as np

from tfx_opt.converter.quantization.samples import Call
from tfx_opt.dialects.tf.ops.tf_saved_model import signatures
from tfx_opt.dialects.tf.transforms.ports import output_keys, signature_name
from tfx_opt.interpreter.conversion import meant
from tfx_opt.interpreter.errors import CannotRunError, RunError
from tfx_opt.interpreter.files import ReadableFiles
from tfx_opt.interpreter.machine import Observer
from tfx_opt.interpreter.program import Program
from tfx_opt.interpreter.runner import Runner
from tfx_opt.interpreter.running import DEFAULT_MAX_STEPS
from tfx_opt.interpreter.session import Session
from tfx_opt.ir import Operation
from tfx_opt.kernels.state import RunState
from tfx_opt.numerics.arrays import Array
from tfx_opt.numerics.dtypes import Kind, kind_of
from tfx_opt.pipeline.timing import Timer

Port: TypeAlias = tuple[str, str]
"""A signature, and the key of one of its outputs."""
Outputs: TypeAlias = dict[Port, Array]


class Player:
    def __init__(self, calls: Sequence[Call], folder: str | None, timer: Timer) -> None:
        self.calls = calls
        self._folder = folder
        self._timer = timer

    def play(
        self, module: Operation, task: str, count: int | None = None, observe: Observer | None = None
    ) -> Iterator[Outputs]:
        """The outputs of the first `count` calls that are numbers, as real ones. `task` is what progress shows."""
        program, calls = Program(module), self.calls[:count]
        runners = {signature_name(each): Runner(each, program, folder=self._folder) for each in signatures(module)}
        inputs = [each for runner in runners.values() for each in runner.inputs.with_those_of_initializers()]
        session = Session(RunState(may_read=ReadableFiles(self._folder, inputs, {})))
        for number, call in enumerate(calls, 1):
            with self._timer.timing(task):
                self._timer.stage = f"{task}: sample {number} of {len(calls)}"
                try:
                    outputs = _outputs(runners[call.signature], call, session, observe)
                except RunError as error:
                    raise _explained(error, task, call, runners[call.signature]) from None
            yield outputs


def _outputs(runner: Runner, call: Call, session: Session, observe: Observer | None) -> Outputs:
    given = {input.name: array for input, array in zip(runner.inputs.arguments, call.arguments)}
    outcome = runner.run(given, session, DEFAULT_MAX_STEPS, observe=observe)
    session.state.printed.clear()
    results = map(meant, outcome.results, outcome.result_types)
    return {
        (call.signature, key): result
        for key, result in zip(output_keys(runner.function), results)
        if isinstance(result, np.ndarray) and kind_of(result.dtype) in Kind.NUMBER | Kind.BOOL
    }


def _explained(error: RunError, task: str, call: Call, runner: Runner) -> RunError:
    error.note(runner.function.location, f"while {task.lower()}, on sample {call.sample} of '{call.signature}'")
    if isinstance(error, CannotRunError):
        error.hint("--quantize dynamic and --quantize float16 do not run the model, unless they are given data")
    return error
