"""`tfx-opt`: read IR, run passes, print IR."""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import Any

import click

from tfx_opt import __version__
from tfx_opt.cli.flags import LLVMCommand
from tfx_opt.cli.job import Job
from tfx_opt.cli.loading import Command, Flags, input_options, open_input
from tfx_opt.cli.process import run_command
from tfx_opt.cli.streams import write_pieces
from tfx_opt.ir.locations import Source
from tfx_opt.pipeline.plan import Nest, parse_pipeline
from tfx_opt.pipeline.registry import MODULE, find_pass, is_pass, pass_names
from tfx_opt.text.sources import SPLIT_MARKER, split

_PASS_FLAGS = "tfx_opt.pass_flags"


class OptCommand(LLVMCommand):
    """Every pass is a flag too."""

    def other_flag(self, context: click.Context, name: str, value: str) -> bool:
        if is_pass(name):
            context.meta.setdefault(_PASS_FLAGS, []).append((name, value))
        return is_pass(name)

    def other_flag_names(self) -> list[str]:
        return pass_names()

    def format_help(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """Beside a pass's flag, `--help` describes that pass."""
        named = [find_pass(name) for name, _ in ctx.meta.get(_PASS_FLAGS, ())]
        if not named:
            super().format_help(ctx, formatter)
        for definition in named:
            with formatter.section(f"--{definition.name}"):
                formatter.write(f"{definition.description}\n\n")
                formatter.write_dl(
                    [(key, f"default: {value!r}") for key, value in definition.defaults.items()] or [("", "")]
                )


def _switch(name: str, help: str) -> Callable[[Command], Command]:
    return click.option(name, is_flag=True, help=help)


@click.command("tfx-opt", cls=OptCommand, bare_values={"split-input-file": SPLIT_MARKER, "verify-diagnostics": "all"})
@click.argument("file", default="-")
@click.option("-o", "output", default="-", metavar="FILE", help="Write here, and only if the run succeeds.")
@click.option("-p", "--pass-pipeline", metavar="PIPELINE", help="Such as 'builtin.module(func.func(cse),symbol-dce)'.")
@input_options
@click.option("--split-input-file", metavar="[=MARKER]", help="Process the chunks between '// -----' one by one.")
@click.option(
    "--verify-diagnostics",
    type=click.Choice(["all", "only-expected"]),
    metavar="[=only-expected]",
    help="Compare diagnostics with the input's 'expected-*' comments.",
)
@click.option("--verify-each/--no-verify-each", default=True, help="Verify after each pass, or only at the end.")
@_switch("--list-passes", "List the passes and their options.")
@_switch("--dump-pass-pipeline", "Print the pipeline that will run.")
@click.option("--mlir-print-ir-before", multiple=True, metavar="PASSES", help="Print the IR before these passes.")
@click.option("--mlir-print-ir-after", multiple=True, metavar="PASSES", help="Print the IR after these passes.")
@_switch("--mlir-print-ir-before-all", "Print the IR before each pass.")
@_switch("--mlir-print-ir-after-all", "Print the IR after each pass.")
@_switch("--mlir-print-ir-after-change", "Print it after a pass only if the pass changed it.")
@_switch("--mlir-print-ir-after-failure", "Print it after a pass only if the pass failed.")
@_switch("--mlir-print-ir-module-scope", "Print the whole module, not just the pass's function.")
@click.option("--mlir-print-ir-tree-dir", metavar="FOLDER", help="Print to files in this folder, not to stderr.")
@_switch("--mlir-timing", "Show where the time went.")
@_switch("--mlir-print-debuginfo", "Print locations.")
@_switch("--mlir-print-op-generic", "Print every op in generic form.")
@_switch("--mlir-print-local-scope", "Print no aliases.")
@click.option(
    "--mlir-print-op-on-diagnostic/--no-mlir-print-op-on-diagnostic", default=True, help="Show the op with its error."
)
@click.option(
    "--mlir-elide-elementsattrs-if-larger", type=click.IntRange(0), metavar="N", help="Leave out larger constants."
)
@click.option(
    "--mlir-print-elementsattrs-with-hex-if-larger",
    default=100,
    metavar="N",
    help="Print larger constants in hex; -1 never.",
)
@_switch("--mlir-disable-threading", "Accepted, and changes nothing: passes run on one thread.")
@click.version_option(__version__, message="%(prog)s %(version)s")
@click.pass_context
def command(context: click.Context, /, file: str, output: str, **flags: Any) -> int:
    """Run TensorFlow's graph passes on FILE, or on stdin, and print the result.

    Name passes in --pass-pipeline, or each as a flag: -symbol-dce, or with options
    -tf-executor-graph-pruning=ops-to-preserve=tf.A. Flags take one dash or two.
    --list-passes lists the passes, and --help beside a pass's flag describes it.
    """
    if flags["list_passes"]:
        from tfx_opt.cli.tables import list_passes

        list_passes()
        return 0
    pipeline = _pipeline(flags, context.meta.get(_PASS_FLAGS, []))
    if flags["dump_pass_pipeline"]:
        print(f"Pass Manager with {len(pipeline.items)} passes:\n{pipeline}", file=sys.stderr)
    job = Job(pipeline, flags)
    _process(job, file, output)
    if flags["mlir_timing"]:
        from tfx_opt.cli.tables import show_timing

        show_timing(job.timer)
    return job.failed


def _pipeline(flags: Flags, pass_flags: list[tuple[str, str]]) -> Nest:
    if flags["pass_pipeline"] is not None:
        if pass_flags:
            raise click.UsageError("'--pass-pipeline' option can't be used with individual pass options")
        return parse_pipeline(flags["pass_pipeline"], strict=True)
    pipeline = Nest(MODULE, [])
    for name, options in pass_flags:
        pipeline.add(name, options)
    return pipeline


def _process(job: Job, file: str, output: str) -> None:
    opened, marker = open_input(file, job.flags), job.flags["split_input_file"]
    pieces: list[str] = []
    for index, chunk in enumerate(split(opened, marker) if marker and isinstance(opened, Source) else [opened]):
        pieces += [f"{SPLIT_MARKER}\n"] if index else []
        if module := job.transform(chunk):
            pieces += job.print(module)
    if output == "-" or not job.failed:
        write_pieces(output, pieces)


def main() -> None:
    run_command(command)
