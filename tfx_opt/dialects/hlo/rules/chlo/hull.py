"""The complex arc cosine by the method of Hull, Fairgrieve and Tang (1997), which TensorFlow's lowering has.

With z = x + iy in the first quadrant, r and s are its distances from -1 and 1, and a is their mean. The imaginary part
is acosh(a), and the real part has the tangent sqrt(a² - x²) / x. Each case finds a - x or a - 1 without cancellation.
"""

from __future__ import annotations

import math
from typing import NamedTuple

from tfx_opt.dialects.hlo.rules.building import hlo
from tfx_opt.dialects.hlo.rules.chlo.formulas import (
    Term,
    atan2,
    imag,
    log,
    log1p,
    make_complex,
    maximum,
    minimum,
    real,
    sqrt,
    where,
)
from tfx_opt.ir.elements import scalar_type
from tfx_opt.ir.types import FloatType


class _Distances(NamedTuple):
    a: Term
    x_plus_one: Term
    x_minus_one: Term
    y_squared: Term
    r_sum: Term
    """r + (x + 1)"""
    s_difference: Term
    """s - (x - 1)"""
    s_sum: Term


def complex_acos(z: Term) -> Term:
    x, y = abs(real(z)), abs(imag(z))
    larger, (least, greatest) = maximum(x, y), _normal_range(x)
    safe_max = sqrt(x.like(greatest)) / 8
    is_huge = larger >= safe_max
    opposite, distances = _opposite(x, y)
    opposite = where(is_huge, y, opposite)
    is_far, far = _far_from_the_origin(x, y, safe_max)
    parts = make_complex(opposite, where(is_far, far, _acosh_of_mean(x, y, distances, least)))
    angle = atan2(real(parts), real(z))
    side = Term(imag(z).value, z.value, {})
    is_below, size = side < 0, imag(parts)
    result = make_complex(angle, where(is_below, size, -size))
    return where(side.equals(0) & (1 / side < 0), make_complex(angle, size), result)  # -0.0 is below a cut.


def _normal_range(x: Term) -> tuple[float, float]:
    element = scalar_type(x.value.type.element)
    assert isinstance(element, FloatType)
    least, greatest = element.format.positive_range
    return least * 2**element.format.fraction_bits, greatest


def _hypot(x: Term, y: Term) -> Term:
    """`y` is not negative."""
    size = abs(x)
    high, low = maximum(size, y), minimum(size, y)
    are_equal, diagonal = high.equals(low), x.like(math.sqrt(2)) * high
    ratio = low / high
    square = ratio * ratio
    root = sqrt(x.like(1) + square)
    is_lost = root.equals(1) & (square > 0)
    return where(are_equal, diagonal, where(is_lost, high + high * square / 2, high * root))


def _opposite(x: Term, y: Term) -> tuple[Term, _Distances]:
    """sqrt(a² - x²), and the terms from which it was found."""
    is_inside, half, x_plus_one = x <= 1, x.like(0.5), x + 1
    r, x_minus_one = _hypot(x_plus_one, y), x - 1
    s = _hypot(x_minus_one, y)
    a = half * (r + s)
    mean, y_squared, r_sum = half * (a + x), y * y, r + x_plus_one
    r_excess, s_difference = y_squared / r_sum, s - x_minus_one
    inside = sqrt(mean * (r_excess + s_difference))
    by_r, s_sum = mean / r_sum, s + x_minus_one
    outside = y * sqrt(by_r + mean / s_sum)
    return where(is_inside, inside, outside), _Distances(
        a, x_plus_one, x_minus_one, y_squared, r_sum, s_difference, s_sum
    )


def _far_from_the_origin(x: Term, y: Term, safe_max: Term) -> tuple[Term, Term]:
    """Whether squares would overflow, and the imaginary part there, which is log(2|z|)."""
    limit = where(x < safe_max * 1e12, safe_max * 1e-6, safe_max * 100)
    y_rules = y >= limit
    ruling = where(y_rules, y, x)
    is_far = ruling >= where(y_rules, limit, safe_max)
    leading = log(x.like(2)) + log(ruling)
    is_finite = y.beside(hlo.not_(y.equals(math.inf).value))
    ratio = where(y_rules & is_finite, x / y, 0)
    return is_far, leading + x.like(0.5) * log1p(ratio * ratio)


def _acosh_of_mean(x: Term, y: Term, terms: _Distances, least: float) -> Term:
    a, half = terms.a, x.like(0.5)
    is_near_axis = (y < sqrt(x.like(least)) * 4) & (x < 1)
    product, a_plus_one = terms.x_plus_one * terms.x_minus_one, a + 1
    near_axis = -(product / a_plus_one)
    is_outside, half_square = x >= 1, half * terms.y_squared
    by_r = half_square / terms.r_sum
    outside = by_r + half * terms.s_sum
    inside = where(a <= 1.5, by_r + half_square / terms.s_difference, a - 1)
    a_minus_one = where(is_near_axis, near_axis, where(is_outside, outside, inside))
    root = sqrt(a_minus_one * a_plus_one)
    return where(is_near_axis, y / root, log1p(a_minus_one + root))
