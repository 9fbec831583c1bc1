"""The commands and their flags, as click declares them."""

from __future__ import annotations

import inspect
import pkgutil
import tomllib
from collections.abc import Iterator
from pathlib import Path

import click

from reference_pages.markdown import table
from tfx_opt.cli.format_flags import add_format_flags

PROJECT = Path(__file__).resolve().parents[2] / "pyproject.toml"
INTRODUCTION = """\
# Commands

Flags take one dash or two, and a switch takes `=false`. Each command also has `--help` and `--version`. A file may
be MLIR text or bytecode, a GraphDef, a SavedModel's folder, a checkpoint's `.meta` file, a `.tflite` or a `.bef`;
`-` is stdin or stdout.
[Files, messages and limits](../guide/files.md) has what else they share.
"""

Row = tuple[str, str]


def commands() -> Iterator[tuple[str, click.Command]]:
    for name, entry_point in tomllib.loads(PROJECT.read_text(encoding="utf-8"))["project"]["scripts"].items():
        module = pkgutil.resolve_name(f"tfx_opt.cli.{entry_point.partition(':')[2]}")
        found = [value for value in vars(module).values() if isinstance(value, click.Command)]
        command = next((each for each in found if isinstance(each, click.Group)), found[0])
        yield name, command
        for word, subcommand in sorted(getattr(command, "commands", {}).items()):
            yield f"{name} {word}", subcommand


def flag_rows(command: click.Command) -> list[Row]:
    context = click.Context(command)
    add_format_flags(command)
    options = [each for each in command.params if isinstance(each, click.Option) and "--version" not in each.opts]
    return [(f"`{record[0]}`", record[1]) for option in options if (record := option.get_help_record(context))]


def page() -> list[str]:
    found = dict(commands())
    rows = {name: flag_rows(command) for name, command in found.items()}
    readers = [name for name in found if any(flag.startswith("`--tf-") for flag, _ in rows[name])]
    shared = [row for row in rows[readers[0]] if all(row in rows[name] for name in readers)]
    shared = [row for row in shared if row[0] != "`-o FILE`"]

    lines = [INTRODUCTION]
    for name, command in found.items():
        usage = " ".join([name, *command.collect_usage_pieces(click.Context(command))])
        lines += [f"{'###' if ' ' in name else '##'} {name}", "", f"`{usage}`", ""]
        lines += [inspect.cleandoc(command.help or ""), ""]
        if own := [row for row in rows[name] if name not in readers or row not in shared]:
            lines += table(["Flag", "Meaning"], own)
        if name in readers:
            lines += ["It also takes the [flags for reading a model](#flags-for-reading-a-model).", ""]
    return [*lines, "## Flags for reading a model", "", *table(["Flag", "Meaning"], shared)]
