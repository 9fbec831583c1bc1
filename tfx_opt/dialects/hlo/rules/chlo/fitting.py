"""Polynomials that stand for a smooth function on an interval, found by interpolation at Chebyshev's points."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache

from tfx_opt.dialects.hlo.rules.chlo.formulas import Term, horner

_POINTS = 64
_SINGLE_TOLERANCE, _DOUBLE_TOLERANCE = 2e-8, 4e-16


def fitted(function: Callable[[float], float], x: Term, low: float, high: float) -> Term:
    """`function` of `x`, as exactly as its type allows, where `x` is from `low` to `high`."""
    unit = x if (low, high) == (-1, 1) else (x - (low + high) / 2) * (2 / (high - low))
    return horner(unit, _coefficients(function, low, high, _DOUBLE_TOLERANCE if x.is_double else _SINGLE_TOLERANCE))


@cache
def _coefficients(function: Callable[[float], float], low: float, high: float, tolerance: float) -> list[float]:
    """For the interval scaled to [-1, 1]. The series ends where two terms in a row are too small to matter."""
    import numpy as np

    # The multiples of the angles are reduced as integers, since their rounding would drown the last terms.
    multiples = np.outer(np.arange(_POINTS), 2 * np.arange(_POINTS) + 1) % (4 * _POINTS)
    cosines = np.cos(np.pi * multiples / (2 * _POINTS))
    values = np.array([function(float((low + high + (high - low) * point) / 2)) for point in cosines[1]])
    series = (cosines * (values - values.mean())).sum(axis=1) * 2 / _POINTS
    series[0] = values.mean()
    is_small = np.abs(series) < tolerance * np.abs(series).max()
    length = int(np.flatnonzero(is_small[:-1] & is_small[1:])[0])
    return list(map(float, np.polynomial.chebyshev.cheb2poly(series[:length])))
