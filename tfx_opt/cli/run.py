"""`tfx-run`: run a function on numpy arrays."""

from __future__ import annotations

import sys
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import click

from tfx_opt import __version__
from tfx_opt.cli.executing import (
    EXECUTOR_FLAGS,
    as_bef,
    call_function,
    executor_options,
    is_for_executor,
    run_functions,
)
from tfx_opt.cli.flags import LLVMCommand
from tfx_opt.cli.format_flags import input_options
from tfx_opt.cli.loading import load_file, open_file
from tfx_opt.cli.options import Flags
from tfx_opt.cli.process import run_command
from tfx_opt.cli.reporting import report
from tfx_opt.cli.run_flags import max_steps_option, pruning, seed_option
from tfx_opt.formats.streams import display_name, read_bytes, writing
from tfx_opt.ir import Type
from tfx_opt.ir.diagnostics import handling_diagnostics

if TYPE_CHECKING:
    from tfx_opt.dialects.builtin import Module
    from tfx_opt.formats.input_file import InputFile
    from tfx_opt.interpreter.archives import Archive
    from tfx_opt.interpreter.conversion import Contents


@click.command("tfx-run", cls=LLVMCommand)
@click.argument("file", default="-", type=click.Path(readable=False))
@click.option("--entry", metavar="NAME", help="The function or signature to run: by default the main or only one.")
@click.option("--inputs", metavar="IN.npz", help="The inputs, by name or as in0, in1, ...; by default seeded ones.")
@click.option("-o", "output", metavar="OUT.npz", help="Save the results, by name and as out0, ..., and the variables.")
@seed_option
@max_steps_option
@click.option("--trace", is_flag=True, help="List each node on stderr as it runs, with its shapes.")
@executor_options
@input_options
@click.version_option(__version__, message="%(prog)s %(version)s")
def command(file: str, inputs: str | None, output: str | None, **flags: Any) -> int:
    """Run a function of FILE, or of stdin, with numpy, and show or save its results.

    A resource argument is given as the variable's value, and its final value is saved under the same name.
    Only the variables that the run assigned are shown.
    Of a BEF program, all functions without arguments run in turn, unless --entry, --inputs or -o asks for one.
    """
    if file == inputs == "-":
        raise click.UsageError("FILE and --inputs cannot both be stdin")
    with handling_diagnostics(report):
        opened, format = open_file(file, flags)
        if format.name != "bef":
            module = load_file(opened, format, pruning(flags))
            if not is_for_executor(module):
                if given := next((name for name in EXECUTOR_FLAGS if flags[name]), None):
                    raise click.UsageError(f"--{given} is only for a BEF program, or for functions in the tfrt dialect")
                _interpret(module, file, _archive(inputs), output, flags)
                return 0
            opened = as_bef(module, opened)
        return _execute(opened, inputs, output, flags)


def _execute(file: InputFile, inputs: str | None, output: str | None, flags: Flags) -> int:
    from tfx_opt.dialects.tfrt.execution.entries import is_model
    from tfx_opt.formats.bef.decoder import decode

    program = decode(file)
    if inputs is None and output is None and flags["entry"] is None and (flags["functions"] or not is_model(program)):
        return run_functions(file, program, flags)
    results = call_function(file, program, _archive(inputs), flags)
    _deliver({f"out{index}": result for index, result in enumerate(results)}, output)
    return 0


def _archive(path: str | None) -> Archive | None:
    from tfx_opt.interpreter.archives import Archive

    return None if path is None else Archive(read_bytes(path), display_name(path))


def _deliver(values: Mapping[str, Contents], output: str | None, types: Mapping[str, Type] = {}) -> None:
    from tfx_opt.cli.run_display import show_values
    from tfx_opt.interpreter.archives import write_archive

    if output is None:
        show_values(values, types)
    else:
        with writing(output) as archive:
            write_archive(archive, values, output)


def _interpret(module: Module, file: str, inputs: Archive | None, output: str | None, flags: Flags) -> None:
    from tfx_opt.cli.run_display import trace_node
    from tfx_opt.interpreter.errors import StepLimitError
    from tfx_opt.interpreter.files import model_folder
    from tfx_opt.interpreter.running import run

    printed: list[str] = []
    try:
        outcome = run(
            module,
            inputs,
            entry=flags["entry"],
            seed=flags["seed"],
            max_steps=flags["max_steps"],
            trace=trace_node if flags["trace"] else None,
            printed=printed,
            folder=model_folder(file),
        )
    except StepLimitError as error:
        raise error.hint("if it does end, raise --max-steps") from None
    finally:
        sys.stderr.writelines(printed)
    if output is None:
        initial = outcome.initial_variables
        changed = {name: value for name, value in outcome.variables.items() if value is not initial.get(name)}
        labels = [name if name == f"out{at}" else f"{name} = out{at}" for at, name in enumerate(outcome.result_names)]
        results = dict(zip(labels, outcome.results))
        _deliver(_with_variables(results, changed), None, dict(zip(labels, outcome.result_types)))
    else:
        numbered = {f"out{index}": result for index, result in enumerate(outcome.results)}
        _deliver(outcome.outputs | _with_variables(numbered, outcome.variables), output)


def _with_variables(results: dict[str, Contents], variables: dict[str, Contents]) -> dict[str, Contents]:
    return results | {f"{name}.final" if name in results else name: value for name, value in variables.items()}


def main() -> None:
    run_command(command)
