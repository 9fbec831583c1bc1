"""Special functions of real numbers, in double precision."""

import math
from fractions import Fraction
from functools import cache

import numpy as np

from tfx_opt.numerics.arrays import Array
from tfx_opt.numerics.elementary import as_double, erf, map_floats

_SHIFT = 16
"""How many terms are added one by one before an asymptotic series takes over."""
_SERIES_TERMS = 10


@cache
def bernoulli(n: int) -> Fraction:
    if n == 0:
        return Fraction(1)
    return -sum([math.comb(n + 1, k) * bernoulli(k) for k in range(n)], Fraction(0)) / (n + 1)


def is_gamma_pole(x: Array) -> Array:
    return np.asarray((x <= 0) & (x == np.floor(x)))


def normal_quantile(p: Array) -> Array:
    from statistics import NormalDist  # It is slow to load.

    is_inside = (p > 0) & (p < 1)
    quantiles = map_floats(NormalDist().inv_cdf, np.where(is_inside, p, 0.5))
    return np.select([is_inside, p == 0, p == 1], [quantiles, -np.inf, np.inf], np.nan)


def inverse_erf(x: Array) -> Array:
    x = as_double(x)
    y = np.copysign(normal_quantile((1 - np.abs(x)) / 2) * math.sqrt(0.5), x)
    # The subtraction loses the low digits of a small x, and a step of Newton's method brings them back.
    return np.where((np.abs(x) < 0.5) & (x != 0), y - (erf(y) - x) * np.exp(y * y) * (math.sqrt(math.pi) / 2), y)


def log_gamma(x: Array) -> Array:
    is_infinite = is_gamma_pole(x) | (as_double(x) > 2.5e305)
    return np.where(is_infinite, np.inf, map_floats(math.lgamma, np.where(is_infinite, 1, x)))


def digamma(x: Array) -> Array:
    x = as_double(x)
    z = np.where(x < 0, 1 - x, x)
    far = z + _SHIFT
    result = np.log(far) - 0.5 / far - sum([1 / (z + k) for k in range(_SHIFT)])
    for k in range(2, 2 * _SERIES_TERMS, 2):
        result -= float(bernoulli(k)) / k * far**-k
    reflected = result - np.pi / np.tan(np.pi * (x - np.rint(x)))
    return np.select([is_gamma_pole(x), x < 0], [np.nan, reflected], result)


def zeta(x: Array, q: Array) -> Array:
    """Hurwitz's: the sum of (q + k)^-x over k >= 0."""
    x, q = as_double(x), as_double(q)
    fraction = q - np.floor(q)
    below_zero = (-1) ** x * (_zeta_of_positive(x, 1 - fraction) - _zeta_of_positive(x, 1 - q))
    result = np.where(q < 0, _zeta_of_positive(x, fraction) + below_zero, _zeta_of_positive(x, q))
    at_pole = np.where(x % 2 == 0, np.inf, np.nan)
    is_undefined = (x < 1) | ((q <= 0) & (x != np.floor(x)))
    return np.select([x == 1, is_undefined, is_gamma_pole(q)], [np.inf, np.nan, at_pole], result)


def _zeta_of_positive(x: Array, q: Array) -> Array:
    """By the formula of Euler and Maclaurin."""
    far = q + _SHIFT
    series, factor = far / (x - 1) + 0.5, x / far
    for k in range(2, 2 * _SERIES_TERMS, 2):
        series = series + float(bernoulli(k) / math.factorial(k)) * factor
        factor = factor * (x + k - 1) * (x + k) / (far * far)
    scale = far**-x
    return np.asarray(np.where(scale == 0, 0, series * scale) + sum((q + k) ** -x for k in reversed(range(_SHIFT))))


def polygamma(n: Array, x: Array) -> Array:
    n = as_double(n)
    derivative = np.where(n % 2 == 1, 1, -1) * np.exp(log_gamma(n + 1)) * zeta(n + 1, x)
    return np.select([(n < 0) | (n != np.floor(n)), n == 0], [np.nan, digamma(x)], derivative)


def scaled_bessel_i1(x: Array) -> Array:
    """exp(-|x|) I1(x): by its power series up to 25, and its asymptotic one beyond."""
    size = np.abs(as_double(x))
    near = term = size / 2
    for k in range(1, 50):
        term = term * size * size / (4 * k * (k + 1))
        near = near + term
    far = term = 1 / math.sqrt(2 * math.pi) / np.sqrt(size)
    for k in range(1, 25):
        term = term * ((2 * k - 1) ** 2 - 4) / (8 * k) / size
        far = far + term
    return np.copysign(np.where(size <= 25, near * np.exp(-size), far), x)
