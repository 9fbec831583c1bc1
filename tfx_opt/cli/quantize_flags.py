"""The flags with which `tfx-convert` quantizes."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from tfx_opt.cli.options import Command, Flags, switch, with_options

if TYPE_CHECKING:
    from tfx_opt.converter.quantization.settings import Settings

_PORT_TYPES = click.Choice(["float32", "int8", "uint8"])
_WEIGHT_MODES = {"NONE": None, "INT8": "dynamic", "FLOAT16": "float16"}
_IS_SIGNED = {"DT_FLOAT": None, "DT_QINT8": True, "DT_INT8": True, "DT_QUINT8": False, "DT_UINT8": False}


def quantize_options(command: Command) -> Command:
    """Add the options that `quantization_from` and `range_options_from` read."""
    return with_options(
        command,
        click.option(
            "--quantize",
            type=click.Choice(["dynamic", "weight-only", "float16", "int8"]),
            help="int8 computes in int8, dynamic finds its scales as it runs, and the others only shrink the weights.",
        ),
        click.option(
            "--calibration",
            metavar="DATA.npz",
            help="Typical inputs, by key or SIGNATURE/KEY, with the samples along an extra first axis.",
        ),
        click.option(
            "--calibration-method",
            default="min-max",
            metavar="METHOD",
            help="How ranges are chosen: min-max, average-min-max, percentile, mse-bruteforce, mse-max-frequency or "
            "mse-symmetric.",
        ),
        click.option(
            "--percentiles",
            metavar="LOW,HIGH",
            help="For that method. By default 0.001,99.999.",
        ),
        click.option(
            "--op-set",
            metavar="OPS",
            help="The ops of a quantized SavedModel or frozen graph: TF, XLA, UNIFORM_QUANTIZED or STABLEHLO.",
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
        click.option(
            "--weight_quantization",
            type=click.Choice(list(_WEIGHT_MODES), case_sensitive=False),
            help="The same as --quantize dynamic or float16.",
        ),
        click.option(
            "--tf-inference-type",
            type=click.Choice(list(_IS_SIGNED)),
            help="Compute in this type, with integer inputs and outputs, by the model's own ranges and these:",
        ),
        click.option("--tf-input-min-values", metavar="NUMBERS", help="The least value of each input."),
        click.option("--tf-input-max-values", metavar="NUMBERS", help="The greatest."),
        click.option("--quant-stats", metavar="FILE", help="The ranges of other nodes, as a QuantizationInfo in text."),
        switch("emit-quant-adaptor-ops", "Keep the inputs and outputs float under -tf-inference-type."),
    )


def quantization_from(flags: Flags) -> Settings:
    from tfx_opt.converter.quantization.settings import Settings

    names = tuple([name for text in flags["keep_float"] for name in text.split(",")])
    return Settings(**{name: flags[name] for name in Settings._fields})._replace(
        quantize=_mode(flags), keep_float=names, percentiles=_percentiles(flags["percentiles"])
    )


def _percentiles(text: str | None) -> tuple[float, ...] | None:
    try:
        return None if text is None else tuple(map(float, text.split(",")))
    except ValueError:
        raise click.UsageError(f"--percentiles takes two numbers, such as 0.1,99.9, not '{text}'") from None


def _mode(flags: Flags) -> str | None:
    asked = {
        "--quantize": flags["quantize"],
        "--weight_quantization": _WEIGHT_MODES.get(flags["weight_quantization"]),
        "--tf-inference-type": None if _IS_SIGNED.get(flags["tf_inference_type"]) is None else "int8",
    }
    given = {flag: mode for flag, mode in asked.items() if mode}
    if len(given) > 1:
        raise click.UsageError(f"give only one of {' and '.join(given)}")
    return next(iter(given.values()), None)


def range_options_from(flags: Flags) -> dict[str, Any]:
    """The options of the target that `-tf-inference-type` and its companions stand for."""
    signed = _IS_SIGNED.get(flags["tf_inference_type"])
    if signed is None:
        for name in ("tf_input_min_values", "tf_input_max_values", "quant_stats", "emit_quant_adaptor_ops"):
            if flags[name]:
                raise click.UsageError(f"--{name.replace('_', '-')} needs -tf-inference-type=DT_QINT8 or DT_QUINT8")
        return {}
    if flags["calibration"] is not None:
        raise click.UsageError("--calibration goes with --quantize int8: -tf-inference-type takes the ranges as given")
    lows, highs = _listed(flags["tf_input_min_values"]), _listed(flags["tf_input_max_values"])
    if len(lows) != len(highs):
        raise click.UsageError(
            f"-tf-input-min-values has {len(lows)} numbers, but -tf-input-max-values has {len(highs)}"
        )
    return {
        "signed": signed,
        "float_ports": flags["emit_quant_adaptor_ops"],
        "input_ranges": ",".join([f"{low}|{high}" for low, high in zip(lows, highs)]),
        "statistics": flags["quant_stats"] or "",
    }


def _listed(text: str | None) -> list[str]:
    return [part.strip() for part in text.split(",")] if text else []
