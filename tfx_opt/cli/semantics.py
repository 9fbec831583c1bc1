"""The flags of `--check-semantics`. The interpreter, and numpy with it, is loaded only if they ask for it."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from tfx_opt.cli.options import Command, Flags, switch, with_options

if TYPE_CHECKING:
    from tfx_opt.cli.semantics_report import ReportingCheck

_OPTIONS = [
    click.option("--check-strict", is_flag=True, help="Check the semantics, and fail if anything is left unchecked."),
    click.option("--check-inputs", metavar="IN.npz", help="Check on these inputs, and make up only the others."),
    click.option("--check-seed", type=click.IntRange(0), metavar="N", help="Seed the check's inputs."),
    click.option("--check-trials", type=click.IntRange(1), metavar="N", help="Try N sets of inputs; 3 by default."),
    click.option(
        "--check-tolerance",
        type=click.FloatRange(0),
        metavar="X",
        help="Let floats differ by X times a tensor's largest value; 1e-4 by default.",
    ),
    click.option(
        "--max-steps",
        "check_max_steps",
        type=click.IntRange(0),
        metavar="N",
        help="Give up checking after N iterations and calls; 10000 by default.",
    ),
    click.option("--check-save-inputs", metavar="FILE.npz", help="Where to save the inputs that show a difference."),
]


def semantics_options(command: Command) -> Command:
    """Add the options that `instrumentation` reads."""
    asking = switch("check-semantics", "Run each public function after every pass, and compare.")
    return with_options(command, asking, *_OPTIONS)


def conversion_options(command: Command) -> Command:
    """The same, for a command that checks what it wrote."""
    help = "Run the source and the result. If they differ, name the pass and the node, and write nothing."
    return with_options(command, click.option("--check", "check_semantics", is_flag=True, help=help), *_OPTIONS)


def instrumentation(flags: Flags, asked_by: str = "--check-semantics") -> list[ReportingCheck]:
    """The check, if the flags ask for it."""
    names = ("inputs", "seed", "trials", "tolerance", "max_steps", "save_inputs")
    settings = {name: value for name in names if (value := flags[f"check_{name}"]) is not None}
    if not flags["check_semantics"] and not flags["check_strict"]:
        if settings:
            raise click.UsageError(f"the options of the check do nothing without {asked_by}")
        return []
    from tfx_opt.cli.semantics_report import ReportingCheck

    return [ReportingCheck(strict=flags["check_strict"], **settings)]
