"""Trials on NaNs and infinities, for functions that compare floats: `not x < y` is `x >= y` on all other numbers.

Sound rewrites may turn an infinity into a NaN, and some kernels leave open what they make of a NaN. A run that meets
either is no evidence, and nor is one that fails.
"""

from __future__ import annotations

import zlib
from collections.abc import Container, Iterator, Mapping

import numpy as np

from tfx_opt.interpreter.conversion import Tensors
from tfx_opt.interpreter.inputs import Inputs
from tfx_opt.ir import I1, FloatType, Operation, Value
from tfx_opt.ir.spelling import to_bytes
from tfx_opt.kernels import KERNELS
from tfx_opt.kernels.registry import Folds
from tfx_opt.kernels.values import RunValue
from tfx_opt.numerics.arrays import has_nan, writable
from tfx_opt.numerics.dtypes import Kind, kind_of

_FILLINGS = {"NaNs": (np.nan,), "infinities": (np.inf, -np.inf)}
_SHARE = 0.25


class NoEvidenceError(Exception):
    """What this run goes on to compute may rightly differ from one version to the next."""


def compares_floats(inputs: Inputs) -> bool:
    return any(_is_comparison(op) for op in inputs.ops)


def _is_comparison(op: Operation) -> bool:
    if not op.operands or len(op.results) != 1 or op.results[0].type.element is not I1:
        return False
    return isinstance(op.operands[0].type.element, FloatType)


def with_extremes(inputs: Mapping[str, Tensors], kept: Container[str]) -> Iterator[tuple[str, dict[str, Tensors]]]:
    """For each kind of extreme, a copy of the inputs with some among the floats that are not to be `kept`."""
    floats = {
        name: array
        for name, array in inputs.items()
        if name not in kept and isinstance(array, np.ndarray) and array.size and kind_of(array.dtype) is Kind.FLOAT
    }
    for kind, values in _FILLINGS.items() if floats else ():
        changed = dict(inputs)
        for name, array in floats.items():
            generator = np.random.default_rng(zlib.crc32(to_bytes(name)))
            places = np.asarray(generator.random(array.shape) < _SHARE)
            places.flat[0] = True
            changed[name] = copy = writable(array)
            copy[places] = generator.choice(values, places.sum()).astype(array.dtype)
        yield kind, changed


def watch(kind: str, value: Value, content: RunValue) -> None:
    """An observer that stops a run which is no evidence."""
    matters = kind != "NaNs" or any(map(_leaves_nans_open, value.users))
    if matters and isinstance(content, np.ndarray) and has_nan(content):
        raise NoEvidenceError


def _leaves_nans_open(op: Operation) -> bool:
    kernel = KERNELS.get(op.name)
    return kernel is not None and kernel.folds is not Folds.ALWAYS
