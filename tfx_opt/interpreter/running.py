"""Running a function of a module on numpy arrays."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from numpy.typing import ArrayLike

from tfx_opt.dialects.func import Func, functions_in
from tfx_opt.dialects.tf.ops.tf_saved_model import initializers
from tfx_opt.interpreter.errors import InputError, UnfedError
from tfx_opt.interpreter.input_names import stray_arrays
from tfx_opt.interpreter.machine import Observer, Tracer
from tfx_opt.interpreter.program import Program
from tfx_opt.interpreter.runner import Outcome as Outcome
from tfx_opt.interpreter.runner import Runner
from tfx_opt.interpreter.seeding import Recipe, explained, make_up_inputs, safe_indices
from tfx_opt.interpreter.session import Session
from tfx_opt.ir import Operation
from tfx_opt.kernels.state import RunState
from tfx_opt.support.suggestions import suggestion

DEFAULT_MAX_STEPS = 100_000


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
    folder: str | None = None,
) -> Outcome:
    """Run `entry`, which by default is `@main` or else the only public function.

    `inputs` are given by name or in order; without them, they are made up from `seed`. A resource is given as the
    variable's value, and is not changed. `observe(value, array)` is told of every value that is computed.
    Any failure is a `DiagnosticError` at the op that failed; `printed` still gets what the print ops wrote.
    `folder` is the SavedModel's, in which its assets are found.
    """
    runner = Runner(find_entry(module, entry), Program(), folder=folder)
    session = Session(RunState(seed, printed=[] if printed is None else printed))
    if inputs is None:
        recipe = Recipe(seed, integers=safe_indices(runner.inputs))
        try:
            return runner.run(make_up_inputs(runner.inputs, recipe), session, max_steps, observe=observe, trace=trace)
        except UnfedError as error:
            raise explained(error, runner.inputs, recipe) from None
    if not isinstance(inputs, Mapping):
        inputs = {f"in{index}": value for index, value in enumerate(inputs)}
    if inputs and (warning := stray_arrays(inputs, runner.inputs.with_those_of_initializers(), runner.function)):
        runner.function.advise(warning)
    return runner.run(inputs, session, max_steps, observe=observe, trace=trace)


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
