"""LLVM's way with flags, on top of click: one dash or two, and `--flag=false`."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import islice
from typing import Any

import click

from tfx_opt.cli.format_flags import add_format_flags
from tfx_opt.cli.outputs import check_outputs
from tfx_opt.pipeline.plugins import load_plugin_file
from tfx_opt.pipeline.unknown_names import typo_advice

_TRUTHS = {"true": True, "1": True, "false": False, "0": False}


class LLVMCommand(click.Command):
    """`bare_values` gives the value of each option that may also stand alone, like a flag."""

    def __init__(self, *arguments: Any, bare_values: Mapping[str, str] | None = None, **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        self.bare_values = bare_values or {}
        self.context_settings.setdefault("help_option_names", ["-h", "--help"])

    def other_flag(self, context: click.Context, name: str, value: str) -> bool:
        """Take a flag that is not among the command's options, or return False."""
        return False

    def other_flag_names(self) -> list[str]:
        return []

    def needs_format_flags(self, args: list[str]) -> bool:
        return True

    def invoke(self, ctx: click.Context) -> Any:
        check_outputs(self.name or "", ctx.params)
        return super().invoke(ctx)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if any(param.name == "load_pass_plugin" for param in self.params) and not ctx.resilient_parsing:
            _load_plugins(args)  # They come first, since their passes and their formats' options are flags.
            if self.needs_format_flags(args):
                add_format_flags(self)
        declared = [param for param in self.get_params(ctx) if isinstance(param, click.Option)]
        options = {
            spelling.lstrip("-"): (spelling, option)
            for option in declared
            for spelling in (*option.opts, *option.secondary_opts)
        }
        plain: list[str] = []
        words = iter(args)
        for word in words:
            name, equals, value = word.lstrip("-").partition("=")
            if word == "--":
                plain += [word, *words]
            elif word == "-" or not word.startswith("-"):
                plain.append(word)
            elif name in options:
                spelling, option = options[name]
                if option.is_flag:
                    plain += _switch(spelling, option, value if equals else "true")
                elif equals or name in self.bare_values:
                    plain += [spelling, value if equals else self.bare_values[name]]
                else:
                    plain += [spelling, *islice(words, 1)]
            elif word[1] in options and word[2:].isdigit():
                plain += [word[:2], word[2:]]
            elif not self.other_flag(ctx, name, value) and not ctx.resilient_parsing:
                known = [*[spelling for spelling, _ in options.values()], *[f"--{n}" for n in self.other_flag_names()]]
                raise click.UsageError(f"unknown command line argument '{word}'{typo_advice(f'--{name}', known)}")
        return super().parse_args(ctx, plain)


def _load_plugins(args: list[str]) -> None:
    for word, following in zip(args, [*args[1:], ""]):
        name, _, path = word.partition("=")
        if name in ("-load-pass-plugin", "--load-pass-plugin"):
            load_plugin_file(path or following)


def _switch(spelling: str, option: click.Option, value: str) -> list[str]:
    if value.lower() not in _TRUTHS:
        raise click.UsageError(f"{spelling} takes true or false, not '{value}'")
    opposites = option.secondary_opts if spelling in option.opts else option.opts
    return [spelling] if _TRUTHS[value.lower()] else opposites[:1]


class LLVMGroup(click.Group):
    """A command whose subcommands take flags in that way."""

    command_class = LLVMCommand

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        self.context_settings.setdefault("help_option_names", ["-h", "--help"])
