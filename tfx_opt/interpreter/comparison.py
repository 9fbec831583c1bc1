"""Whether two run-time values are the same, but for rounding."""

from __future__ import annotations

import numpy as np

from tfx_opt.interpreter.conversion import Contents
from tfx_opt.kernels.values import Nothing, TensorList, type_of
from tfx_opt.numerics.arrays import Array, compact, widen
from tfx_opt.numerics.dtypes import Kind, kind_of

DEFAULT_TOLERANCE = 1e-4
_NARROW_TOLERANCE = 2e-2
"""The least tolerance for floats of 16 bits or fewer."""
_SMALLEST_SCALE = 1e-3
"""Values that should cancel leave rounding errors, which are not to be measured against themselves."""


def difference(
    expected: Contents, actual: Contents, tolerance: float = DEFAULT_TOLERANCE, step: float = 0
) -> str | None:
    """How `actual` differs, worded to follow its name; None if it does not.

    Floats may differ by `tolerance` times the largest finite value expected, and by a `step` of quantization.
    All else must be equal.
    """
    if isinstance(expected, TensorList) and isinstance(actual, TensorList):
        expected, actual = expected.items, actual.items
    if isinstance(expected, tuple) and isinstance(actual, tuple):
        if len(expected) != len(actual):
            return f"has {len(actual)} items instead of {len(expected)}"
        found = (difference(*pair, tolerance, step) for pair in zip(expected, actual))
        return next((f"has an item #{index} that {how}" for index, how in enumerate(found) if how), None)
    if isinstance(expected, Nothing) and isinstance(actual, Nothing):
        return None
    if _describe(expected) != _describe(actual):
        return f"is {_describe(actual)} instead of {_describe(expected)}"
    if not isinstance(expected, np.ndarray) or not isinstance(actual, np.ndarray):
        return None
    ours, theirs = np.broadcast_arrays(compact(expected), compact(actual))
    wrong = _mismatches(ours, theirs, tolerance, step)
    if not wrong.any():
        return None
    index = tuple(np.argwhere(wrong)[0].tolist()) if wrong.ndim else ()
    return f"is {theirs[index]!s} instead of {ours[index]!s}" + (f" at {list(index)}" if index else "")


def is_all_nan(value: Contents) -> bool:
    """Such a value agrees with nearly any mistake."""
    if not isinstance(value, np.ndarray) or not value.size or kind_of(value.dtype) not in Kind.INEXACT:
        return False
    return bool(np.isnan(widen(compact(value))).all())


def _describe(value: Contents) -> str:
    if isinstance(value, tuple):
        return "a tuple"
    return "uninitialized" if value is None else f"'{type_of(value)}'"


def _mismatches(expected: Array, actual: Array, tolerance: float, step: float) -> Array:
    if kind_of(expected.dtype) not in Kind.INEXACT:
        return np.asarray(expected != actual)
    if expected.itemsize < 4:
        tolerance = max(tolerance, _NARROW_TOLERANCE)
    expected, actual = widen(expected), widen(actual)
    with np.errstate(all="ignore"):
        scale = np.abs(expected[np.isfinite(expected)]).max(initial=_SMALLEST_SCALE)
        return np.asarray(~np.isclose(actual, expected, rtol=0, atol=tolerance * float(scale) + step, equal_nan=True))
