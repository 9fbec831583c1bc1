"""Turns a command's flags into the writing of a module."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from tfx_opt.cli.format_flags import options_from
from tfx_opt.cli.options import Flags
from tfx_opt.dialects.builtin import Module
from tfx_opt.formats.access import write_module
from tfx_opt.formats.registry import Format

if TYPE_CHECKING:
    from tfx_opt.cli.semantics_report import ReportingCheck

GRAPH_FORMATS = ("graphdef", "graphdef-text")


def save_module(module: Module, path: str, format: Format, flags: Flags, checks: Sequence[ReportingCheck] = ()) -> None:
    """Unlike `save`, this runs no pass that the user did not name, and takes the module as verified."""

    def check_export(data: bytes) -> None:
        from tfx_opt.formats.graphdef.files import op_defs_from

        for check in checks:
            check.check_export(module, data, path, op_defs_from(flags.get("tf_custom_opdefs", ())))

    options = options_from(flags, format.write_options, lower=False)
    write_module(module, path, format, options, check_export if checks and format.name in GRAPH_FORMATS else None)
