"""The flags that the options of the formats become, and the way back."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import click

from tfx_opt.cli.options import Command, Flags, with_options
from tfx_opt.formats.options import Option
from tfx_opt.formats.registry import DEFAULT, FORMATS, Format, all_formats, known_formats
from tfx_opt.pipeline.option_types import OptionType, type_for


def input_options(command: Command) -> Command:
    """Add the flags of a command that reads a module."""
    return _input_options(command, known_formats())


def text_input_options(command: Command) -> Command:
    """The same, for a command that mostly reads MLIR text: the other formats' flags wait for `add_format_flags`."""
    return _input_options(command, [format for format in [FORMATS.get(DEFAULT)] if format])


def _input_options(command: Command, formats: list[Format]) -> Command:
    return with_options(
        command,
        click.option("--input-format", metavar="FORMAT", help="Read this format, whatever the file looks like."),
        click.option(
            "--load-pass-plugin",
            multiple=True,
            metavar="FILE.py",
            help="Add the passes, rules, dialects and formats of a Python file.",
        ),
        *[click.option(name, **settings) for name, settings in _flags(formats, writes=False)],
    )


def output_options(command: Command) -> Command:
    """Add the flags of a command that writes one."""
    return click.option("--output-format", metavar="FORMAT", help="Write this format, whatever the file's name.")(
        command
    )


def add_format_flags(command: click.Command) -> None:
    """Add those that the command was declared without, such as a plugin's."""
    names = {parameter.name for parameter in command.params}
    if "input_format" in names:
        for name, settings in _flags(all_formats(), writes="output_format" in names, taken=names):
            command.params.append(click.Option([name], **settings))


def options_from(flags: Flags, options: Mapping[str, Option], **implied: object) -> dict[str, Any]:
    """Those of a format's `options` that the flags give, or that the command implies."""
    given = {name: value for name, value in implied.items() if name in options}
    for option in options.values():
        if option.flag.name is not None and (value := flags.get(_key(option.flag.name))) is not None:
            given[option.name] = value
    return given


def _key(flag: str) -> str:
    return flag.replace("-", "_")


def _flags(formats: list[Format], writes: bool, taken: Iterable[str | None] = ()) -> Iterator[tuple[str, Any]]:
    seen = set(taken)
    for format in sorted(formats, key=lambda format: format.name != DEFAULT):
        for option in [*format.read_options.values(), *(format.write_options.values() if writes else ())]:
            name = option.flag.name
            if name is not None and _key(name) not in seen:
                seen.add(_key(name))
                yield from _flag(name, option)


def _flag(name: str, option: Option) -> Iterator[tuple[str, Any]]:
    """Nothing, for an option that cannot be given as text."""
    settings: dict[str, Any] = {"help": option.flag.help, "metavar": option.flag.metavar}
    if option.annotation is bool and not option.default:
        yield f"--{name}", settings | {"is_flag": True}
    elif option.annotation in (bool, bool | None):
        yield f"--{name}/--no-{name}", settings | {"default": option.default}
    elif option.accepts(""):
        yield f"--{name}", settings | {"multiple": option.flag.repeats}
    elif kind := type_for(option.annotation, option.default):
        yield f"--{name}", settings | {"type": _Value(kind)}


class _Value(click.ParamType):  # type: ignore[type-arg,unused-ignore]
    """Read as the option of a pass is."""

    name = "value"

    def __init__(self, kind: OptionType) -> None:
        self._kind = kind

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        kind = self._kind
        try:
            return kind.container(list(map(kind.convert, value.split(",")))) if kind.container else kind.convert(value)
        except ValueError:
            self.fail(f"'{value}' is not {kind.description}", param, ctx)
