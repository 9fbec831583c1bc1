"""The flags of `--check-semantics`. The interpreter, and numpy with it, is loaded only if they ask for it."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from tfx_opt.cli.options import Command, Flags, with_options

if TYPE_CHECKING:
    from tfx_opt.cli.semantics_report import ReportingCheck

_OPTIONS = [
    click.option("--check-semantics", is_flag=True, help="Run each public function after every pass, and compare."),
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
    return with_options(command, *_OPTIONS)


def instrumentation(flags: Flags) -> list[ReportingCheck]:
    """The check, if the flags ask for it."""
    names = ("inputs", "seed", "trials", "tolerance", "max_steps", "save_inputs")
    settings = {name: value for name in names if (value := flags[f"check_{name}"]) is not None}
    if not flags["check_semantics"] and not flags["check_strict"]:
        if settings:
            raise click.UsageError("the options of the check do nothing without --check-semantics")
        return []
    from tfx_opt.cli.semantics_report import ReportingCheck

    return [ReportingCheck(strict=flags["check_strict"], **settings)]
