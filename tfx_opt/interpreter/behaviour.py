"""What a caller can see of one call, and how two such views differ."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from tfx_opt.interpreter.comparison import difference
from tfx_opt.interpreter.conversion import Contents, Given
from tfx_opt.interpreter.errors import CannotRunError, RunError, StepLimitError, UnfedError
from tfx_opt.interpreter.runner import Outcome, Runner
from tfx_opt.interpreter.session import Session
from tfx_opt.ir import Operation
from tfx_opt.kernels.state import RunState
from tfx_opt.numerics.arrays import Array

_STEP_MARGIN = 10
"""A function that goes past the limit is wrong if it used to take this many times fewer steps."""


class Settings(NamedTuple):
    given: Mapping[str, Given]
    seed: int
    trials: int
    tolerance: float
    max_steps: int

    def new_session(self) -> Session:
        """Random ops do not advance in it, so that a pass may reorder them."""
        return Session(RunState(self.seed, advance_random=False))


class Behaviour(NamedTuple):
    results: list[Contents]
    variables: dict[str, Contents]
    prints: int

    def labelled(self) -> dict[str, Contents]:
        results = {f"result #{index}": value for index, value in enumerate(self.results)}
        return results | {f"the variable '{name}'": value for name, value in self.variables.items()}


class Trial(NamedTuple):
    inputs: dict[str, Array]
    initial_variables: dict[str, Contents]
    behaviour: Behaviour
    steps: int


class Departure(NamedTuple):
    """A run that did not do what the baseline did."""

    what: str
    inputs: Mapping[str, Array]
    notes: list[tuple[Operation, str]]


def trial_of(runner: Runner, inputs: dict[str, Array], outcome: Outcome) -> Trial:
    results = [value for index, value in enumerate(outcome.results) if index not in runner.updates]
    variables = outcome.variables | {name: outcome.results[index] for index, name in runner.updates.items()}
    return Trial(inputs, outcome.initial_variables, Behaviour(results, variables, len(outcome.printed)), outcome.steps)


def change(expected: Behaviour, actual: Behaviour, tolerance: float) -> str | None:
    """The first difference, among the results, the variables that both have, and the number of prints."""
    after = actual.labelled()
    for label, value in expected.labelled().items():
        if label in after and (how := difference(value, after[label], tolerance)):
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
