"""`tfx-convert`: from a model to a smaller, faster one that serves."""

from __future__ import annotations

import os
import sys
from contextlib import nullcontext
from typing import TYPE_CHECKING, Any

import click

from tfx_opt import __version__
from tfx_opt.cli import semantics
from tfx_opt.cli.dump_flags import dump_options, dump_pipeline, dumpers
from tfx_opt.cli.flags import LLVMCommand
from tfx_opt.cli.format_flags import input_options, options_from
from tfx_opt.cli.lite_flags import lite_options, target_options_from, with_translator_defaults
from tfx_opt.cli.loading import open_file
from tfx_opt.cli.options import Command, Flags, switch
from tfx_opt.cli.print_flags import print_options_from, printing_options
from tfx_opt.cli.process import run_command
from tfx_opt.cli.progress import showing_progress
from tfx_opt.cli.quantize_flags import quantization_from, quantize_options, range_options_from
from tfx_opt.cli.reporting import report
from tfx_opt.formats.registry import DEFAULT, format_named
from tfx_opt.formats.streams import write_pieces
from tfx_opt.support.files import is_stream

if TYPE_CHECKING:
    from collections.abc import Callable


def _repeated(flag: str, name: str, metavar: str, help: str) -> Callable[[Command], Command]:
    return click.option(flag, name, multiple=True, metavar=metavar, help=help)


class _Command(LLVMCommand):
    def invoke(self, ctx: click.Context) -> Any:
        ctx.params.update(with_translator_defaults(ctx.params))
        if ctx.params["output"] is None:
            raise click.MissingParameter(ctx=ctx, param_hint="'-o'", param_type="option")
        return super().invoke(ctx)


@click.command("tfx-convert", cls=_Command)
@click.argument("file", metavar="MODEL", type=click.Path(readable=False))
@click.option(
    "-o",
    "output",
    metavar="OUTPUT",
    help="FOLDER/ is a SavedModel, .pb or .pbtxt a frozen graph, .tflite a TFLite model, .stablehlo.mlir StableHLO, "
    ".hlo or .hlo.pb XLA's HLO, and any other .mlir text.",
)
@click.option(
    "--target",
    metavar="TARGET",
    help="saved-model, frozen-graph, mlir, tflite, tfl, stablehlo or hlo, whatever the output's name.",
)
@_repeated(
    "--signature", "signatures", "NAME", "Keep this signature. By default all, or for a frozen graph or HLO one."
)
@click.option("--batch-size", type=click.IntRange(1), metavar="N", help="Fix the first size of each input to N.")
@_repeated("--input-shape", "input_shapes", "KEY=SIZES", "Fix an input's shape: pixels=1,?,?,3.")
@_repeated("--bind", "bind", "KEY=VALUE", "Make an input a constant: keep_prob=1.")
@_repeated("--keep-output", "keep_outputs", "KEY", "Keep this output, and drop those that are not named.")
@_repeated("--new-input", "new_inputs", "[KEY=]LAYER", "Start after this layer or node: its result becomes an input.")
@_repeated("--new-output", "new_outputs", "[KEY=]LAYER", "End at this layer or node: its result becomes an output.")
@switch("strip-guards", "Remove Assert and CheckNumerics.")
@click.option("--extra-passes", metavar="PIPELINE", help="Run these too, after the model is optimised.")
@quantize_options
@semantics.conversion_options
@click.option("--report", metavar="OUT.html", help="Write a page with the graph after each pass, and what was gained.")
@click.option("-q", "--quiet", is_flag=True, help="Do not say what was written.")
@lite_options
@input_options
@dump_options
@printing_options
@click.version_option(__version__, message="%(prog)s %(version)s")
def command(file: str, output: str, **flags: Any) -> None:
    """Freeze and optimise MODEL, and write it as OUTPUT's name asks.

    MODEL is a SavedModel, a GraphDef, a checkpoint's .meta file, a .tflite, or MLIR text or bytecode. Inputs and
    outputs go by the signature's keys. No rewrite that can change a result is made. A flag that takes a name may be
    repeated.
    """
    from tfx_opt.converter.conversion_job import Converter

    check = next(iter(semantics.instrumentation(flags, asked_by="--check")), None)
    source, format = open_file(file, flags)
    read_options, target_options = options_from(flags, format.read_options), _target_options(output, flags)
    converter = Converter(
        output, _pipeline_options(flags), read_options, flags["target"], target_options, quantization_from(flags)
    )
    dump_pipeline(converter.pipeline, flags)
    page = None
    if flags["report"]:
        from tfx_opt.tools.view.report import Report

        page = Report()
    with showing_progress(converter.timer), check.saving_inputs() if check else nullcontext():
        conversion = converter.run(source, format, watchers=dumpers(flags), chronicle=page, check=check, warn=report)
    if page:
        write_pieces(flags["report"], [page.render(conversion)])
    if flags["mlir_timing"]:
        from tfx_opt.cli.tables import show_timing

        show_timing(converter.timer)
    if not flags["quiet"]:
        is_piped = "-" in (output, flags["report"]) or (is_stream(output) and not os.path.isdir(output))
        print(conversion, file=sys.stderr if is_piped else sys.stdout)


def _pipeline_options(flags: Flags) -> dict[str, Any]:
    lists = ("signatures", "keep_outputs", "new_inputs", "new_outputs")
    others = ("batch_size", "input_shapes", "bind", "strip_guards", "extra_passes")
    options = {name: tuple([each for text in flags[name] for each in text.split(",")]) for name in lists}
    return options | {name: flags[name] for name in others}


def _target_options(output: str, flags: Flags) -> dict[str, Any]:
    from tfx_opt.converter.targets import target_for

    target = target_for(output, flags["target"])
    options = target_options_from(flags, target.name) | range_options_from(flags)
    if target.takes_print_flags:
        printing = print_options_from(flags)
        options |= {
            name: getattr(printing, name) for name in format_named(DEFAULT).write_options if name not in target.options
        }
    return options


def main() -> None:
    run_command(command)
