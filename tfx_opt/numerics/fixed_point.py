"""Scaling integers by real factors with integer arithmetic alone, rounded as TFLite rounds. Values are int64."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tfx_opt.numerics.arrays import Array, round_half_away
from tfx_opt.numerics.errors import require

_BITS = 31
_SHORT_BITS = 15


def saturate(x: Array, bits: int = _BITS) -> Array:
    """Clamp to a signed integer that has `bits` beside its sign."""
    return np.asarray(np.minimum(np.maximum(x, -(1 << bits)), (1 << bits) - 1))


def high_product(x: Array, fraction: Array, bits: int = _BITS) -> Array:
    """`x * fraction / 2**bits`. A half is rounded up."""
    return (x * fraction + (1 << (bits - 1))) >> bits


def rounding_shift(x: Array, distance: Array | int) -> Array:
    """`x / 2**distance`. A half is rounded away from zero."""
    half = (np.int64(1) << distance) >> 1
    return np.asarray((x + half - ((x < 0) & (half > 0))) >> distance)


def rounding_divide(x: Array, divisor: Array) -> Array:
    """By a positive divisor. A half is rounded away from zero."""
    return np.asarray(np.sign(x) * ((np.abs(x) + divisor // 2) // divisor))


class Multiplier(NamedTuple):
    """The factors `fraction / 2**31 * 2**exponent`, as arrays that broadcast."""

    fraction: Array
    exponent: Array

    @staticmethod
    def of(factor: ArrayLike) -> Multiplier:
        real = np.asarray(factor, np.float64)
        require((np.abs(real) < 2.0**30).all(), "has scales too far apart for fixed-point arithmetic")
        significand, exponent = np.frexp(real)
        fraction = round_half_away(significand * 2.0**_BITS).astype(np.int64)
        carry = fraction == 1 << _BITS
        exponent = exponent.astype(np.int64) + carry
        is_kept = exponent >= -_BITS
        return Multiplier((fraction >> carry) * is_kept, exponent * is_kept)

    @property
    def short_fraction(self) -> Array:
        """The fraction in 16 bits."""
        return saturate((self.fraction + (1 << _SHORT_BITS)) >> (_BITS - _SHORT_BITS), _SHORT_BITS)

    def over(self, count: int) -> Multiplier:
        """Divided by `count`, which is rounded down and does not normalize the fraction again."""
        shift = np.minimum(min(count.bit_length() - 1, 32), _BITS + self.exponent)
        return Multiplier((self.fraction << shift) // count, self.exponent - shift)

    def apply(self, x: Array) -> Array:
        """For values of 32 bits. It rounds twice: after the product, and after the shift."""
        raised = saturate(x)
        if (self.exponent > 0).any():
            raised = saturate(raised << np.maximum(self.exponent, 0))
        return rounding_shift(high_product(raised, self.fraction), np.maximum(-self.exponent, 0))

    def apply_once(self, x: Array) -> Array:
        """For values of 32 bits. It rounds once, and a half up."""
        shift = _BITS - self.exponent
        return np.asarray((x * self.fraction + (1 << (shift - 1))) >> shift)

    def apply_wide(self, x: Array) -> Array:
        """For values of up to 48 bits, which leave room for only the short fraction."""
        require((self.exponent < _SHORT_BITS).all(), "has scales too far apart for fixed-point arithmetic")
        shift = _SHORT_BITS - self.exponent
        return np.asarray((x * self.short_fraction + (1 << (shift - 1))) >> shift)


def rescale(x: Array, factor: ArrayLike) -> Array:
    multiplier = _one_multiplier(float(factor)) if isinstance(factor, float | np.floating) else Multiplier.of(factor)
    return multiplier.apply(x)


_one_multiplier = lru_cache(maxsize=4096)(Multiplier.of)
