"""The public function that converts a model."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from types import NoneType
from typing import TYPE_CHECKING, Any

from tfx_opt.api import checked_path
from tfx_opt.converter.conversion_job import Converter
from tfx_opt.converter.quantization.settings import Settings
from tfx_opt.converter.summary import Converted
from tfx_opt.formats.access import input_format
from tfx_opt.formats.input_file import InputFile
from tfx_opt.ir.memory import collector_paused
from tfx_opt.support.arguments import require

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

Names = str | Sequence[str]


def convert(
    source: str | os.PathLike[str] | bytes,
    destination: str | os.PathLike[str],
    *,
    target: str | None = None,
    signatures: Names = (),
    batch_size: int | None = None,
    input_shapes: Mapping[str, Sequence[int | None]] = {},
    bind: Mapping[str, ArrayLike] = {},
    keep_outputs: Names = (),
    new_inputs: Names | Mapping[str, str] = (),
    new_outputs: Names | Mapping[str, str] = (),
    strip_guards: bool = False,
    extra_passes: str = "",
    target_options: Mapping[str, Any] = {},
    quantize: str | None = None,
    calibration: str | os.PathLike[str] | Mapping[str, ArrayLike] | None = None,
    calibration_method: str = "min-max",
    percentiles: Sequence[float] | None = None,
    op_set: str | None = None,
    per_tensor: bool = False,
    input_type: str = "float32",
    output_type: str = "float32",
    keep_float: Names = (),
    max_error: float | None = None,
    check: bool | Mapping[str, Any] = False,
    format: str | None = None,
    **options: Any,
) -> Converted:
    """Freeze and optimise a model and write it, as `tfx-convert` does. It prints nothing, and returns the summary.

    The name of `destination` chooses the target. `new_inputs` and `new_outputs` are layers, or layers by their new
    keys. `target_options` are those of the target's pipelines and writer, such as `{"flex_ops": True}` for TFLite.
    `quantize` is "int8", "dynamic", "weight-only" or "float16", and the keywords after it are the command's flags.
    `calibration` is an `.npz` file or its arrays. For each, a list of samples will do, which may differ in shape.
    `check` is true, or settings such as `{"inputs": arrays, "tolerance": 1e-3, "strict": True}`, as for
    `check_pipeline`. `format` and `options` are as for `load`. A model that cannot be converted raises
    `DiagnosticError`, and one that fails the check `SemanticsError`; then nothing has been written.
    """
    require("batch_size", batch_size, (int, NoneType))
    require("input_shapes", input_shapes, Mapping, "such as {'pixels': (1, None, None, 3)}")
    require("bind", bind, Mapping, "such as {'keep_prob': 1}")
    require("extra_passes", extra_passes, str)
    require("target_options", target_options, Mapping, "such as {'flex_ops': True}")
    require("check", check, (bool, Mapping))
    asked = {
        "signatures": _names("signatures", signatures),
        "batch_size": batch_size,
        "input_shapes": tuple([f"{key}={_sizes(shape)}" for key, shape in input_shapes.items()]),
        "bind": tuple([f"{key}={_json(value)}" for key, value in bind.items()]),
        "keep_outputs": _names("keep_outputs", keep_outputs),
        "new_inputs": _names("new_inputs", new_inputs),
        "new_outputs": _names("new_outputs", new_outputs),
        "strip_guards": bool(strip_guards),
        "extra_passes": extra_passes,
    }
    require("quantize", quantize, (str, NoneType), "such as 'int8'")
    require("input_type", input_type, str, "such as 'uint8'")
    require("output_type", output_type, str, "such as 'uint8'")
    require("max_error", max_error, (float, int, NoneType))
    require("op_set", op_set, (str, NoneType), "such as 'XLA'")
    require("calibration_method", calibration_method, str, "such as 'percentile'")
    require("percentiles", percentiles, (tuple, list, NoneType), "such as (0.1, 99.9)")
    for percentile in percentiles or ():
        require("each of percentiles", percentile, (float, int))
    if calibration is not None and not isinstance(calibration, Mapping):
        calibration = checked_path("calibration", calibration, "a path, or arrays by the keys of the inputs")
    quantization = Settings(
        quantize=quantize,
        calibration=calibration,
        calibration_method=calibration_method,
        percentiles=None if percentiles is None else tuple(percentiles),
        op_set=op_set,
        per_tensor=bool(per_tensor),
        input_type=input_type,
        output_type=output_type,
        keep_float=_names("keep_float", keep_float),
        max_error=max_error,
    )
    path = checked_path("destination", destination, "a path")
    converter = Converter(path, asked, options, target, target_options, quantization)
    file = InputFile(source if isinstance(source, bytes) else checked_path("source", source, "a path or bytes"))
    semantics = None
    if check is not False:
        from tfx_opt.interpreter.check import SemanticsCheck

        semantics = SemanticsCheck(**({} if check is True else check))
    with collector_paused(collect_first=True):
        return converter.run(file, input_format(file, format), check=semantics)


def _names(parameter: str, given: Names | Mapping[str, str]) -> tuple[str, ...]:
    require(parameter, given, Iterable, "give a name, or a list of names")
    if isinstance(given, Mapping):
        return tuple([f"{key}={name}" for key, name in given.items()])
    names = (given,) if isinstance(given, str) else tuple(given)
    for name in names:
        require(f"each of {parameter}", name, str)
    return names


def _sizes(shape: Sequence[int | None]) -> str:
    require("each of input_shapes", shape, Iterable, "such as (1, None, None, 3)")
    return shape if isinstance(shape, str) else ",".join(map(str, shape))


def _json(value: ArrayLike) -> str:
    import numpy as np

    def plain(item: object) -> object:
        require("each value of bind", item, (bytes, np.generic, np.ndarray), "or a number, a string or a list")
        return item.decode(errors="surrogateescape") if isinstance(item, bytes) else np.asarray(item).tolist()

    return json.dumps(value, default=plain)
