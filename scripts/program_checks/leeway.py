"""Where a runtime's own kernels differ from TensorFlow's. The judge allows that, and nothing else.

docs/compatibility/results.md lists the same.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import tensorflow as tf
from tensorflow.python.framework import op_callbacks

from program_checks.programs import Line, Program, Scope


class Run(NamedTuple):
    """One run of one op in TensorFlow."""

    op: str
    operands: list[np.ndarray]
    results: list[np.ndarray]

    def takes(self, test: Callable[[np.ndarray], np.ndarray]) -> bool:
        return any(test(array).any() for array in self.operands if array.dtype.kind == "f")

    @property
    def is_finite(self) -> bool:
        return all(np.isfinite(array).all() for array in (*self.operands, *self.results))

    @property
    def is_empty(self) -> bool:
        return not all(array.size for array in (*self.operands[:1], *self.results))


_ORDERING = {"ArgMax", "ArgMin", "MaxPool", "MaxPool3D", "TopKV2", "UnsortedSegmentMax", "UnsortedSegmentMin"}
CRASH_WHEN_EMPTY = {"BROADCAST_TO", "LOG_SOFTMAX", "SOFTMAX", "TOPK_V2", "UNPACK"}
"""TFLite's builtins that fail, or crash its interpreter, on an empty tensor."""


def is_undefined(run: Run) -> bool:
    """TensorFlow's own result is an accident of its kernel: of the processor, or of where a number stands."""
    if run.op == "LRN":  # Its kernel multiplies by a band of ones, so a NaN spreads beyond its window.
        return not run.is_finite
    if run.op == "Cast":
        return run.results[0].dtype.kind == "i" and not run.is_finite
    return run.op in _ORDERING and run.takes(np.isnan)


def differs_in_xla(run: Run) -> bool:
    """XLA turns a product with a cast boolean into a selection, and its larger reductions may lose a NaN."""
    is_masked = run.op == "Mul" and not run.is_finite and any(np.isin(array, (0, 1)).all() for array in run.operands)
    return is_masked or is_undefined(run) or (run.op in ("Max", "Min") and run.takes(np.isnan))


def differs_in_tfl(run: Run) -> bool:
    """As in TFLite, our kernels of its maxima and minima lose a NaN or keep it by the order of their operands."""
    return is_undefined(run) or (run.op in ("Max", "Maximum", "Min", "Minimum") and run.takes(np.isnan))


def differs_in_tflite(run: Run) -> bool:
    """Its kernels clamp their results to finite numbers."""
    return not run.is_finite


def stops_tflite(run: Run) -> bool:
    """The call fails."""
    return run.op == "FloorDiv" and not run.operands[1].all()


class Leeway:
    """What TensorFlow ran for each line of each call."""

    def __init__(self, program: Program) -> None:
        self._lines = program.lines
        self._runs = [[_runs_of(line, scope) for line in program.lines] for scope in program.replay()]

    def meets(self, test: Callable[[Run], bool], call: int) -> bool:
        return any(test(run) for runs in self._runs[call] for run in runs)

    def after(self, test: Callable[[Run], bool], call: int) -> set[str]:
        """The lines of a call that depend on a run that passes the test, if only through a variable."""
        names: set[str] = set()
        for lines in self._runs[: call + 1]:
            names = {name for name in names if name.startswith("s")}
            for line, runs in zip(self._lines, lines):
                if line.operands & names or any(map(test, runs)):
                    names |= {line.name, *line.written}
        return names


def _runs_of(line: Line, scope: Scope) -> list[Run]:
    runs = []

    def note(op: str, operands: Sequence[Any], attributes: Any, results: Sequence[Any], *_: Any, **__: Any) -> None:
        runs.append(Run(tf.compat.as_str(op), _numbers(operands), _numbers(results)))

    op_callbacks.add_op_callback(note)
    try:
        scope[line.name] = eval(line.code, scope)
    finally:
        op_callbacks.remove_op_callback(note)
    return runs


def _numbers(values: Sequence[Any]) -> list[np.ndarray]:
    kept = [each for each in values if getattr(each, "dtype", None) not in (tf.resource, tf.variant)]
    return [np.asarray(each) for each in kept if not isinstance(each, tf.Variable)]
