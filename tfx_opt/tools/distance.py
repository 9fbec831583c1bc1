"""How far apart two values are, in figures."""

from __future__ import annotations

from typing import TypedDict

import numpy as np

from tfx_opt.numerics.arrays import Array, compact, widen
from tfx_opt.numerics.dtypes import Kind, kind_of

_CHUNK = 1 << 18
"""Elements at a time, so that a large weight is never copied whole."""


class Distance(TypedDict):
    elements: int
    unequal: int
    max_error: float | None
    """Between finite numbers. None for strings and booleans."""
    relative_error: float | None
    """`max_error` over the largest finite magnitude of the first value, if that is not zero."""
    non_finite: int
    """The unequal elements of which either is a NaN or an infinity."""


def distance(first: Array, second: Array) -> Distance:
    """The arrays have one shape. A NaN equals a NaN."""
    ours, theirs = np.broadcast_arrays(compact(first), compact(second))
    has_magnitude = all(kind_of(each.dtype) in Kind.INEXACT | Kind.INTEGER for each in (ours, theirs))
    unequal, non_finite, error, scale = 0, 0, 0.0, 0.0
    for start in range(0, ours.size, _CHUNK):
        a, b = widen(ours.flat[start : start + _CHUNK]), widen(theirs.flat[start : start + _CHUNK])
        differs = (a != b) & ((a == a) | (b == b))
        unequal += int(differs.sum())
        if has_magnitude:
            a, b = a.astype(np.result_type(a, np.float64)), b.astype(np.result_type(b, np.float64))
            finite = np.isfinite(a) & np.isfinite(b)
            non_finite += int((differs & ~finite).sum())
            with np.errstate(over="ignore"):
                error = max(error, float(np.abs(a[finite] - b[finite]).max(initial=0)))
            scale = max(scale, float(np.abs(a[np.isfinite(a)]).max(initial=0)))
    copies = first.size // max(ours.size, 1)
    return {
        "elements": first.size,
        "unequal": unequal * copies,
        "max_error": error if has_magnitude else None,
        "relative_error": error / scale if scale else None,
        "non_finite": non_finite * copies,
    }


def describe_distance(found: Distance) -> str:
    if not found["unequal"]:
        return "equal"
    text = f"{found['unequal']:,} of {found['elements']:,} elements differ"
    if found["max_error"]:
        text += f", by up to {found['max_error']:.3g}"
        text += f" ({found['relative_error']:.2g} of the largest)" if found["relative_error"] else ""
    return text + (f", {found['non_finite']:,} in a NaN or an infinity" if found["non_finite"] else "")
