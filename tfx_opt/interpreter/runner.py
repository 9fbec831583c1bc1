"""Calls one function: binds its inputs, runs the model's initializers if they have not run, and collects the rest."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from tfx_opt.dialects.func import Func
from tfx_opt.interpreter.conversion import Contents, Given, contents_of, value_of
from tfx_opt.interpreter.errors import InputError, UnfedError
from tfx_opt.interpreter.extension import Selection
from tfx_opt.interpreter.inputs import Input, Inputs
from tfx_opt.interpreter.machine import Machine, Observer, Tracer
from tfx_opt.interpreter.missing import MaybeValue, Missing, present
from tfx_opt.interpreter.program import Program
from tfx_opt.interpreter.races import Order, Suspects
from tfx_opt.interpreter.session import Session
from tfx_opt.ir import Operation, Type
from tfx_opt.kernels.values import Nothing, TensorList, Variable
from tfx_opt.numerics.arrays import Array


@dataclass
class Outcome:
    results: list[Contents]
    """What the function returned. A variable stands for its final value."""
    variables: dict[str, Contents]
    """The final values of the resource arguments and the named variables, by their names as inputs."""
    initial_variables: dict[str, Contents]
    printed: list[str]
    """What the print ops wrote."""
    steps: int
    """The number of iterations, jumps and calls."""
    suspects: Suspects
    """The nodes that were not ordered against another use of a variable."""
    result_types: list[Type] = field(default_factory=list)
    """As declared. A result of a quantized type is given as it is stored."""
    result_names: list[str] = field(default_factory=list)
    """The signature's keys, or else the fetches' names, or else `out0`, `out1`, ..."""

    @property
    def outputs(self) -> dict[str, Contents]:
        """The results by their names."""
        return dict(zip(self.result_names, self.results))


class Route(NamedTuple):
    """How to call a function through another that it has become a part of."""

    arguments: Mapping[int, Input]
    """The arguments to feed, each with the input that it stands for."""
    results: Sequence[int]
    updates: Mapping[int, str]
    """As in `Runner`, numbered by their places in `results`."""
    initializers: Sequence[str] | None = None
    """The nodes to run first, if the function itself does not say."""


class Runner:
    """Runs one function any number of times, until the module is edited."""

    def __init__(
        self,
        function: Func,
        program: Program,
        known_names: Mapping[Hashable, str] = {},
        folder: str | None = None,
        route: Route | None = None,
    ) -> None:
        self.function = function
        self.program = program
        self._whole = Inputs(function, program, known_names, folder)
        self._follow(route)

    def by_route(self, route: Route) -> Runner:
        """One for a part of the same function. Many signatures may have been merged into it, so they share the work."""
        other = copy(self)
        other._follow(route)
        return other

    def _follow(self, route: Route | None) -> None:
        self.route = route
        self.inputs = inputs = copy(self._whole)
        types = self.function.type.results
        self.results = range(len(types)) if route is None else route.results
        self.updates = inputs.updates if route is None else route.updates
        self.result_types = [types[index] for index in self.results]
        self._unfed: list[Missing | None] = [None] * len(inputs.arguments)
        """What stands in for each argument that belongs to another part."""
        if route is not None:
            inputs.arguments, self._unfed = list(self._foreign[0]), list(self._foreign[1])
            for index, meant in route.arguments.items():
                if index < len(inputs.arguments):
                    inputs.arguments[index], self._unfed[index] = _routed(self._whole.arguments[index], meant), None
            if route.initializers is not None:
                inputs.merged_initializers = list(route.initializers)
        parts = [convention.select(inputs, route and route.results) for convention in self.program.conventions]
        self._setup, self.selection = next(filter(None, parts), ([], Selection()))

    @cached_property
    def _foreign(self) -> tuple[list[Input], list[Missing | None]]:
        """Each argument as it is for a part that does not take it: never fed, and so missing unless it is stored."""
        inputs = [own._replace(is_foreign=own.is_positional) for own in self._whole.arguments]
        return inputs, [Missing(_unfed(each)) if each.is_foreign and each.is_required else None for each in inputs]

    def run(
        self,
        given: Mapping[str, Given],
        session: Session,
        max_steps: int,
        order: Order = Order(),  # noqa: B008
        observe: Observer | None = None,
        trace: Tracer | None = None,
    ) -> Outcome:
        """A named variable that is not given keeps the value that it has in `session`."""
        bindings = _Bindings(self.inputs, given, session)
        machine = Machine(self.program, session, bindings.feed, max_steps, order, observe, trace)
        arguments = [unfed or bindings.argument(input) for input, unfed in zip(self.inputs.arguments, self._unfed)]
        if not session.is_initialized:
            session.is_initialized = True
            for initializer, own in self.inputs.initializers.items():
                self._call(machine, initializer, Selection(), [bindings.argument(input) for input in own])
            for selection in self._setup:
                self._call(machine, self.function, selection, arguments)
            bindings.assign_given()
        initial = bindings.contents()
        returned = self._call(machine, self.function, self.selection, arguments)
        results = [present(returned[index]) for index in self.results]
        return Outcome(
            list(map(contents_of, results)),
            bindings.contents(),
            initial,
            session.state.printed,
            machine.steps,
            machine.suspects,
            self.result_types,
            [self.inputs.result_names[index] for index in self.results],
        )

    def apart(self) -> Runner:
        """One whose runs leave no mark on this one's `program`."""
        other = copy(self)
        other.program = Program(self.program.module)
        return other

    def _call(
        self, machine: Machine, function: Func, selection: Selection, arguments: list[MaybeValue]
    ) -> list[MaybeValue]:
        machine.selection = selection
        return machine.call(function, function, arguments)


