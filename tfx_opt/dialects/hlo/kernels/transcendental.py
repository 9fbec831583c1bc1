"""Powers, logarithms, trigonometry and special functions, computed in double precision and rounded once."""

from collections.abc import Callable

import numpy as np

from tfx_opt.dialects.hlo.kernels.declaring import binary, elementwise
from tfx_opt.numerics import elementary, special
from tfx_opt.numerics.arrays import Array
from tfx_opt.numerics.elementary import as_double


def _in_double(function: np.ufunc) -> Callable[[Array], Array]:
    return lambda x: function(as_double(x))


for _names, _function in {
    "exponential": np.exp, "exponential_minus_one": np.expm1, "log": np.log, "sine": np.sin, "cosine": np.cos,
    "tan chlo.tan": np.tan, "tanh": np.tanh, "chlo.asin": np.arcsin, "chlo.acos": np.arccos, "chlo.atan": np.arctan,
    "chlo.sinh": np.sinh, "chlo.cosh": np.cosh, "chlo.asinh": np.arcsinh, "chlo.acosh": np.arccosh,
    "chlo.atanh": np.arctanh,
}.items():  # fmt: skip
    elementwise(_names)(_in_double(_function))

elementwise("sqrt")(np.sqrt)
elementwise("logistic")(elementary.sigmoid)
elementwise("chlo.erf mhlo.erf")(elementary.erf)
elementwise("chlo.erfc")(elementary.erfc)
elementwise("chlo.erf_inv")(special.inverse_erf)
elementwise("chlo.lgamma")(special.log_gamma)
elementwise("chlo.digamma")(special.digamma)
elementwise("chlo.bessel_i1e")(special.scaled_bessel_i1)
binary("chlo.polygamma")(special.polygamma)
binary("chlo.zeta")(special.zeta)


@elementwise("rsqrt")
def reciprocal_sqrt(x: Array) -> Array:
    return 1 / np.sqrt(as_double(x))


@elementwise("cbrt")
def cube_root(x: Array) -> Array:
    return as_double(x) ** (1 / 3) if x.dtype.kind == "c" else np.cbrt(as_double(x))


@elementwise("log_plus_one")
def log_plus_one(x: Array) -> Array:
    x = as_double(x)
    if x.dtype.kind != "c":
        return np.log1p(x)
    # For complex numbers numpy adds the one first, and so loses a small real part.
    near_zero = np.log1p(x.real * (2 + x.real) + x.imag**2) / 2 + 1j * np.arctan2(x.imag, 1 + x.real)
    return np.where(np.abs(x) < 0.5, near_zero, np.log1p(x))


@binary("atan2")
def atan2(y: Array, x: Array) -> Array:
    y, x = as_double(y), as_double(x)
    if x.dtype.kind == "c":
        return -1j * np.log((x + 1j * y) / np.sqrt(x * x + y * y))
    return np.arctan2(y, x)


@elementwise("chlo._asin_acos_kernel")
def asin_acos_kernel(z: Array) -> Array:
    """The real part is such that asin(z).real = atan2(z.real, it). The imaginary part is |asin(z).imag|."""
    z = as_double(z)
    return (np.sqrt(1 - z) * np.sqrt(1 + z)).real + 1j * np.abs(np.arcsin(z).imag)
