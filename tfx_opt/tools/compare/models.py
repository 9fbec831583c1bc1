"""Compares what two models compute, signature by signature."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple, TypedDict

import numpy as np

from tfx_opt.analysis.nodes import Place, as_node, place_of
from tfx_opt.dialects.func import Func
from tfx_opt.interpreter.comparison import DEFAULT_TOLERANCE, difference, is_all_nan
from tfx_opt.interpreter.conversion import Contents, Given, meant
from tfx_opt.interpreter.entries import entries_of
from tfx_opt.interpreter.errors import InputError, RunError, UnfedError
from tfx_opt.interpreter.files import ReadableFiles, folder_of
from tfx_opt.interpreter.inputs import Input
from tfx_opt.interpreter.machine import Observer
from tfx_opt.interpreter.parting import Recording, Tracker, in_one_precision
from tfx_opt.interpreter.program import Program
from tfx_opt.interpreter.runner import Outcome, Route, Runner
from tfx_opt.interpreter.running import DEFAULT_MAX_STEPS
from tfx_opt.interpreter.seeding import Recipe, explained
from tfx_opt.interpreter.session import Session
from tfx_opt.ir import Operation
from tfx_opt.ir.storage import quantization_of
from tfx_opt.kernels.state import RunState
from tfx_opt.numerics.quantization import step_of
from tfx_opt.tools.compare.feeding import feeds_for, require_known
from tfx_opt.tools.compare.pairing import Port, SignaturePair, pair_ports, pair_signatures
from tfx_opt.tools.distance import Distance, distance

_CALLS_WITH_STATE = 3


class Settings(NamedTuple):
    inputs: Mapping[str, Given] | None = None
    """By default they are made up from `seed`."""
    seed: int = 0
    tolerance: float = DEFAULT_TOLERANCE
    max_steps: int = DEFAULT_MAX_STEPS


class Names(TypedDict):
    """What each model calls something. None if it has no such thing."""

    a: str | None
    b: str | None


class Output(Names):
    same: bool
    difference: str | None
    """The first thing that is past the tolerance, worded to follow the output's name."""
    distance: Distance | None


class Node(TypedDict):
    a: Place
    b: Place
    difference: str | None
    distance: Distance | None


class Signature(TypedDict):
    name: str
    same: bool
    calls: int
    """How many were made in a row. The outputs are those of the last."""
    inputs: list[Names]
    outputs: list[Output]
    first_parting: Node | None


class Comparison(TypedDict):
    same: bool
    tolerance: float
    signatures: list[Signature]
    only_in_a: list[str]
    only_in_b: list[str]


def compare_models(first: Operation, second: Operation, settings: Settings, entries: Sequence[str] = ()) -> Comparison:
    """The first is the reference. A model that cannot run, or gives nothing to compare, raises `RunError`."""
    programs = Program(first), Program(second)
    pairs = pair_signatures(*programs, entries)
    matches = [_Match(pair, *programs, settings) for pair in pairs]
    if settings.inputs:
        require_known(settings.inputs, [side.runner.inputs for match in matches for side in match.sides])
    signatures = [match.judge() for match in matches]
    compared = {function for pair in pairs for function in (pair.first, pair.second)}
    only_in_a, only_in_b = [
        [name for name, function in entries_of(program).items() if not entries and function not in compared]
        for program in programs
    ]
    return {
        "same": all(signature["same"] for signature in signatures),
        "tolerance": settings.tolerance,
        "signatures": signatures,
        "only_in_a": only_in_a,
        "only_in_b": only_in_b,
    }


class _Side:
    def __init__(self, function: Func, program: Program, settings: Settings) -> None:
        self._folder, self._settings = folder_of(program.module), settings
        self.runner = Runner(function, program, folder=self._folder)
        self.feeds: dict[str, Given] = {}
        inputs = self.runner.inputs
        named = enumerate(zip(inputs.result_names, self.runner.result_types))
        self.outputs = [Port(name, inputs.result_nodes[index : index + 1], type) for index, (name, type) in named]

    def keep_outputs(self, indices: Sequence[int]) -> None:
        """The others are not computed, and so need no inputs."""
        if len(indices) < len(self.outputs):
            self.runner = self.runner.by_route(Route(dict(enumerate(self.runner.inputs.arguments)), indices, {}))
            self.outputs = [self.outputs[index] for index in indices]

    def calls(self, observe: Observer | None = None) -> Iterator[Outcome]:
        """One after another, in a new session. Random ops do not advance, so their order does not matter."""
        inputs, settings, feeds = self.runner.inputs, self._settings, dict(self.feeds)
        may_read = ReadableFiles(self._folder, inputs.with_those_of_initializers(), feeds)
        session = Session(RunState(settings.seed, advance_random=False, may_read=may_read))
        while True:
            outcome = self.runner.run(feeds, session, settings.max_steps, observe=observe)
            yield outcome
            feeds |= {name: value for name, value in outcome.variables.items() if name in feeds and value is not None}

    def has_changed_state(self, outcome: Outcome) -> bool:
        initial = outcome.initial_variables
        is_assigned = any(value is not initial.get(name) for name, value in outcome.variables.items())
        return is_assigned or self.runner.inputs.has_hidden_state


