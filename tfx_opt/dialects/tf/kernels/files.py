"""Reading the files that a run is allowed to."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from tfx_opt.dialects.tf.ops.vocabulary import read_regular_file
from tfx_opt.ir.spelling import from_bytes
from tfx_opt.kernels.registry import Folds, kernel
from tfx_opt.kernels.state import RunState
from tfx_opt.numerics.arrays import Array
from tfx_opt.numerics.errors import KernelError, UnsupportedError

Contents = TypeVar("Contents")


def read_if_allowed(read: Callable[[str], Contents], path: str, state: RunState) -> Contents:
    if state.may_read and not state.may_read(path):
        raise UnsupportedError(
            f"may not read '{path}': a run opens only the model's assets, its folder and the files given as inputs"
        )
    try:
        return read(path)
    except OSError as error:
        raise KernelError(f"cannot read '{path}': {error.strerror}") from None


@kernel("tf.ReadFile", folds=Folds.NEVER)
def read_file(filename: bytes, *, state: RunState) -> Array:
    return np.array(read_if_allowed(read_regular_file, from_bytes(filename), state), object)
