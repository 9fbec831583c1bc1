"""Running a function of a module on numpy arrays."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from numpy.typing import ArrayLike

from tfx_opt.interpreter.conversion import with_tuples
from tfx_opt.interpreter.entries import find_entry
from tfx_opt.interpreter.errors import UnfedError
from tfx_opt.interpreter.files import ReadableFiles, folder_of
from tfx_opt.interpreter.input_names import stray_arrays
from tfx_opt.interpreter.machine import Observer, Tracer
from tfx_opt.interpreter.program import Program
from tfx_opt.interpreter.runner import Outcome as Outcome
from tfx_opt.interpreter.runner import Runner
from tfx_opt.interpreter.seeding import Recipe, explained, make_up_inputs
from tfx_opt.interpreter.session import Session
from tfx_opt.ir import Operation
from tfx_opt.kernels.state import RunState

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
    """Run `entry`, a function or a signature. By default that is `@main`, the main signature or the only one.

    `inputs` are given by name or in order; without them, they are made up from `seed`. A resource is given as the
    variable's value, and is not changed. `observe(value, array)` is told of every value that is computed.
    Any failure is a `DiagnosticError` at the op that failed; `printed` still gets what the print ops wrote.
    `folder` is the model's, if not that of the file that it was read from. The run opens no file outside it, but for
    the assets that an importer accepted and the files that `inputs` name.
    """
    program, folder = Program(module), folder or folder_of(module)
    runner = Runner(find_entry(program, entry), program, folder=folder)
    wanted = runner.inputs.with_those_of_initializers()
    by_name = (
        inputs
        if isinstance(inputs, Mapping)
        else {f"in{at}": each for at, each in enumerate(() if inputs is None else inputs)}
    )
    given = with_tuples(by_name, wanted)
    may_read = ReadableFiles(folder, wanted, given)
    session = Session(RunState(seed, printed=[] if printed is None else printed, may_read=may_read))
    if inputs is None:
        recipe = Recipe(seed, integers=runner.inputs.safe_indices)
        try:
            return runner.run(make_up_inputs(runner.inputs, recipe), session, max_steps, observe=observe, trace=trace)
        except UnfedError as error:
            raise explained(error, runner.inputs, recipe) from None
    if given and (warning := stray_arrays(given, wanted, runner.function, runner.inputs.result_names)):
        runner.function.advise(warning)
    return runner.run(given, session, max_steps, observe=observe, trace=trace)
