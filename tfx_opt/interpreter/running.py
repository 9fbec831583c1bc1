"""Running a function of a module on numpy arrays."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from tfx_opt.dialects.func import Func, functions_in
from tfx_opt.dialects.tf_saved_model import initializers
from tfx_opt.dialects.tf_type import VariantType
from tfx_opt.interpreter.errors import InputError
from tfx_opt.interpreter.inputs import Input, Inputs
from tfx_opt.interpreter.machine import Machine, Observer, Tracer
from tfx_opt.interpreter.program import Program
from tfx_opt.interpreter.races import Order, Suspects
from tfx_opt.interpreter.seeding import Recipe, make_up_inputs, safe_indices
from tfx_opt.ir import Operation, TensorType, Type
from tfx_opt.ir.spelling import to_bytes
from tfx_opt.ir.suggestions import suggestion
from tfx_opt.kernels import KernelError
from tfx_opt.kernels.arrays import Array
from tfx_opt.kernels.constants import to_array
from tfx_opt.kernels.dtypes import dtype_of, is_narrow_float
from tfx_opt.kernels.state import RunState
from tfx_opt.kernels.values import RunValue, TensorList, Variable, has_type, type_of

DEFAULT_MAX_STEPS = 100_000

Contents = Array | TensorList | None
"""What a variable holds. None is for one that was never written."""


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


def run(
    module: Operation,
    inputs: Mapping[str, ArrayLike] | Sequence[ArrayLike] | None = None,
    *,
    entry: str | None = None,
    seed: int = 0,
    max_steps: int = DEFAULT_MAX_STEPS,
    observe: Observer | None = None,
    trace: Tracer | None = None,
    printed: list[str] | None = None,
) -> Outcome:
    """Run `entry`, which by default is `@main` or else the only public function.

    `inputs` are given by name or in order; without them, they are made up from `seed`. A resource is given as the
    variable's value, and is not changed. `observe(value, array)` is told of every value that is computed.
    Any failure is a `DiagnosticError` at the op that failed; `printed` still gets what the print ops wrote.
    """
    runner = Runner(find_entry(module, entry), Program())
    if inputs is None:
        inputs = make_up_inputs(runner.inputs, Recipe(seed, integers=safe_indices(runner.inputs)))
    elif not isinstance(inputs, Mapping):
        inputs = {f"in{index}": value for index, value in enumerate(inputs)}
    state = RunState(seed, printed=[] if printed is None else printed)
    return runner.run(inputs, state, max_steps, observe=observe, trace=trace)


def find_entry(module: Operation, name: str | None) -> Func:
    functions = {function.symbol: function for function in functions_in(module) if not function.is_declaration}
    setup = initializers(module)
    public = [symbol for symbol, function in functions.items() if function.is_public] or list(functions)
    public = [symbol for symbol in public if functions[symbol] not in setup]
    if name is None and "main" not in functions and len(public) != 1:
        choices = f": choose one of {', '.join(public[:10])} with --entry" if public else ""
        raise InputError(module, f"there is no function @main to run{choices}")
    name = ("main" if "main" in functions else public[0]) if name is None else name.removeprefix("@")
    if name not in functions:
        raise InputError(module, f"there is no function @{name} to run{suggestion(name, functions)}")
    return functions[name]


class Runner:
    """Runs one function any number of times, until the module is edited."""

    def __init__(self, function: Func, program: Program, known_names: Mapping[Hashable, str] = {}) -> None:
        self.function = function
        self.program = program
        self.inputs = Inputs(function, program.symbols, known_names)

    def run(
        self,
        given: Mapping[str, ArrayLike],
        state: RunState,
        max_steps: int,
        order: Order = Order(),  # noqa: B008
        observe: Observer | None = None,
        trace: Tracer | None = None,
    ) -> Outcome:
        variables: dict[str, Variable] = {}

        def bind(input: Input, is_required: bool) -> RunValue | None:
            name = input.name_in(given)
            if name is None and input.stored is None and is_required:
                raise _missing(input)
            value = _value_of(input, None if name is None else given[name])
            if not input.is_variable:
                return value
            name = name or input.name
            return variables.setdefault(name, Variable(value, name, input.is_reference))

        def feed(placeholder: Operation) -> RunValue | None:
            input = self.inputs.placeholders.get(placeholder)
            return input and bind(input, is_required=not placeholder.operands)

        def bind_all(arguments: list[Input]) -> list[RunValue]:
            return [value for input in arguments if (value := bind(input, is_required=True)) is not None]

        for key, input in self.inputs.variables.items():
            if isinstance(variable := bind(input, is_required=False), Variable):
                state.variables[key] = variable
        overrides = {variable: variable.value for variable in variables.values() if variable.value is not None}
        machine = Machine(self.program, state, feed, max_steps, order, observe, trace)
        for initializer, own in self.inputs.initializers.items():
            machine.call(initializer, initializer, bind_all(own))
        for variable, value in overrides.items():
            variable.value = value
        arguments = bind_all(self.inputs.arguments)
        initial = {name: variable.value for name, variable in variables.items()}
        results = machine.call(self.function, self.function, arguments)
        return Outcome(
            [result.value if isinstance(result, Variable) else result for result in results],
            {name: variable.value for name, variable in variables.items()},
            initial,
            state.printed,
            machine.steps,
            machine.suspects,
        )


def _missing(input: Input) -> InputError:
    names = " or ".join(f"'{name}'" for name in input.names if not name.endswith(":0"))
    of_type = f", of type '{input.type}'," if input.type else ""
    return InputError(input.op, f"the input {names}{of_type} has no value").hint("give it with --inputs")


def _value_of(input: Input, given: ArrayLike | None) -> Contents:
    type = input.type
    try:
        if given is None:
            return None if input.stored is None else to_array(input.stored)
        if type is not None and isinstance(type.element, VariantType):
            items = np.atleast_1d(_to_tensor(given, None))
            return TensorList(tuple([items[index, ...] for index in range(len(items))]), items.dtype, items.shape[1:])
        value = _to_tensor(given, type)
        actual = type_of(value)
        if type is None or (has_type(value, type) and (isinstance(type, TensorType) or not value.ndim)):
            return value
    except (KernelError, ValueError, TypeError, OverflowError) as error:
        raise InputError(input.op, f"cannot use the input '{input.name}': {error}") from None
    raise InputError(input.op, f"the input '{input.name}' is '{actual}', but must be '{type}'")


def _to_tensor(given: ArrayLike, type: Type | None) -> Array:
    """An array keeps its dtype, except for those that an .npz file cannot hold. Python numbers take the input's."""
    array = np.asarray(given)
    if array.dtype.kind in "SU":
        items = [to_bytes(item) if isinstance(item, str) else item for item in array.ravel().tolist()]
        return np.array(items, object).reshape(array.shape)
    if array.dtype.hasobject and not all(isinstance(item, bytes) for item in array.flat):
        raise ValueError("an array of objects must hold bytes")
    array = array.astype(array.dtype.newbyteorder("="), copy=False) if not array.dtype.isnative else array
    if type is None or (dtype := dtype_of(type)) == array.dtype:
        return array
    if dtype.type.__module__ != "numpy":
        if array.dtype.type is np.void and array.itemsize == dtype.itemsize:
            return array.view(dtype)
        if array.dtype == (np.float32 if is_narrow_float(dtype) else np.int8):
            return array.astype(dtype)
    is_plain = not isinstance(given, np.ndarray | np.generic) and not dtype.hasobject
    return np.asarray(given, dtype) if is_plain and (array.dtype.kind != "f" or dtype.kind not in "biu") else array
