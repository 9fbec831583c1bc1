"""What a function does on seeded inputs, and how a later version of it departs from that."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np

from tfx_opt.interpreter.behaviour import Behaviour, Departure, Settings, Trial, change, new_failure, trial_of
from tfx_opt.interpreter.comparison import difference, is_all_nan
from tfx_opt.interpreter.conversion import Given, Tensors, meant, value_of
from tfx_opt.interpreter.errors import CannotRunError, InputError, RunError, UnfedError
from tfx_opt.interpreter.extremes import NoEvidenceError, compares_floats, watch, with_extremes
from tfx_opt.interpreter.guards import has_guard, is_guard_failure, spoiled
from tfx_opt.interpreter.inputs import Input
from tfx_opt.interpreter.races import Order
from tfx_opt.interpreter.runner import Outcome, Runner
from tfx_opt.interpreter.seeding import Recipe, explained, make_up, make_up_inputs
from tfx_opt.ir import Operation, TensorType
from tfx_opt.ir.locations import node_name
from tfx_opt.ir.storage import is_handle
from tfx_opt.kernels.values import TensorList

_MOST_HELD_BACK = 24
_SHUFFLES = 2
_EXTRA_STEPS = 20
"""How much longer than an ordinary trial one with extremes may take. A loop may never end on those."""
_TAME_INTEGERS = (range(2), range(1, 2), range(1))
"""To fall back on when larger ones are bad indices, or zero is a bad divisor."""


class RaceError(CannotRunError):
    """What the function computes depends on the order of its nodes, so nothing can be compared with it."""


class Refusal(NamedTuple):
    """Inputs on which a guard stops the function."""

    inputs: dict[str, Tensors]
    error: RunError
    when: str = ""


class Baseline:
    """Raises a `RunError` if none of the inputs that are tried gives a result or sets off a guard."""

    def __init__(self, runner: Runner, settings: Settings) -> None:
        self._settings = settings
        self._given = {
            input.name: _as_array(input, settings.given[name])
            for input in runner.inputs.with_those_of_initializers()
            if (name := input.name_in(settings.given))
        }
        self._shape = _calling_shape(runner)
        self._optional = runner.inputs.optional_feeds()
        self._words = runner.inputs.likely_words
        self.placeholder_names = runner.inputs.placeholder_names
        self.trials: list[Trial] = []
        self.refusals: list[Refusal] = []
        self._extremes: dict[str, Trial] = {}
        failures = self._add_trials(runner, fed=[input for input in self._optional if input.name in self._given])
        if not self.trials and not self.refusals:
            raise self._excuse(runner, failures[0])
        obstacles = [error for error in failures if isinstance(error, CannotRunError) or not self.trials]
        self.obstacle = obstacles[0] if obstacles else None
        """What kept some trials from running, or all."""
        self.untried: dict[str, RunError] = {}
        """The optional feeds that it did not run with, or else without, and why."""
        if self.trials:
            self._try_optional_feeds(runner)
            self._provoke_guards(runner)
            self._try_extremes(runner)

    def blind_spots(self) -> list[str]:
        """The results and variables that were NaN in every trial, so that comparing them shows little."""
        nans = [
            [name for name, value in each.behaviour.labelled().items() if is_all_nan(value)] for each in self.trials
        ]
        return [name for first in nans[:1] for name in first if all(name in others for others in nans)]

    def fits(self, runner: Runner) -> bool:
        """Whether the function is still called in the same way."""
        return _calling_shape(runner) == self._shape

    def departure(self, runner: Runner) -> Departure | None:
        """Raises `CannotRunError` if the function now needs something that the interpreter lacks."""
        for trial in self.trials:
            if found := self._departure_from(trial, runner):
                fed = [f"'{input.name}'" for input in self._optional if input.name in trial.inputs]
                return found._replace(what=f"with {', '.join(fed)} fed, {found.what}") if fed else found
        for refusal in self.refusals:
            try:
                self._run(runner, refusal.inputs)
            except CannotRunError:
                raise
            except RunError:
                continue
            notes = [(refusal.error.op, f"before, {refusal.error.message}")]
            return Departure(f"it no longer fails{refusal.when}", refusal.inputs, notes)
        for kind, trial in self._extremes.items():
            outcome = self._run_on_extremes(runner, kind, trial.inputs)
            if outcome is not None and (what := self._compare(trial, runner, outcome)):
                return Departure(f"with {kind} among the inputs, {what}", trial.inputs, [])
        return None

    def _departure_from(self, trial: Trial, runner: Runner) -> Departure | None:
        try:
            outcome = self._run(runner, trial.inputs)
        except RunError as error:
            if isinstance(error, UnfedError) and any(input.name == error.name for input in self._optional):
                return Departure(f"'{error.name}' has lost its default", trial.inputs, [])
            return new_failure(error, runner, trial, self._settings)
        if what := self._compare(trial, runner, outcome):
            return Departure(what, trial.inputs, [])
        if race := self._find_race(runner, trial, outcome):
            return race._replace(what=f"it now has a race: {race.what}")
        return None

    def _excuse(self, runner: Runner, failure: RunError) -> RunError:
        """A failure on inputs whose rank was only guessed says little about the function."""
        for input in runner.inputs.arguments:
            is_guessed = isinstance(input.type, TensorType) and input.type.shape is None and input.stored is None
            if is_guessed and input.name not in self._given and not isinstance(failure, CannotRunError):
                return InputError(
                    input.op, f"the input '{input.name}' has an unknown rank, and it fails on all guesses"
                )
        return failure

    def _try_optional_feeds(self, runner: Runner) -> None:
        """All fed, and none. If it fails with all, each is tried alone."""
        if self._optional and self._failures_with(runner, self._optional):
            for input in self._optional:
                if failures := self._failures_with(runner, [input]):
                    self.untried[f"with '{input.name}' fed"] = failures[0]
        if any(input.name in self._given for input in self._optional) and (failures := self._failures_with(runner, [])):
            self.untried["with its optional feeds unfed"] = failures[0]

    def _failures_with(self, runner: Runner, fed: Sequence[Input]) -> list[RunError]:
        """Add trials with these optional feeds. If none runs, say why."""
        count = len(self.trials)
        failures = self._add_trials(runner, fed)
        return failures if len(self.trials) == count else []

    def _provoke_guards(self, runner: Runner) -> None:
        if not has_guard(runner.inputs):
            return
        scout = runner.apart()  # Where no guard fails nothing is compared, so what such a run reaches does not count.
        for when, inputs in spoiled(max((trial.inputs for trial in self.trials), key=len)):
            try:
                self._run(scout, inputs)
            except RunError as error:
                if is_guard_failure(error):
                    self.refusals.append(Refusal(inputs, error, when))
                    with suppress(RunError):
                        self._run(runner, inputs)

    def _try_extremes(self, runner: Runner) -> None:
        if not compares_floats(runner.inputs):
            return
        kept = {*self._given, *[input.name for input in runner.inputs if input.is_variable]}
        scout = runner.apart()  # The blocks that only such a run reaches may go uncompared.
        for kind, inputs in with_extremes(self.trials[0].inputs, kept):
            if (outcome := self._run_on_extremes(scout, kind, inputs)) is not None:
                self._extremes[kind] = trial_of(scout, inputs, outcome)

    def _run_on_extremes(self, runner: Runner, kind: str, inputs: Mapping[str, Tensors]) -> Outcome | None:
        """None if the run is no evidence."""
        steps = min(2 * max(trial.steps for trial in self.trials) + _EXTRA_STEPS, self._settings.max_steps)
        try:
            outcome = runner.run(inputs, self._settings.new_session(), steps, observe=partial(watch, kind))
        except (RunError, NoEvidenceError):
            return None
        return None if outcome.suspects else outcome

    def _add_trials(self, runner: Runner, fed: Sequence[Input]) -> list[RunError]:
        """Returns what stopped those that did not run."""
        failures = []
        for number in range(self._settings.trials):
            try:
                self._add_trial(runner, number, fed)
            except RaceError:
                raise
            except RunError as error:
                failures.append(error)
        return failures

    def _add_trial(self, runner: Runner, number: int, fed: Sequence[Input]) -> None:
        failures: list[RunError] = []
        tried: list[dict[str, Tensors]] = []
        for recipe in _recipes(self._settings.seed, number, self._words):
            inputs = self._inputs_for(runner, recipe, fed)
            if any(_are_same(inputs, other) for other in tried + [trial.inputs for trial in self.trials]):
                continue
            tried.append(inputs)
            try:
                outcome = self._run(runner, inputs)
            except RunError as error:
                if is_guard_failure(error) and not failures:
                    self.refusals.append(Refusal(inputs, error))
                failures.append(explained(error, runner.inputs, recipe))
                if isinstance(error, CannotRunError) and not isinstance(error, InputError):
                    break
                continue
            trial = trial_of(runner, inputs, outcome)
            if race := self._find_race(runner, trial, outcome):
                refusal = RaceError(runner.function, f"the input already has a race: {race.what}", names_op=False)
                for op, message in race.notes:
                    refusal.note(op.origin or op.location, message)
                raise refusal
            self.trials.append(trial)
            return
        if failures:
            raise failures[0]

    def _inputs_for(self, runner: Runner, recipe: Recipe, fed: Sequence[Input]) -> dict[str, Tensors]:
        inputs = make_up_inputs(runner.inputs, recipe, self._given) | self._given
        names = {input.name for input in fed}
        for input in self._optional:
            if input.name not in names:
                inputs.pop(input.name, None)
            elif input.name not in inputs:
                inputs[input.name] = make_up(input, recipe)
        return inputs

    def _run(self, runner: Runner, inputs: Mapping[str, Tensors], order: Order = Order()) -> Outcome:  # noqa: B008
        return runner.run(inputs, self._settings.new_session(), self._settings.max_steps, order)

    def _find_race(self, runner: Runner, trial: Trial, outcome: Outcome) -> Departure | None:
        """Run again in the orders that turn round the accesses that nothing ordered."""
        suspects = outcome.suspects
        orders = [Order(held_back=op) for op in islice(suspects, _MOST_HELD_BACK)]
        orders += [Order(overlapped=op) for op in islice(suspects, _MOST_HELD_BACK) if suspects[op] is op]
        for order in orders + [Order(shuffle=seed) for seed in range(_SHUFFLES if suspects else 0)]:
            try:
                what = self._compare(trial, runner, self._run(runner, trial.inputs, order))
            except RunError as error:
                what = error.message
            if what:
                first = order.held_back or order.overlapped or next(iter(suspects))
                return Departure(f"in another order, {what}", trial.inputs, _race_notes(first, suspects[first]))
        return None

    def _compare(self, trial: Trial, runner: Runner, outcome: Outcome) -> str | None:
        expected, actual = trial.behaviour, trial_of(runner, trial.inputs, outcome).behaviour
        # A variable that a version never mentions keeps the value that it started with.
        initial = {**trial.inputs, **trial.initial_variables}
        names = [*expected.variables, *[name for name in actual.variables if name in initial]]

        def with_all_variables(side: Behaviour) -> Behaviour:
            return side._replace(variables={name: side.variables.get(name, initial.get(name)) for name in names})

        return change(with_all_variables(expected), with_all_variables(actual), self._settings.tolerance)


def _as_array(input: Input, given: Given) -> Tensors:
    """In the input's own dtype, or as the real numbers that it means. A tensor list stays as its items, stacked."""
    value = value_of(input, given)
    return np.asarray(given) if value is None or isinstance(value, TensorList) else meant(value, input.type)