class _Match:
    """One signature in both models."""

    def __init__(self, pair: SignaturePair, first: Program, second: Program, settings: Settings) -> None:
        self._name, self._settings = pair.name, settings
        self.sides = a, b = _Side(pair.first, first, settings), _Side(pair.second, second, settings)
        feeds = feeds_for(a.runner.inputs, b.runner.inputs, pair.name, settings.inputs, settings.seed)
        a.feeds, b.feeds, self._inputs = feeds
        partners = pair_ports(a.outputs, b.outputs, pair.name)
        if a.outputs and not partners:
            ours, theirs = [", ".join([port.key for port in side.outputs]) or "none" for side in (a, b)]
            raise InputError(pair.first, f"no output of '{pair.name}' is in both models: {ours} against {theirs}")
        taken = dict.fromkeys(sorted(partners.values()))
        spare = [port.key for index, port in enumerate(b.outputs) if index not in taken]
        self._only_in_b = [] if pair.merged is pair.second else spare
        kept = list(partners if pair.merged is pair.first else range(len(a.outputs)))
        a.keep_outputs(kept)
        b.keep_outputs(list(taken))
        places = {index: place for place, index in enumerate(taken)}
        self._partners = {place: places[partners[index]] for place, index in enumerate(kept) if index in partners}
        if pair.merged is pair.first:
            self._inputs = [(one, other) for one, other in self._inputs if other]

    def judge(self) -> Signature:
        a, b = self.sides
        runs = zip(self._calls(a, "first"), self._calls(b, "second"))
        for calls, (ours, theirs) in enumerate(runs, 1):
            outputs = [self._output(index, ours, theirs) for index in range(len(ours.results))]
            same = all(output["same"] for output in outputs)
            has_state = a.has_changed_state(ours) or b.has_changed_state(theirs)
            if not (same and has_state and calls < _CALLS_WITH_STATE):
                break
        if same and ours.results and all(map(is_all_nan, ours.results)):
            error = InputError(a.runner.function, f"'{self._name}' gives only NaNs, so nothing was compared")
            raise error.hint("give inputs that suit it with --inputs")
        wrong = [partner for index, partner in self._partners.items() if not outputs[index]["same"]]
        for name in self._only_in_b:
            outputs.append({"a": None, "b": name, "same": True, "difference": None, "distance": None})
        return {
            "name": self._name,
            "same": same,
            "calls": calls,
            "inputs": [{"a": _label(one), "b": _label(other)} for one, other in self._inputs],
            "outputs": outputs,
            "first_parting": self._first_parting(wrong, calls) if wrong else None,
        }

    def _calls(self, side: _Side, which: str) -> Iterator[Outcome]:
        try:
            yield from side.calls()
        except RunError as error:
            if isinstance(error, UnfedError) and self._settings.inputs is None:
                error = explained(error, side.runner.inputs, Recipe())
            path = getattr(side.runner.program.module, "path", None)
            raise error.hint(f"this is '{self._name}' in the {which} model" + (f", {path}" if path else "")) from None

    def _output(self, index: int, ours: Outcome, theirs: Outcome) -> Output:
        name, partner = ours.result_names[index], self._partners.get(index)
        if partner is None:
            return {"a": name, "b": None, "same": False, "difference": "is missing", "distance": None}
        types = ours.result_types[index], theirs.result_types[partner]
        step = max([step_of(meaning) for type in types if (meaning := quantization_of(type))], default=0)
        how, far = self._measure(meant(ours.results[index], types[0]), meant(theirs.results[partner], types[1]), step)
        return {"a": name, "b": theirs.result_names[partner], "same": how is None, "difference": how, "distance": far}

    def _measure(self, expected: Contents, actual: Contents, step: float = 0) -> tuple[str | None, Distance | None]:
        far = None
        if isinstance(expected, np.ndarray) and isinstance(actual, np.ndarray):
            is_alike = expected.shape == actual.shape and expected.dtype.hasobject == actual.dtype.hasobject
            far = distance(expected, actual) if is_alike else None
            expected, actual = in_one_precision(expected, actual)
        return difference(expected, actual, self._settings.tolerance, step), far

    def _first_parting(self, wrong: Sequence[int], calls: int) -> Node | None:
        """Both run again for this, since keeping every value takes much more memory."""
        (a, b), recording = self.sides, Recording()
        next(islice(a.calls(recording), calls - 1, None))
        tracker = Tracker(recording, self._settings.tolerance)
        outcome = next(islice(b.calls(tracker), calls - 1, None))
        if (found := tracker.first_cause_of([outcome.results[index] for index in wrong])) is None:
            return None
        how, far = self._measure(found.first.array, found.second.array)
        one, other = place_of(as_node(found.first.op)), place_of(as_node(found.second.op))
        return {"a": one, "b": other, "difference": how, "distance": far}


def _label(input: Input | None) -> str | None:
    return None if input is None else input.label
