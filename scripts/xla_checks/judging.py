"""Converts a SavedModel to StableHLO and to HLO, and holds both to TensorFlow's results in XLA.

A case is a folder, as for `lite_checks.judging`.
"""

from __future__ import annotations

import traceback
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import tensorflow as tf
from lite_checks.judging import SIGNATURE, Miss, Refused, Tensors, difference, isolated, recorded_calls

import tfx_opt
from tfx_opt.converter.summary import Converted
from tfx_opt.dialects.tf.ops.tf_saved_model import global_tensors
from tfx_opt.ir.symbols import symbol_name
from tfx_opt.numerics.constants import to_array

Call = Callable[[Sequence[np.ndarray]], list[np.ndarray]]

_VARIABLE = "variable "


def convert(folder: Path, name: str, like: Tensors | None = None) -> tuple[Path, list[str]]:
    """The file, and the names of the variables that it takes. `like` are inputs whose shapes it is to have."""
    shapes = {key: array.shape for key, array in (like or {}).items() if array.ndim}
    try:
        converted = tfx_opt.convert(folder / "saved_model", folder / name, input_shapes=shapes)
    except tfx_opt.DiagnosticError as error:
        raise Refused(str(error)) from None
    except Exception:
        raise Miss(traceback.format_exc(limit=-4)) from None
    return folder / name, variables_of(converted)


def variables_of(converted: Converted) -> list[str]:
    keys = converted.after.signatures[SIGNATURE].inputs
    return [key.removeprefix(_VARIABLE) for key in keys if key.startswith(_VARIABLE)]


def first_values(saved_model: Path, variables: list[str]) -> list[np.ndarray]:
    stored = global_tensors(tfx_opt.load(saved_model)) if variables else ()
    values = {symbol_name(tensor): tensor.value for tensor in stored}
    return [to_array(values[name]) for name in variables]


def replay(call: Call, folder: Path, variables: list[str], is_fixed: bool) -> None:
    """Make the recorded calls in turn, each with the variables that the last has left.

    A program of fixed shapes stops at the first call that has others.
    """
    state, calls = first_values(folder / "saved_model", variables), recorded_calls(folder)
    for number, (inputs, expected) in enumerate(calls):
        if is_fixed and any(array.shape != calls[0][0][key].shape for key, array in inputs.items()):
            break
        results = call([*[inputs[key] for key in sorted(inputs)], *state])
        if len(results) != len(expected) + len(state):
            raise Miss(f"it has {len(results)} results, not {len(expected) + len(state)}")
        for key, result in zip(sorted(expected), results):
            if wrong := difference(expected[key], result):
                raise Miss(f"WRONG RESULT: in call {number}, {key} {wrong}")
        state = results[len(expected) :]


def replay_in_xla(file: Path, variables: list[str], is_fixed: bool) -> None:
    from xla_checks.running import XlaProgram, read_program  # TFLite's checks need no jaxlib.

    try:
        replay(XlaProgram(read_program(file)), file.parent, variables, is_fixed)
    except Exception as error:  # The parsers and the compiler raise unrelated types.
        raise Miss(f"{file.name}: {str(error)[:600]}") from None


def compile_with_tensorflow(folder: Path) -> None:
    (inputs, _), *_ = recorded_calls(folder)
    model = tf.saved_model.load(str(folder / "saved_model"))
    compiled = tf.function(lambda feeds: model.signatures[SIGNATURE](**feeds), jit_compile=True, autograph=False)
    try:
        compiled(inputs)  # As arguments: constants would be folded through ops that XLA lacks.
    except (tf.errors.OpError, ValueError):
        raise Refused("TensorFlow does not compile it") from None


def tensorflow_compiles(folder: Path) -> bool:
    try:
        isolated(compile_with_tensorflow, folder)
    except Miss:
        return False
    return True


def judge_in_xla(folder: Path) -> bool:
    """Raise `Miss` unless our files are right. False if there are none, and TensorFlow cannot compile it either."""
    (first, _), *_ = recorded_calls(folder)
    try:
        replay_in_xla(*convert(folder, "ours.hlo", first), is_fixed=True)
    except Refused as refusal:
        if tensorflow_compiles(folder):
            raise
        print(f"{folder.name} is refused, as by TensorFlow: {_summary(refusal)}", flush=True)
        return False
    try:
        replay_in_xla(*convert(folder, "ours.stablehlo.mlir"), is_fixed=False)
    except Refused as refusal:
        if "--input-shape" not in str(refusal):
            raise
        print(f"{folder.name} needs fixed sizes: {_summary(refusal)}", flush=True)
    return True


def _summary(refusal: Refused) -> str:
    return " ".join(str(refusal).partition("error:")[2].partition("hint:")[0].split())[:250]
