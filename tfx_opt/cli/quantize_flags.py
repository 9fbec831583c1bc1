"""The flags with which `tfx-convert` quantizes."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from tfx_opt.cli.options import Command, Flags, switch, with_options

if TYPE_CHECKING:
    from tfx_opt.converter.quantization.settings import Settings

_PORT_TYPES = click.Choice(["float32", "int8", "uint8"])


def quantize_options(command: Command) -> Command:
    """Add the options that `quantization_from` reads."""
    return with_options(
        command,
        click.option(
            "--quantize",
            type=click.Choice(["dynamic", "float16", "int8"]),
            help="Store the weights as int8 or as float16, or compute in int8.",
        ),
        click.option(
            "--calibration",
            metavar="DATA.npz",
            help="Typical inputs, by key or SIGNATURE/KEY, with the samples along an extra first axis.",
        ),
        switch("per-tensor", "Give weights one scale, not one for each channel."),
        click.option("--input-type", type=_PORT_TYPES, default="float32", help="What an int8 model takes for floats."),
        click.option("--output-type", type=_PORT_TYPES, default="float32", help="What it gives for floats."),
        click.option("--keep-float", multiple=True, metavar="LAYER", help="Do not quantize this layer or node."),
        click.option(
            "--max-error",
            type=float,
            metavar="X",
            help="Keep the worst layers in float, until no output's error on the calibration data is over X.",
        ),
    )


def quantization_from(flags: Flags) -> Settings:
    from tfx_opt.converter.quantization.settings import Settings

    names = tuple([name for text in flags["keep_float"] for name in text.split(",")])
    return Settings(**{name: flags[name] for name in Settings._fields})._replace(keep_float=names)
