"""Reads the source of a conversion."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from tfx_opt.converter.targets import Target
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.tf.analysis.obstacles import PYTHON_OPS, Obstacle, python_call, refusal, undefined_op
from tfx_opt.formats.access import read_module
from tfx_opt.formats.graphdef.errors import UndefinedOpsError
from tfx_opt.formats.input_file import InputFile
from tfx_opt.formats.registry import Format
from tfx_opt.ir.diagnostics import Diagnostic, emit, handling_diagnostics
from tfx_opt.ir.locations import FileLoc

_BOUNDARY = ("inputs", "outputs", "control_outputs")


def read_source(
    file: InputFile, format: Format, options: Mapping[str, Any], target: Target, signatures: Sequence[str]
) -> Module:
    """Only what the target will hold is read, so the rest may have ops that are not defined."""
    if format.name == "tflite" and not target.takes_tflite:
        error = file.error(f"a TensorFlow Lite model cannot be converted to {target.description}")
        raise error.hint("convert the model that it was made from")
    implied: dict[str, Any] = {
        "all_signatures": not (target.is_graph or target.is_compiled),
        "skip_keras_copy": not (target.keeps_keras_copy or target.is_compiled),
        "prune": not options.get("as_function"),
    }
    if signatures and not any(map(options.get, _BOUNDARY)):
        implied["signatures"] = list(signatures)
    # A command passes `prune=False` when its flag is just not given.
    options = {name: value for name, value in options.items() if value is not False or name != "prune"}
    implied = {name: value for name, value in implied.items() if name in format.read_options}
    said: list[Diagnostic] = []
    try:
        with handling_diagnostics(said.append):
            return read_module(file, format, implied | options)
    except UndefinedOpsError as error:
        raise refusal(FileLoc(file.name, 0, 0), _obstacles(error)) from None
    finally:
        for diagnostic in said:
            diagnostic.message = diagnostic.message.replace("-tf-savedmodel-exported-names", "--signature")
            emit(diagnostic)


def _obstacles(error: UndefinedOpsError) -> Iterator[Obstacle]:
    cut = "-tf-input-arrays or -tf-output-arrays"
    for op, node, is_defined in error.nodes():
        if op in PYTHON_OPS:
            yield python_call(op, f"in node '{node}'", cut)
        elif not is_defined:
            yield undefined_op(op, f"in node '{node}'", cut)
