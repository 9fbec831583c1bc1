"""The logarithm of the gamma function, its derivatives, and Hurwitz's zeta function."""

from __future__ import annotations

import math
from functools import cache

from tfx_opt.dialects.hlo.rules.chlo.fitting import fitted
from tfx_opt.dialects.hlo.rules.chlo.formulas import (
    Term,
    cos,
    exp,
    floor,
    formula,
    horner,
    log,
    log1p,
    nearest,
    sin,
    where,
)

_EULER = 0.5772156649015329
_STIRLING_FROM = 3


def _bernoulli(n: int) -> float:
    from tfx_opt.numerics.special import bernoulli

    return float(bernoulli(n))


def _effort(x: Term) -> tuple[int, range]:
    """How many terms to add one by one, and the Bernoulli numbers of the asymptotic series that then takes over."""
    return (12, range(2, 20, 2)) if x.is_double else (6, range(2, 10, 2))


def _is_pole(x: Term) -> Term:
    return (x <= 0) & x.equals(floor(x))


@cache
def _zetas_less_one() -> dict[int, float]:
    import numpy as np

    from tfx_opt.numerics.special import zeta

    with np.errstate(all="ignore"):
        return dict(enumerate(zeta(np.arange(2, 64), np.array(2)).tolist(), start=2))


def _slope_from_two(t: float) -> float:
    """lgamma(2 + t) / t, by its Taylor series: Python's lgamma has few digits near its zeros."""
    return math.fsum([1 - _EULER, *[-rest * (-t) ** (k - 1) / k for k, rest in _zetas_less_one().items()]])


def _stirling_rest(inverse: float) -> float:
    """lgamma(x) - (x - 1/2) (log(x) - 1), where x is 1 / `inverse`."""
    x, steps = 1 / inverse, 16
    shifts = [(2 * (x + step) + 1) ** -k / (k + 1) for step in range(steps) for k in range(2, 24, 2)]
    series = [_bernoulli(k) / (k * (k - 1)) * (x + steps) ** (1 - k) for k in range(2, 20, 2)]
    return math.fsum([(math.log(2 * math.pi) - 1) / 2, *shifts, *series])


@formula("lgamma")
def log_gamma(x: Term) -> Term:
    size = abs(x)
    logarithm, is_tiny, is_small = log(size), size < 0.5, size < 1.5
    # Below 1.5 the recurrence leads to the polynomial around 2, which keeps the digits near both zeros.
    t = where(is_tiny, size, where(is_small, size - 1, size - 2))
    near = t * fitted(_slope_from_two, t, -0.5, 1) - where(is_small, log1p(t), 0) - where(is_tiny, logarithm, 0)
    far = (size - 0.5) * (logarithm - 1) + fitted(_stirling_rest, 1 / size, 0, 1 / _STIRLING_FROM)
    positive = where(size < _STIRLING_FROM, near, far)
    reflected = math.log(math.pi) - log(sin(abs(x - nearest(x)) * math.pi)) - (logarithm + positive)
    return where(size.equals(math.inf), math.inf, where(x < 0, reflected, positive))


@formula("digamma")
def digamma(x: Term) -> Term:
    steps, orders = _effort(x)
    z = where(x < 0, 1 - x, x)
    inverse = 1 / (z + steps)
    series = horner(inverse * inverse, [_bernoulli(k) / k for k in orders])
    rest = inverse * (0.5 + inverse * series)
    for step in reversed(range(steps)):
        rest = rest + 1 / (z + step)
    positive, angle = log(z + steps) - rest, (x - nearest(x)) * math.pi
    return where(_is_pole(x), math.nan, where(x < 0, positive - math.pi * cos(angle) / sin(angle), positive))


def _zeta_of_positive(x: Term, q: Term) -> Term:
    """By the formula of Euler and Maclaurin."""
    steps, orders = _effort(x)
    far, exponent = q + steps, -x
    square, factor, series = far * far, x / far, far / (x - 1) + 0.5
    for k in orders:
        if k > orders[0]:
            factor = factor * (x + (k - 3)) * (x + (k - 2)) / square
        series = series + factor * (_bernoulli(k) / math.factorial(k))
    scale = far ** (1 - x)
    total = where(scale.equals(0), 0, series / far * scale)
    for step in reversed(range(steps)):
        total = total + (q + step) ** exponent
    return total


@formula("zeta")
def zeta(x: Term, q: Term) -> Term:
    """The terms below zero, which need a whole x, are the difference of two series."""
    is_even, fraction = (x % 2).equals(0), q - floor(q)
    below_zero = _zeta_of_positive(x, floor(q) + 1 - q) - _zeta_of_positive(x, 1 - q)
    total = _zeta_of_positive(x, where(q < 0, fraction, q)) + where(q < 0, where(is_even, below_zero, -below_zero), 0)
    total = where(_is_pole(q), where(is_even, x.like(math.inf), math.nan), total)
    is_undefined = (x < 1) | ((q <= 0) & x.differs(floor(x)))
    return where(x.equals(1), math.inf, where(is_undefined, math.nan, total))


@formula("polygamma")
def polygamma(n: Term, x: Term) -> Term:
    size = exp(log_gamma(n + 1)) * zeta(n + 1, x)
    derivative = where(n.equals(0), digamma(x), where((n % 2).equals(1), size, -size))
    return where((n < 0) | n.differs(floor(n)), math.nan, derivative)
