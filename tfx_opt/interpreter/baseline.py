"""What a function does on seeded inputs, and how a later version of it departs from that."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import islice
from typing import NamedTuple

from tfx_opt.dialects.tf_type import is_resource
from tfx_opt.interpreter.comparison import difference, is_all_nan
from tfx_opt.interpreter.errors import CannotRunError, InputError, RunError, StepLimitError
from tfx_opt.interpreter.races import Order
from tfx_opt.interpreter.running import Contents, Outcome, Runner
from tfx_opt.interpreter.seeding import Recipe, make_up_inputs
from tfx_opt.ir import IntegerAttr, Operation, StringAttr, TensorType
from tfx_opt.ir.locations import node_name
from tfx_opt.kernels.arrays import Array
from tfx_opt.kernels.state import RunState

_MOST_HELD_BACK = 24
_SHUFFLES = 2
_STEP_MARGIN = 10
"""A function that goes past the limit is wrong if it used to take this many times fewer steps."""
_TAME_INTEGERS = (range(2), range(1, 2), range(1))
"""To fall back on when larger ones are bad indices, or zero is a bad divisor."""


class Settings(NamedTuple):
    given: Mapping[str, Array]
    seed: int
    trials: int
    tolerance: float
    max_steps: int


class Behaviour(NamedTuple):
    """All that a caller can see of one run."""

    results: list[Contents]
    variables: dict[str, Contents]
    prints: int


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


class RaceError(CannotRunError):
    """What the function computes depends on the order of its nodes, so nothing can be compared with it."""


class Baseline:
    """Raises a `RunError` if the function runs on none of the inputs that are tried."""

    def __init__(self, runner: Runner, settings: Settings) -> None:
        self._settings = settings
        self._given = {name: settings.given[name] for input in runner.inputs if (name := input.name_in(settings.given))}
        self._shape = _calling_shape(runner)
        self.placeholder_names = runner.inputs.placeholder_names
        self.trials: list[Trial] = []
        failures: list[RunError] = []
        for number in range(settings.trials):
            try:
                self._add_trial(runner, number)
            except RaceError:
                raise
            except RunError as error:
                failures.append(error)
        if not self.trials:
            raise self._excuse(runner, failures[0])
        self.obstacle = next((error for error in failures if isinstance(error, CannotRunError)), None)
        """What kept some trials from running, though others ran."""

    def blind_spots(self) -> list[str]:
        """The results and variables that were NaN in every trial, so that comparing them shows little."""
        first, *others = [
            [name for name, value in _labelled(trial.behaviour).items() if is_all_nan(value)] for trial in self.trials
        ]
        return [name for name in first if all(name in other for other in others)]

    def fits(self, runner: Runner) -> bool:
        """Whether the function is still called in the same way."""
        return _calling_shape(runner) == self._shape

    def departure(self, runner: Runner) -> Departure | None:
        """Raises `CannotRunError` if the function now needs something that the interpreter lacks."""
        for trial in self.trials:
            try:
                outcome = self._run(runner, trial.inputs, Order())
            except RunError as error:
                is_endless = isinstance(error, StepLimitError) and trial.steps * _STEP_MARGIN < self._settings.max_steps
                if isinstance(error, CannotRunError) and not is_endless:
                    raise
                return Departure("it now fails", trial.inputs, [(error.op, error.message)])
            if what := self._compare(trial, _behaviour(runner, outcome)):
                return Departure(what, trial.inputs, [])
            if race := self._find_race(runner, trial, outcome):
                return race._replace(what=f"it now has a race: {race.what}")
        return None

    def _excuse(self, runner: Runner, failure: RunError) -> RunError:
        """A failure on inputs whose rank was only guessed says little about the function."""
        for input in runner.inputs.arguments:
            is_guessed = isinstance(input.type, TensorType) and input.type.shape is None and input.stored is None
            if is_guessed and not input.name_in(self._given) and not isinstance(failure, CannotRunError):
                return InputError(
                    input.op, f"the input '{input.name}' has an unknown rank, and it fails on all guesses"
                )
        return failure

    def _add_trial(self, runner: Runner, number: int) -> None:
        failures: list[RunError] = []
        tried: list[dict[str, Array]] = []
        for recipe in _recipes(self._settings.seed, number):
            inputs = make_up_inputs(runner.inputs, recipe, self._given)
            if any(_are_same(inputs, other) for other in tried + [trial.inputs for trial in self.trials]):
                continue
            tried.append(inputs)
            try:
                outcome = self._run(runner, inputs, Order())
            except RunError as error:
                failures.append(error)
                if isinstance(error, CannotRunError) and not isinstance(error, InputError):
                    break
                continue
            trial = Trial(inputs, outcome.initial_variables, _behaviour(runner, outcome), outcome.steps)
            if race := self._find_race(runner, trial, outcome):
                refusal = RaceError(runner.function, f"the input already has a race: {race.what}", names_op=False)
                for op, message in race.notes:
                    refusal.note(op.origin or op.location, message)
                raise refusal
            self.trials.append(trial)
            return
        if failures:
            raise failures[0]

    def _run(self, runner: Runner, inputs: Mapping[str, Array], order: Order) -> Outcome:
        # Random ops do not advance, so that a pass may reorder them.
        return runner.run(inputs, RunState(self._settings.seed, advance_random=False), self._settings.max_steps, order)

    def _find_race(self, runner: Runner, trial: Trial, outcome: Outcome) -> Departure | None:
        """Run again in the orders that turn round the accesses that nothing ordered."""
        suspects = outcome.suspects
        orders = [Order(held_back=op) for op in islice(suspects, _MOST_HELD_BACK)]
        for order in orders + [Order(shuffle=seed) for seed in range(_SHUFFLES if suspects else 0)]:
            try:
                what = self._compare(trial, _behaviour(runner, self._run(runner, trial.inputs, order)))
            except RunError as error:
                what = error.message
            if what:
                first = order.held_back or next(iter(suspects))
                return Departure(f"in another order, {what}", trial.inputs, _race_notes(first, suspects[first]))
        return None

    def _compare(self, trial: Trial, actual: Behaviour) -> str | None:
        expected = trial.behaviour
        # A variable that a version never mentions keeps the value that it started with.
        initial = {**trial.inputs, **trial.initial_variables}
        names = [*expected.variables, *[name for name in actual.variables if name in initial]]
        before, after = (
            _labelled(side._replace(variables={name: side.variables.get(name, initial.get(name)) for name in names}))
            for side in (expected, actual)
        )
        for label, value in before.items():
            if how := difference(value, after[label], self._settings.tolerance):
                return f"{label} {how}"
        return None if actual.prints == expected.prints else f"it prints {actual.prints} times, not {expected.prints}"


def _race_notes(first: Operation, second: Operation) -> list[tuple[Operation, str]]:
    notes = [(first, "nothing orders this node"), (second, "before this one")]
    notes = [(first, "nothing orders the runs of this op")] if first is second else notes
    return [(op, f"{text}: '{name}'" if (name := node_name(op.location)) else text) for op, text in notes]


def _recipes(seed: int, number: int) -> Iterator[Recipe]:
    """The inputs to try for one trial, boldest first. Each three trials share their random numbers."""
    recipe = [
        Recipe(size=3, integers=range(5), sign="mixed", rank=2),
        Recipe(size=3, integers=range(-3, 4), sign="mirrored", rank=2),
        Recipe(size=2, integers=range(1, 4), sign="positive", rank=1),
    ][number % 3]._replace(seed=seed + number // 3)
    yield recipe
    for rank in (recipe.rank, 0):
        for integers in _TAME_INTEGERS:
            yield recipe._replace(integers=integers, rank=rank)
    yield recipe._replace(integers=range(1), size=1)


def _are_same(inputs: Mapping[str, Array], others: Mapping[str, Array]) -> bool:
    return inputs.keys() == others.keys() and all(
        array is others[name] or not difference(array, others[name], 0) for name, array in inputs.items()
    )


def _labelled(behaviour: Behaviour) -> dict[str, Contents]:
    results = {f"result #{index}": value for index, value in enumerate(behaviour.results)}
    return results | {f"the variable '{name}'": value for name, value in behaviour.variables.items()}


def _behaviour(runner: Runner, outcome: Outcome) -> Behaviour:
    updates = _returned_variables(runner)
    results = [value for index, value in enumerate(outcome.results) if index not in updates]
    variables = outcome.variables | {name: outcome.results[index] for index, name in updates.items()}
    return Behaviour(results, variables, len(outcome.printed))


def _returned_variables(runner: Runner) -> dict[int, str]:
    """The results that stand for the final values of variables, once those have been promoted to arguments."""
    function = runner.function
    updates = {}
    for index, attributes in enumerate(function.result_attrs()):
        if isinstance(name := attributes.get("tf.resource_name"), StringAttr):
            updates[index] = name.value
    for input, attributes in zip(runner.inputs.arguments, function.argument_attrs()):
        alias = attributes.get("tf.aliasing_output")
        if isinstance(alias, IntegerAttr) and 0 <= alias.value < len(function.type.results):
            updates[alias.value] = input.name
    return updates


def _calling_shape(runner: Runner) -> tuple[list[str], list[bool]]:
    """The names of the plain arguments, and whether each plain result is a handle."""
    arguments = [input.name for input in runner.inputs.arguments if input.is_positional]
    updates, results = _returned_variables(runner), runner.function.type.results
    return arguments, [is_resource(type) for index, type in enumerate(results) if index not in updates]
