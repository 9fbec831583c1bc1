"""Reads whatever file a command is given into a module."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import click

from tfx_opt.cli.streams import display_name, read_bytes
from tfx_opt.dialects.builtin import Module
from tfx_opt.ir.locations import Source
from tfx_opt.text.parser import parse_module
from tfx_opt.text.sources import decode

Command = TypeVar("Command", bound=Callable[..., Any])
Flags = Mapping[str, Any]
"""A command's parsed options, by their Python names."""


def input_options(command: Command) -> Command:
    """Add the options that `open_input` and `to_module` read."""
    return click.option(
        "--allow-unregistered-dialect", is_flag=True, help="Let ops, types and attributes of any dialect through."
    )(command)


def open_input(path: str, flags: Flags) -> Source | Module:
    """MLIR text comes back unparsed, so that it can be split first; any other format as a module."""
    return Source(decode(read_bytes(path)), display_name(path))


def to_module(opened: Source | Module, flags: Flags) -> Module:
    if isinstance(opened, Module):
        return opened
    return parse_module(opened, allow_unregistered=flags["allow_unregistered_dialect"])


def load_module(path: str, flags: Flags) -> Module:
    return to_module(open_input(path, flags), flags)
