"""Declaring options that several commands share."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., Any])
Flags = Mapping[str, Any]
"""A command's parsed options, by their Python names."""


def switch(name: str, help: str) -> Callable[[Command], Command]:
    """The option `--name`, which takes no value."""
    return click.option(f"--{name}", is_flag=True, help=help)


def with_options(command: Command, *options: Callable[[Command], Command]) -> Command:
    """Add the options, for `--help` to list in this order."""
    for option in reversed(options):
        command = option(command)
    return command


def safe_option(command: Command) -> Command:
    return switch("safe", "Leave out every rewrite of TensorFlow's that can change a result.")(command)
