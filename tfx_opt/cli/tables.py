"""Draws tables, such as those of the passes and of where the time went."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

from rich.console import Console
from rich.table import Table
from rich.text import Text

if TYPE_CHECKING:
    from tfx_opt.pipeline.timing import Timer

_PIPE_WIDTH = 400  # Wide enough that grep finds each row on one line.


def print_table(table: Table) -> None:
    """On stdout, with no spaces at the ends of lines."""
    console = Console(width=None if sys.stdout.isatty() else _PIPE_WIDTH)
    with console.capture() as drawn:
        console.print(table)
    sys.stdout.writelines(f"{line.rstrip()}\n" for line in drawn.get().splitlines())


def list_passes() -> None:
    from tfx_opt.pipeline.options import spell_options
    from tfx_opt.pipeline.registry import find_pass, pass_names

    table = Table("Pass", "Runs on", "What it does", box=None, pad_edge=False)
    table.columns[0].no_wrap = table.columns[1].no_wrap = True
    for definition in map(find_pass, pass_names()):
        options = [
            spell_options({}, {key: value}) or f"{key}={'...' if value is None else 'a,b'}"
            for key, value in definition.defaults.items()
        ]
        summary = Text.assemble(definition.summary, (f" {{{' '.join(options)}}}" if options else "", "dim"))
        table.add_row(Text(definition.name, "bold"), definition.anchor or "(pipeline)", summary)
    print_table(table)


def show_timing(timer: Timer) -> None:
    total = max(timer.total, sum(timer.seconds.values()))  # Workers run side by side.
    table = Table("Wall time", "Share", "Name", title="Execution time report", box=None, pad_edge=False)
    table.columns[0].justify = table.columns[1].justify = "right"
    for name, seconds in [*timer.seconds.items(), ("Rest", total - sum(timer.seconds.values())), ("Total", total)]:
        table.add_row(f"{seconds:.4f} s", f"{seconds / total:.1%}", Text(name))
    Console(stderr=True, width=None if sys.stderr.isatty() else _PIPE_WIDTH).print(table)