def _routed(own: Input, meant: Input) -> Input:
    stored = own.stored if meant.is_optional else meant.stored  # A default has to have come along.
    return own._replace(names=meant.names, stored=stored, is_positional=meant.is_positional, key=meant.key)


class _Bindings:
    """The values of the inputs in one call."""

    def __init__(self, inputs: Inputs, given: Mapping[str, Given], session: Session) -> None:
        self._inputs = inputs
        self._given = given
        self._session = session
        self._variables: dict[str, Variable] = {}
        """By the names that they are given and saved by."""
        self._assigned: dict[Variable, Array | TensorList | None] = {}
        self._fed: dict[Operation, MaybeValue] = {}
        for key, input in inputs.variables.items():
            session.state.variables[key] = self._variable(input)

    def argument(self, input: Input) -> MaybeValue:
        if input.type is not None and input.is_token:
            return Nothing(input.type)
        name = input.name_in(self._given)
        if name is None and input.stored is None and input.name not in self._session.variables:
            return Missing(_unfed(input))
        if input.is_variable:
            return self._variable(input)
        value = value_of(input, None if name is None else self._given[name])
        return Missing(_unfed(input)) if value is None else value

    def feed(self, placeholder: Operation) -> MaybeValue | None:
        input = self._inputs.placeholders.get(placeholder)
        if input is None:
            return None if placeholder.operands else Missing(InputError(placeholder, "this placeholder has no value"))
        if placeholder.operands and input.name_in(self._given) is None:
            return None
        if placeholder not in self._fed:
            self._fed[placeholder] = self.argument(input)
        return self._fed[placeholder]

    def assign_given(self) -> None:
        """A value that the caller gives counts for more than an initializer's."""
        for variable, value in self._assigned.items():
            variable.value = value

    def contents(self) -> dict[str, Contents]:
        return {name: variable.value for name, variable in self._variables.items()}

    def _variable(self, input: Input) -> Variable:
        name = input.name_in(self._given)
        if (variable := self._variables.get(name or input.name)) is not None:
            return variable
        variable = None if input.is_positional else self._session.variables.get(input.name)
        if variable is None:
            variable = Variable(None, name or input.name, input.is_reference)
            if name is None:
                variable.value = _held(input, None)
            if not input.is_positional:
                self._session.variables[input.name] = variable
        if name is not None:
            if (given := self._given[name]) is not variable.value:
                variable.value = _held(input, given)
            self._assigned[variable] = variable.value
        self._variables[name or input.name] = variable
        return variable


def _held(input: Input, given: Given | None) -> Array | TensorList | None:
    value = value_of(input, given)
    if isinstance(value, tuple | Nothing):
        raise InputError(input.op, f"the variable '{input.name}' can hold only a tensor or a list")
    return value


def _unfed(input: Input) -> UnfedError:
    names = " or ".join(f"'{name}'" for name in dict.fromkeys([input.label, *input.names]) if not name.endswith(":0"))
    of_type = f", of type '{input.type}'," if input.type else ""
    return UnfedError(input.op, input.name, f"the input {names}{of_type} has no value").hint("give it with --inputs")
