"""The flags of `tf_tfl_translate`, with which `tfx-convert` steers a conversion to TensorFlow Lite."""

from __future__ import annotations

from typing import Any

import click

from tfx_opt.cli.options import Command, Flags, switch, with_options

_SWITCHES = {
    "emit-select-tf-ops": ("flex_ops", "Write tf ops that have no builtin as Flex ops, which TensorFlow runs."),
    "emit-custom-ops": ("custom_ops", "Write them as custom ops, for which the app has kernels."),
    "unfold_batchmatmul": ("unfold_batchmatmul", "Write a batched product as several fully-connected ops."),
    "enable-dynamic-update-slice": ("dynamic_update_slice", "Write into a tensor list with DYNAMIC_UPDATE_SLICE."),
    "legalize-custom-tensor-list-ops": ("custom_tensor_lists", "Write tensor lists as TFLite's custom ops."),
    "preserve-assert-op": ("preserve_assert", "Keep tf.Assert, as a Flex op."),
    "unfold-large-splat-constant": ("unfold_splats", "Write a large constant of one value as a FILL."),
    "reduce-type-precision": ("reduce_type_precision", "Store int8 weights in 4 bits where they fit."),
    "strip-debug-info": ("strip_names", "Number the inner tensors of a TFLite model."),
    "use-buffer-offset": ("buffer_offsets", "Put weights after the flatbuffer."),
}
_IGNORED = (
    "guarantee-all-funcs-one-use",
    "convert_tf_while_to_tfl_while",
    "savedmodel-signaturedefs-to-mlir",
    "savedmodel-objectgraph-to-mlir",
    "input-mlir",
    "mlir-pretty-debuginfo",
)
"""These ask for what is done anyway, or say what the source is, which the file shows. The last is cosmetic."""


def lite_options(command: Command) -> Command:
    """Add the options that `target_options_from` reads."""
    return with_options(
        command,
        switch("output-mlir", "Write the TFLite model as MLIR text: the target tfl."),
        click.option(
            "--emit-builtin-tflite-ops/--no-emit-builtin-tflite-ops",
            default=True,
            help="Turn tf ops into TFLite's builtins.",
        ),
        *[switch(flag, help) for flag, (_, help) in _SWITCHES.items()],
        *[click.option(f"--{flag}", is_flag=True, hidden=True) for flag in _IGNORED],
    )


def with_translator_defaults(flags: Flags) -> dict[str, Any]:
    """`tf_tfl_translate` writes a flatbuffer to stdout, unless it is told otherwise."""
    output = flags["output"] or ("-" if flags["tf_output_arrays"] or flags["output_mlir"] else flags["output"])
    if flags["output_mlir"] and flags["target"] not in (None, "tflite", "tfl"):
        raise click.UsageError(f"--output-mlir is for a TFLite model, but --target is {flags['target']}")
    target = "tfl" if flags["output_mlir"] else flags["target"] or ("tflite" if output == "-" else None)
    return {"output": output, "target": target}


def target_options_from(flags: Flags, target: str) -> dict[str, Any]:
    """Those that were given. It is an error if `target` is no TFLite model."""
    named = {flag: row[0] for flag, row in _SWITCHES.items()}
    given = {flag: value for flag in named if (value := flags[flag.replace("-", "_")])}
    options = {named[flag]: value for flag, value in given.items()}
    if not flags["emit_builtin_tflite_ops"]:
        given["emit-builtin-tflite-ops"] = options["builtin_ops"] = False
    if target not in ("tflite", "tfl"):
        if given:
            raise click.UsageError(f"--{next(iter(given))} is for a TFLite model: end the output's name in .tflite")
        return {}
    if flags["tf_upgrade_legacy"] is False:
        options["upgrade_legacy"] = False
    return options
