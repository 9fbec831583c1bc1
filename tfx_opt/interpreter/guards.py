"""The ops whose job is to stop a run, and inputs that may make them do so."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import islice

import numpy as np

from tfx_opt.interpreter.conversion import Tensors
from tfx_opt.interpreter.errors import CannotRunError, RunError
from tfx_opt.interpreter.inputs import Inputs
from tfx_opt.kernels import GUARDS
from tfx_opt.numerics.dtypes import Kind, kind_of

_BAD_VALUES = {Kind.FLOAT: (np.nan, np.inf, -np.inf, 0, 1e4, -1e4), Kind.INTEGER: (-1, 0, 100)}
_MOST_SPOILED = 12


def is_guard_failure(error: RunError) -> bool:
    return error.op.name in GUARDS and not isinstance(error, CannotRunError)


def has_guard(inputs: Inputs) -> bool:
    return any(name in GUARDS for name in {op.name for op in inputs.ops})


def spoiled(inputs: Mapping[str, Tensors]) -> Iterator[tuple[str, dict[str, Tensors]]]:
    """Copies of the inputs with one of them full of a bad value, each with a phrase that says so."""
    arrays = {name: array for name, array in inputs.items() if isinstance(array, np.ndarray)}
    numbers = (name for name, array in arrays.items() if array.size and kind_of(array.dtype) in _BAD_VALUES)
    for name in islice(numbers, _MOST_SPOILED):
        array = arrays[name]
        for value in _BAD_VALUES[kind_of(array.dtype)]:
            bad = np.broadcast_to(np.array(value).astype(array.dtype), array.shape)
            yield f" when '{name}' is {bad.flat[0]}", {**inputs, name: bad}