def _race_notes(first: Operation, second: Operation) -> list[tuple[Operation, str]]:
    notes = [(first, "nothing orders this node"), (second, "before this one")]
    notes = [(first, "nothing orders the runs of this op")] if first is second else notes
    return [(op, f"{text}: '{name}'" if (name := node_name(op.location)) else text) for op, text in notes]


def _recipes(seed: int, number: int, words: Sequence[bytes]) -> Iterator[Recipe]:
    """The inputs to try for one trial, boldest first. Each three trials share their random numbers."""
    recipe = [
        Recipe(size=3, integers=range(5), sign="mixed", rank=2),
        Recipe(size=3, integers=range(-3, 4), sign="mirrored", rank=2),
        Recipe(size=2, integers=range(1, 4), sign="positive", rank=1),
    ][number % 3]._replace(seed=seed + number // 3)
    if words and recipe.sign != "mirrored":
        yield recipe._replace(words=words)
    yield recipe
    for rank in (recipe.rank, 0):
        for integers in _TAME_INTEGERS:
            yield recipe._replace(integers=integers, rank=rank)
    yield recipe._replace(integers=range(1), size=1)


def _are_same(inputs: Mapping[str, Tensors], others: Mapping[str, Tensors]) -> bool:
    return inputs.keys() == others.keys() and all(
        array is others[name] or not difference(array, others[name], 0) for name, array in inputs.items()
    )


def _calling_shape(runner: Runner) -> tuple[list[str], list[bool]]:
    """The names of the plain arguments, and whether each plain result is a handle."""
    arguments = [input.name for input in runner.inputs.arguments if input.is_positional and not input.is_foreign]
    types = runner.result_types
    return arguments, [is_handle(type) for index, type in enumerate(types) if index not in runner.updates]
