"""The error function and its kin, and Bessel's. Each is a fitted polynomial times what makes the rest smooth."""

from __future__ import annotations

import math

from tfx_opt.dialects.hlo.rules.chlo.fitting import fitted
from tfx_opt.dialects.hlo.rules.chlo.formulas import Term, exp, floor, formula, log1p, minimum, sign, sqrt, where

_MIDDLE = 4
"""(x - this) / (x + this) takes all positive numbers into [-1, 1]."""
_ERFC_IS_ZERO = 28
_FAR_TAIL = 5


def _squeezed(x: Term) -> Term:
    return (x - _MIDDLE) / (x + _MIDDLE)


def _unsqueezed(t: float) -> float:
    return _MIDDLE * (1 + t) / (1 - t)


def _erf_over_x(square: float) -> float:
    return math.erf(math.sqrt(square)) / math.sqrt(square)


def _smooth_erfc(t: float) -> float:
    """(1 + 2x) exp(x^2) erfc(x). For a larger x, Laplace's continued fraction keeps the digits that a product loses."""
    x = tail = _unsqueezed(t)
    if x < 1:
        return (1 + 2 * x) * math.exp(x * x) * math.erfc(x)
    for k in range(400, 0, -1):
        tail = x + k / 2 / tail
    return (1 + 2 * x) / (tail * math.sqrt(math.pi))


def _erfc_times_gaussian(size: Term) -> Term:
    return fitted(_smooth_erfc, _squeezed(size), -1, 1) / (1 + 2 * size)


@formula("erf")
def erf(x: Term) -> Term:
    size, square = minimum(abs(x), _ERFC_IS_ZERO), x * x
    far = sign(x) * (1 - exp(-square) * _erfc_times_gaussian(size))
    return where(size < 1, x * fitted(_erf_over_x, square, 0, 1), far)


@formula("erfc")
def erfc(x: Term) -> Term:
    size = minimum(abs(x), _ERFC_IS_ZERO)
    head = floor(size * 64) / 64  # Its square is exact. The exponential would magnify the rounding of another.
    tail = exp(-(head * head)) * (exp((head - size) * (head + size)) * _erfc_times_gaussian(size))
    return where(x < 0, 2 - tail, tail)


def _inverse_erf_over_x(w: float) -> float:
    """Where w = -log(1 - x^2)."""
    from statistics import NormalDist

    x = math.sqrt(-math.expm1(-w))
    rest = math.exp(-w) / (1 + x)
    y = -NormalDist().inv_cdf(rest / 2) / math.sqrt(2)
    excess = math.erf(y) - x if x < 0.5 else rest - math.erfc(y)
    return (y - excess * math.exp(y * y) * math.sqrt(math.pi) / 2) / x


def _inverse_erf_in_tail(root: float) -> float:
    return _inverse_erf_over_x(root * root)


@formula("erf_inv")
def inverse_erf(x: Term) -> Term:
    w = -(log1p(x) + log1p(-x))
    last_root = 6.01 if x.is_double else 4.0  # That of the last number below 1.
    tail = fitted(_inverse_erf_in_tail, sqrt(w), math.sqrt(_FAR_TAIL), last_root)
    ratio = where(w < _FAR_TAIL, fitted(_inverse_erf_over_x, w, 0, _FAR_TAIL), tail)
    return x * where(abs(x).equals(1), math.inf, ratio)


def _smooth_bessel(t: float) -> float:
    import numpy as np

    from tfx_opt.numerics.special import scaled_bessel_i1

    x = _unsqueezed(t)
    with np.errstate(all="ignore"):
        return float(scaled_bessel_i1(np.array(x))) * (2 + x) * math.sqrt(2 + x) / x


@formula("bessel_i1e")
def scaled_bessel_i1(x: Term) -> Term:
    size = abs(x)
    result = x / (2 + size) * fitted(_smooth_bessel, _squeezed(size), -1, 1) / sqrt(2 + size)
    return where(size.equals(math.inf), sign(x) * 0, result)
