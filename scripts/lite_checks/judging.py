"""Converts a SavedModel, and holds the file to TensorFlow's results in TFLite's interpreter.

A case is a folder with saved_model/, and calls.npz, whose keys are CALL/SIGNATURE/in/NAME and CALL/SIGNATURE/out/NAME.
"""

from __future__ import annotations

import io
import multiprocessing
import signal
import traceback
import warnings
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import tensorflow as tf
from check_tflite_files import BUILTIN
from tensorflow.lite.python import schema_py_generated as schema
from tensorflow.lite.python.convert_phase import ConverterError
from tensorflow.lite.tools.flatbuffer_utils import opcode_to_name

import tfx_opt

SIGNATURE = "serving_default"
TOLERANCE = 1e-3
"""Of a tensor's largest value."""
PATIENCE_SECONDS = 900

Tensors = dict[str, np.ndarray]
Result = TypeVar("Result")

_CHILDREN = multiprocessing.get_context("forkserver")
_CHILDREN.set_forkserver_preload(["tensorflow", "keras", "tensorflow.lite.tools.flatbuffer_utils"])
warnings.filterwarnings("ignore", module="tensorflow|keras")
tf.get_logger().setLevel("ERROR")


class Miss(Exception):
    pass


class Refused(Miss):
    """The converter said that it cannot, and wrote nothing."""


def isolated(function: Callable[..., Result], *arguments: Any) -> Result:
    """Call in a child process, since TFLite and TensorFlow's converter can abort."""
    with ProcessPoolExecutor(1, _CHILDREN, signal.alarm, (PATIENCE_SECONDS,)) as child:
        try:
            return child.submit(function, *arguments).result()
        except BrokenProcessPool:
            raise Miss(f"{function.__name__} aborted or hung") from None


def record_calls(folder: Path, calls: Sequence[tuple[Tensors, Tensors]]) -> None:
    arrays = {}
    for number, call in enumerate(calls):
        for side, tensors in zip(("in", "out"), call):
            arrays |= {f"{number}/{SIGNATURE}/{side}/{name}": array for name, array in tensors.items()}
    np.savez(folder / "calls.npz", **arrays)


def recorded_calls(folder: Path) -> list[tuple[Tensors, Tensors]]:
    calls: dict[str, tuple[Tensors, Tensors]] = {}
    for key, array in np.load(folder / "calls.npz").items():
        number, _, side, name = key.split("/")
        calls.setdefault(number, ({}, {}))[side == "out"][name] = array
    return list(calls.values())


def difference(expected: np.ndarray, actual: np.ndarray, tolerance: float = TOLERANCE) -> str | None:
    if (actual.shape, actual.dtype.kind) == (expected.shape, "O"):
        actual = actual.astype(expected.dtype)
    if (actual.shape, actual.dtype) != (expected.shape, expected.dtype):
        return f"is {actual.dtype}{list(actual.shape)}, not {expected.dtype}{list(expected.shape)}"
    if expected.dtype.kind in "fc":
        largest = np.abs(expected[np.isfinite(expected)]).max(initial=1e-2)
        wrong = ~np.isclose(actual, expected, rtol=0, atol=tolerance * largest, equal_nan=True)
    else:
        wrong = actual != expected
    if wrong.any():
        return f"has {actual[wrong][0]} for {expected[wrong][0]}, and {wrong.sum()} of {wrong.size} are wrong"
    return None


def interpret(file: Path) -> None:
    """Make all the recorded calls on one interpreter."""
    try:
        runner = tf.lite.Interpreter(str(file), experimental_op_resolver_type=BUILTIN).get_signature_runner(SIGNATURE)
        for number, (inputs, expected) in enumerate(recorded_calls(file.parent)):
            results = runner(**inputs)
            if results.keys() != expected.keys():
                raise Miss(f"the outputs are {sorted(results)}, not {sorted(expected)}")
            for name in expected:
                if wrong := difference(expected[name], results[name]):
                    raise Miss(f"WRONG RESULT: in call {number}, {name} {wrong}")
    except (ValueError, RuntimeError) as error:
        raise Miss(f"the interpreter failed: {error}") from None


def convert_with_tensorflow(folder: Path) -> None:
    try:
        with redirect_stdout(io.StringIO()):
            data = tf.lite.TFLiteConverter.from_saved_model(str(folder / "saved_model")).convert()
    except ConverterError:
        raise Refused("TensorFlow does not convert it to builtins") from None
    (folder / "float.tflite").write_bytes(data)
    interpret(folder / "float.tflite")


def reference_file(folder: Path) -> Path | None:
    """TensorFlow's own conversion, if that runs and is right. It is made once."""
    file, failure = folder / "float.tflite", folder / "no-reference.txt"
    if not (file.exists() or failure.exists()):
        try:
            isolated(convert_with_tensorflow, folder)
        except Miss as miss:
            failure.write_text(f"{miss}\n")
    return None if failure.exists() else file


def ops_in(file: Path) -> Counter[str]:
    model = schema.ModelT.InitFromObj(schema.Model.GetRootAs(file.read_bytes()))
    return Counter(opcode_to_name(model, op.opcodeIndex) for graph in model.subgraphs for op in graph.operators or ())


def convert(folder: Path) -> Path:
    file = folder / "ours.tflite"
    try:
        tfx_opt.convert(folder / "saved_model", file)
    except tfx_opt.DiagnosticError as error:
        raise Refused(str(error)) from None
    except Exception:
        raise Miss(traceback.format_exc(limit=-4)) from None
    return file


def judge(folder: Path, *, extra_ops: int | None) -> bool:
    """Raise `Miss` unless our file is right. False if there is none, and TensorFlow has none that works either.

    `extra_ops` is how many more than TensorFlow's file it may have, or None for any number.
    """
    try:
        file = convert(folder)
    except Refused:
        if reference_file(folder):
            raise
        return False
    isolated(interpret, file)
    if extra_ops is not None and (reference := reference_file(folder)):
        ours, theirs = ops_in(file), ops_in(reference)
        if ours.total() > theirs.total() + extra_ops:
            raise Miss(f"{ours.total()} ops for {theirs.total()}: {dict(ours - theirs)} for {dict(theirs - ours)}")
    return True
