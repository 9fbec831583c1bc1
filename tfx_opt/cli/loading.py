"""Turns a command's flags into a call of `load`."""

from __future__ import annotations

from tfx_opt.cli.format_flags import options_from
from tfx_opt.cli.options import Flags
from tfx_opt.cli.reporting import report_plain
from tfx_opt.dialects.builtin import Module
from tfx_opt.formats.access import input_format
from tfx_opt.formats.input_file import InputFile
from tfx_opt.formats.mlir import source_of
from tfx_opt.formats.op_definitions import decomposed
from tfx_opt.formats.registry import DEFAULT, Format
from tfx_opt.ir.locations import Source
from tfx_opt.text.parser import parse_module

_NEEDS_LIFTED, _UPGRADE = "tf-dialect-to-executor-v2", "tf-functionalize-control-flow"


def open_file(path: str, flags: Flags) -> tuple[InputFile, Format]:
    file: InputFile = InputFile(path, tell=lambda message: report_plain(f"{file.name}: {message}", "note"))
    return file, input_format(file, flags.get("input_format"))


def load_file(file: InputFile, format: Format, flags: Flags, **implied: object) -> Module:
    """The flags of other formats do nothing, as one command may read several."""
    from tfx_opt import load  # A run on text does without the API.

    implied |= {"entry": flags.get("entry"), "upgrade_for": _NEEDS_LIFTED if _lifts_graphs(flags) else None}
    return load(file, format=format.name, **options_from(flags, format.read_options, **implied))


def load_module(path: str, flags: Flags) -> Module:
    return load_file(*open_file(path, flags), flags)


def open_input(path: str, flags: Flags, **implied: object) -> Source | Module:
    """MLIR text comes back unparsed, so that it can be split first; any other format as a module."""
    file, format = open_file(path, flags)
    return source_of(file) if format.name == DEFAULT else load_file(file, format, flags, **implied)


def to_module(opened: Source | Module, flags: Flags) -> Module:
    if isinstance(opened, Module):
        return opened
    module = parse_module(opened, allow_unregistered=flags["allow_unregistered_dialect"])
    return decomposed(module, flags.get("op_definitions"))


def _lifts_graphs(flags: Flags) -> bool:
    passes = [flags.get("pass_pipeline") or "", *[name for name, _ in flags.get("pass_flags", ())]]
    return any(_NEEDS_LIFTED in each for each in passes) and not any(_UPGRADE in each for each in passes)
