"""Calls of a model's functions one after another in one session, so that each sees the state that others left."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import cycle

from tfx_opt.interpreter.behaviour import Departure, Settings, Trial, change, new_failure, trial_of
from tfx_opt.interpreter.conversion import Given, Tensors
from tfx_opt.interpreter.errors import RunError
from tfx_opt.interpreter.runner import Runner
from tfx_opt.kernels.values import type_of

_CALLS_IN_A_ROW = 3
_MOST_NAMED_CALLS = 6

Call = tuple[str, dict[str, Tensors]]
"""A function's symbol, and its inputs."""


def uses_state(runner: Runner) -> bool:
    inputs = runner.inputs
    return (
        bool(runner.updates or inputs.shared_names)
        or inputs.has_hidden_state
        or any(each.is_variable for each in inputs)
    )


def may_change_state(runner: Runner, trials: Sequence[Trial]) -> bool:
    """If no function does, one call is like the next."""
    variables = [(trial, *each) for trial in trials for each in trial.behaviour.variables.items()]
    return runner.inputs.has_hidden_state or any(
        value is not trial.initial_variables.get(name) for trial, name, value in variables
    )


class CallSequence:
    """Each function three times in a row, then all in turn, forwards and backwards.

    `trials` are the single calls that are known to work. A function that fails in the sequence is left out of it.
    """

    def __init__(
        self, runners: Mapping[str, Runner], trials: Mapping[str, Sequence[Trial]], settings: Settings
    ) -> None:
        self._settings = settings
        self.left_out: dict[str, RunError] = {}
        self._start: dict[str, Given] = {}
        """What the shared variables hold at first."""
        self._shared: set[str] = set()
        self._variables = {symbol: list(own[0].behaviour.variables) for symbol, own in trials.items()}
        for symbol, own in trials.items():
            names = runners[symbol].inputs.shared_names
            self._start = {name: value for name, value in own[0].inputs.items() if name in names} | self._start
            self._shared |= names
        while True:
            self.symbols = [symbol for symbol in trials if symbol not in self.left_out]
            self._calls = _plan({symbol: trials[symbol] for symbol in self.symbols})
            self._expected: list[Trial] = []
            try:
                self._expected.extend(self._play(runners))
                return
            except RunError as error:
                self.left_out[self._calls[len(self._expected)][0]] = error

    def departure(self, runners: Mapping[str, Runner]) -> tuple[str, Departure] | None:
        """The first call that differs. Raises `CannotRunError` if one now needs what the interpreter lacks."""
        played = self._play(runners)
        for number, ((symbol, inputs), expected) in enumerate(zip(self._calls, self._expected)):
            try:
                what = change(expected.behaviour, next(played).behaviour, self._settings.tolerance)
                found = Departure(what, inputs, []) if what else None
            except RunError as error:
                found = new_failure(error, runners[symbol], expected, self._settings)
            if found:
                return symbol, found._replace(what=f"{self._history(number)}, {found.what}")
        return None

    def _history(self, number: int) -> str:
        if len(self.symbols) == 1 or not number:
            return f"on call {number + 1} in a row"
        earlier = [f"@{symbol}" for symbol, _ in self._calls[:number]]
        shown = earlier if number <= _MOST_NAMED_CALLS else ["...", *earlier[-_MOST_NAMED_CALLS:]]
        return f"after calls of {', '.join(shown)}"

    def _play(self, runners: Mapping[str, Runner]) -> Iterator[Trial]:
        """A variable is carried from call to call here, as a caller must once it has been promoted to an argument."""
        session, shared = self._settings.new_session(), dict(self._start)
        arguments: dict[str, dict[str, Given]] = {symbol: {} for symbol in self.symbols}
        for symbol, inputs in self._calls:
            runner = runners[symbol]
            feeds = {name: value for name, value in inputs.items() if name not in self._shared}
            outcome = runner.run(feeds | shared | arguments[symbol], session, self._settings.max_steps)
            trial = trial_of(runner, inputs, outcome)
            for name, value in trial.behaviour.variables.items():
                held = shared if name in self._shared or name in runner.inputs.shared_names else arguments[symbol]
                if value is None:
                    held.pop(name, None)
                else:
                    held[name] = value
            for name in self._variables[symbol]:  # One that is only read comes back from no promoted function.
                if name in feeds and name not in trial.behaviour.variables:
                    arguments[symbol].setdefault(name, feeds[name])
            yield trial


def _plan(trials: Mapping[str, Sequence[Trial]]) -> list[Call]:
    order = [symbol for symbol in trials for _ in range(_CALLS_IN_A_ROW)]
    order += [*trials, *reversed(list(trials))] if len(trials) > 1 else []
    inputs = {symbol: cycle(_alike(own)) for symbol, own in trials.items()}
    return [(symbol, next(inputs[symbol])) for symbol in order]


def _alike(trials: Sequence[Trial]) -> list[dict[str, Tensors]]:
    """The inputs that have the shapes of the first, and so fit the variables that it started with."""
    shapes = [{name: type_of(value) for name, value in trial.inputs.items()} for trial in trials]
    return [trial.inputs for trial, own in zip(trials, shapes) if own == shapes[0]]
