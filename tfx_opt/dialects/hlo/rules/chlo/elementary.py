"""Inverse trigonometric and hyperbolic functions. The complex ones follow Kahan's "Branch cuts" (1987)."""

from __future__ import annotations

import math

from tfx_opt.dialects.hlo.rules.building import imitating, is_complex
from tfx_opt.dialects.hlo.rules.chlo import hull
from tfx_opt.dialects.hlo.rules.chlo.conversion import lowers_chlo
from tfx_opt.dialects.hlo.rules.chlo.formulas import (
    Term,
    atan2,
    cos,
    exp,
    expm1,
    formula,
    imag,
    log,
    log1p,
    make_complex,
    real,
    sign,
    sin,
    sqrt,
    where,
)
from tfx_opt.ir import Operation, Value
from tfx_opt.ir.hazards import take_hazard

_HUGE = 2.0**28
"""From here on, 1 is nothing beside the square of a number."""


def _roots(z: Term) -> tuple[Term, Term]:
    """Those of 1 - z and 1 + z. A zero imaginary part keeps its sign, which says on which side of a cut z lies."""
    x, y = real(z), imag(z)
    return _root(1 - x, -y), _root(1 + x, y)


def _root(x: Term, y: Term) -> Term:
    """XLA's own square root takes -0.0 for 0.0."""
    root = sqrt(make_complex(x, abs(y)))
    return make_complex(real(root), where((y < 0) | (1 / y < 0), -imag(root), imag(root)))


def _asin_parts(z: Term) -> tuple[Term, Term]:
    """What the real part of z is divided by for the tangent of the real part of asin(z), and its imaginary part."""
    a, b = _roots(z)
    return real(a) * real(b) - imag(a) * imag(b), asinh(real(a) * imag(b) - imag(a) * real(b))


def _complex_asin(z: Term) -> Term:
    adjacent, imaginary = _asin_parts(z)
    return make_complex(atan2(real(z), adjacent), imaginary)


def _complex_acos(z: Term) -> Term:
    adjacent, imaginary = _asin_parts(z)
    return make_complex(atan2(adjacent, real(z)), -imaginary)


def _complex_acosh(z: Term) -> Term:
    a, b = _root(real(z) - 1, imag(z)), _root(real(z) + 1, imag(z))
    return make_complex(asinh(real(a) * real(b) + imag(a) * imag(b)), 2 * atan2(imag(a), real(b)))


def _complex_atanh(z: Term) -> Term:
    x, y, size = real(z), imag(z), abs(real(z))
    rest = 1 - size
    return make_complex(
        sign(x) * log1p(4 * size / (rest * rest + y * y)) / 4, atan2(2 * y, rest * (1 + size) - y * y) / 2
    )


def _swapped(z: Term) -> Term:
    """An odd function with real coefficients turns into its hyperbolic twin between two of these."""
    return make_complex(imag(z), real(z))


def _complex_sinh(z: Term) -> Term:
    return make_complex(sinh(real(z)) * cos(imag(z)), cosh(real(z)) * sin(imag(z)))


def _complex_cosh(z: Term) -> Term:
    return make_complex(cosh(real(z)) * cos(imag(z)), sinh(real(z)) * sin(imag(z)))


def _asin_acos_kernel(z: Term) -> Term:
    adjacent, imaginary = _asin_parts(z)
    return make_complex(adjacent, abs(imaginary))


formula("_asin_acos_kernel", _asin_acos_kernel)(_asin_acos_kernel)


@formula("asin", _complex_asin)
def asin(x: Term) -> Term:
    return atan2(x, sqrt((1 - x) * (1 + x)))


@lowers_chlo("acos")
def complex_acos_as_in_tensorflow(z: Value, *, node: Operation) -> Value | None:
    change = "the arc cosine of a number on a branch cut takes an imaginary part of -0.0 for 0.0"
    if imitating() and is_complex(z) and z.type.shape is not None and take_hazard(node, change):
        return hull.complex_acos(Term(z, z, {})).value
    return None


@formula("acos", _complex_acos)
def acos(x: Term) -> Term:
    return atan2(sqrt((1 - x) * (1 + x)), x)


@formula("atan", lambda z: _swapped(_complex_atanh(_swapped(z))))
def atan(x: Term) -> Term:
    return atan2(x, 1)


@formula("asinh", lambda z: _swapped(_complex_asin(_swapped(z))))
def asinh(x: Term) -> Term:
    size, square = abs(x), x * x
    return sign(x) * where(size < _HUGE, log1p(size + square / (1 + sqrt(1 + square))), log(size) + math.log(2))


@formula("acosh", _complex_acosh)
def acosh(x: Term) -> Term:
    excess = x - 1
    return where(x < _HUGE, log1p(excess + sqrt(excess) * sqrt(x + 1)), log(x) + math.log(2))


@formula("atanh", _complex_atanh)
def atanh(x: Term) -> Term:
    return (log1p(x) - log1p(-x)) * 0.5


def _half_exp(size: Term) -> Term:
    """Finite as far as it can be, which is a little further than the exponential."""
    is_large = size > 64
    return exp(where(is_large, size - 1, size)) * where(is_large, size.like(math.e / 2), 0.5)


@formula("sinh", _complex_sinh)
def sinh(x: Term) -> Term:
    small, half = expm1(x), _half_exp(abs(x))
    return where(abs(x) < 1, (small + small / (small + 1)) * 0.5, sign(x) * (half - 0.25 / half))


@formula("cosh", _complex_cosh)
def cosh(x: Term) -> Term:
    half = _half_exp(abs(x))
    return half + 0.25 / half
