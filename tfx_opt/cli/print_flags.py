"""The flags that say how IR is printed."""

from __future__ import annotations

import click

from tfx_opt.cli.options import Command, Flags, switch, with_options
from tfx_opt.text.printer import PrintOptions


def printing_options(command: Command) -> Command:
    """Add the options that `print_options_from` reads."""
    return with_options(
        command,
        switch("mlir-print-debuginfo", "Print locations."),
        switch("mlir-print-op-generic", "Print every op in generic form."),
        switch("mlir-print-local-scope", "Print no aliases."),
        click.option(
            "--mlir-elide-elementsattrs-if-larger",
            type=click.IntRange(0),
            metavar="N",
            help="Leave out larger constants.",
        ),
        click.option(
            "--mlir-print-elementsattrs-with-hex-if-larger",
            default=100,
            metavar="N",
            help="Print larger constants in hex; -1 never.",
        ),
    )


def print_options_from(flags: Flags) -> PrintOptions:
    hex_above = flags["mlir_print_elementsattrs_with_hex_if_larger"]
    return PrintOptions(
        generic=flags["mlir_print_op_generic"],
        debug_info=flags["mlir_print_debuginfo"],
        local_scope=flags["mlir_print_local_scope"],
        elide_above=flags["mlir_elide_elementsattrs_if_larger"],
        hex_above=None if hex_above < 0 else hex_above,
    )
