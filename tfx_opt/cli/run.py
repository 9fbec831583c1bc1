"""`tfx-run`: run a function on numpy arrays."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any

import click

from tfx_opt import __version__
from tfx_opt.cli.flags import LLVMCommand
from tfx_opt.cli.format_flags import input_options
from tfx_opt.cli.loading import load_module
from tfx_opt.cli.process import run_command
from tfx_opt.cli.reporting import report
from tfx_opt.cli.run_flags import max_steps_option, pruning, seed_option
from tfx_opt.formats.streams import display_name, read_bytes, writing
from tfx_opt.ir.diagnostics import handling_diagnostics

if TYPE_CHECKING:
    from tfx_opt.interpreter.conversion import Contents


@click.command("tfx-run", cls=LLVMCommand)
@click.argument("file", default="-", type=click.Path(readable=False))
@click.option("--entry", metavar="NAME", help="The function or signature to run: by default the main or only one.")
@click.option("--inputs", metavar="IN.npz", help="The inputs, by name or as in0, in1, ...; by default seeded ones.")
@click.option("-o", "output", metavar="OUT.npz", help="Save the results, by name and as out0, ..., and the variables.")
@seed_option
@max_steps_option
@click.option("--trace", is_flag=True, help="List each node on stderr as it runs, with its shapes.")
@input_options
@click.version_option(__version__, message="%(prog)s %(version)s")
def command(file: str, inputs: str | None, output: str | None, **flags: Any) -> None:
    """Run a function of FILE, or of stdin, with numpy, and show or save its results.

    A resource argument is given as the variable's value, and its final value is saved under the same name.
    Only the variables that the run assigned are shown.
    """
    from tfx_opt.cli.run_display import show_values, trace_node
    from tfx_opt.interpreter.archives import Archive, write_archive
    from tfx_opt.interpreter.errors import StepLimitError
    from tfx_opt.interpreter.files import model_folder
    from tfx_opt.interpreter.running import run

    if file == inputs == "-":
        raise click.UsageError("FILE and --inputs cannot both be stdin")
    printed: list[str] = []
    try:
        with handling_diagnostics(report):
            module = load_module(file, pruning(flags))
            outcome = run(
                module,
                None if inputs is None else Archive(read_bytes(inputs), display_name(inputs)),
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
        show_values(_with_variables(results, changed), dict(zip(labels, outcome.result_types)))
    else:
        numbered = {f"out{index}": result for index, result in enumerate(outcome.results)}
        with writing(output) as archive:
            write_archive(archive, outcome.outputs | _with_variables(numbered, outcome.variables), output)


def _with_variables(results: dict[str, Contents], variables: dict[str, Contents]) -> dict[str, Contents]:
    return results | {f"{name}.final" if name in results else name: value for name, value in variables.items()}


def main() -> None:
    run_command(command)
