"""What a caller can see of one call, and how two such views differ."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import NamedTuple

from tfx_opt.interpreter.comparison import difference
from tfx_opt.interpreter.conversion import Contents, Given, Tensors, meant
from tfx_opt.interpreter.errors import CannotRunError, RunError, StepLimitError, UnfedError
from tfx_opt.interpreter.runner import Outcome, Runner
from tfx_opt.interpreter.session import Session
from tfx_opt.ir import Operation
from tfx_opt.ir.storage import quantization_of
from tfx_opt.kernels.state import RunState
from tfx_opt.numerics.quantization import step_of

_STEP_MARGIN = 10
"""A function that goes past the limit is wrong if it used to take this many times fewer steps."""


class Settings(NamedTuple):
    given: Mapping[str, Given]
    seed: int
    trials: int
    tolerance: float
    max_steps: int
    may_read: Callable[[str], bool] | None = None

    def new_session(self) -> Session:
        """Random ops do not advance in it, so that a pass may reorder them."""
        return Session(RunState(self.seed, advance_random=False, may_read=self.may_read))


class Behaviour(NamedTuple):
    results: list[Contents]
    variables: dict[str, Contents]
    prints: int
    steps: Mapping[str, float] = {}
    """By label: the step of each quantized result, by which rounding may move it."""

    def labelled(self) -> dict[str, Contents]:
        results = {f"result #{index}": value for index, value in enumerate(self.results)}
        return results | {f"the variable '{name}'": value for name, value in self.variables.items()}


class Trial(NamedTuple):
    inputs: dict[str, Tensors]
    initial_variables: dict[str, Contents]
    behaviour: Behaviour
    steps: int


class Departure(NamedTuple):
    """A run that did not do what the baseline did."""

    what: str
    inputs: Mapping[str, Tensors]
    notes: list[tuple[Operation, str]]


def trial_of(runner: Runner, inputs: dict[str, Tensors], outcome: Outcome) -> Trial:
    typed = enumerate(zip(outcome.results, outcome.result_types))
    plain = [(value, type) for index, (value, type) in typed if index not in runner.updates]
    meanings = [quantization_of(type) for _, type in plain]
    steps = {f"result #{index}": step_of(meaning) for index, meaning in enumerate(meanings) if meaning}
    variables = outcome.variables | {name: outcome.results[index] for index, name in runner.updates.items()}
    behaviour = Behaviour([meant(*each) for each in plain], variables, len(outcome.printed), steps)
    return Trial(inputs, outcome.initial_variables, behaviour, outcome.steps)


def change(expected: Behaviour, actual: Behaviour, tolerance: float) -> str | None:
    """The first difference, among the results, the variables that both have, and the number of prints."""
    after = actual.labelled()
    for label, value in expected.labelled().items():
        step = max(expected.steps.get(label, 0), actual.steps.get(label, 0))
        if label in after and (how := difference(value, after[label], tolerance, step)):
            return f"{label} {how}"
    return None if actual.prints == expected.prints else f"it prints {actual.prints} times, not {expected.prints}"


def new_failure(error: RunError, runner: Runner, trial: Trial, settings: Settings) -> Departure:
    """For a run that used to succeed. Raises the error again if it shows only a limit of the interpreter."""
    if isinstance(error, UnfedError) and runner.route is not None:
        return Departure(f"it no longer runs unless '{error.name}' is fed", trial.inputs, [])
    is_endless = isinstance(error, StepLimitError) and trial.steps * _STEP_MARGIN < settings.max_steps
    if isinstance(error, CannotRunError) and not is_endless:
        raise error
    return Departure("it now fails", trial.inputs, [(error.op, error.message)])
