"""The flags that show a pipeline at work: the passes, the IR between them, and their times."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

import click

from tfx_opt.cli.options import Command, Flags, switch, with_options
from tfx_opt.cli.print_flags import print_options_from
from tfx_opt.pipeline.manager import Instrumentation
from tfx_opt.pipeline.plan import Nest
from tfx_opt.pipeline.registry import find_pass, pass_names

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem


def complete_pass(prefix: str, incomplete: str) -> list[CompletionItem]:
    from click.shell_completion import CompletionItem

    return [CompletionItem(prefix + name) for name in pass_names() if (prefix + name).startswith(incomplete)]


def complete_pipeline(context: click.Context, parameter: click.Parameter, incomplete: str) -> list[CompletionItem]:
    return complete_pass(incomplete[: max(map(incomplete.rfind, "(,")) + 1], incomplete)


def dump_options(command: Command) -> Command:
    """Add the options that `dump_pipeline` and `dumpers` read, and `--mlir-timing`."""
    return with_options(
        command,
        switch("dump-pass-pipeline", "Print the pipeline that will run."),
        click.option(
            "--mlir-print-ir-before",
            multiple=True,
            metavar="PASSES",
            shell_complete=complete_pipeline,
            help="Print the IR before these passes.",
        ),
        click.option(
            "--mlir-print-ir-after",
            multiple=True,
            metavar="PASSES",
            shell_complete=complete_pipeline,
            help="Print the IR after these passes.",
        ),
        switch("mlir-print-ir-before-all", "Print the IR before each pass."),
        switch("mlir-print-ir-after-all", "Print the IR after each pass."),
        switch("mlir-print-ir-after-change", "Print it after a pass only if the pass changed it."),
        switch("mlir-print-ir-after-failure", "Print it after a pass only if the pass failed."),
        switch("mlir-print-ir-module-scope", "Print the whole module, not just the pass's function."),
        click.option(
            "--mlir-print-ir-tree-dir", metavar="FOLDER", help="Print to files in this folder, not to stderr."
        ),
        switch("mlir-timing", "Show where the time went."),
    )


def dump_pipeline(pipeline: Nest, flags: Flags) -> None:
    if flags["dump_pass_pipeline"]:
        print(f"Pass Manager with {len(pipeline.items)} passes:\n{pipeline.outline()}\n", file=sys.stderr)


def dumpers(flags: Flags) -> list[Instrumentation]:
    asked = {name.removeprefix("mlir_print_ir_"): value for name, value in flags.items() if "_print_ir_" in name}
    if not any(asked.values()):
        return []
    from tfx_opt.pipeline.dumps import DumpRequest, IRDumper

    before, after = (
        {find_pass(name).name for names in asked[moment] for name in names.split(",")} for moment in ("before", "after")
    )
    request = DumpRequest(
        before,
        after,
        before_all=asked["before_all"],
        after_all=asked["after_all"],
        only_changes=asked["after_change"],
        only_failures=asked["after_failure"],
        module_scope=asked["module_scope"],
        folder=asked["tree_dir"],
    )
    return [IRDumper(request, print_options_from(flags))]
