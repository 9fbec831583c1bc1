"""Elementwise arithmetic and comparison. Integers wrap around, and no division by zero is an error."""

import numpy as np

from tfx_opt.dialects.hlo.kernels.declaring import binary, elementwise
from tfx_opt.numerics import elementary
from tfx_opt.numerics.arrays import Array, round_half_away
from tfx_opt.numerics.elementary import is_integer

COMPARISONS: dict[str, np.ufunc] = {
    "EQ": np.equal, "NE": np.not_equal, "GE": np.greater_equal, "GT": np.greater, "LE": np.less_equal, "LT": np.less,
}  # fmt: skip

binary("add")(np.add)
binary("subtract")(np.subtract)
binary("multiply")(np.multiply)
elementwise("negate")(np.negative)
elementwise("abs")(np.abs)
elementwise("ceil")(np.ceil)
elementwise("floor")(np.floor)
elementwise("round_nearest_even")(np.rint)
elementwise("round_nearest_afz")(round_half_away)
elementwise("is_finite")(np.isfinite)
elementwise("real")(np.real)
elementwise("imag")(np.imag)
elementwise("select chlo.broadcast_select")(elementary.select)
elementwise("chlo.square")(np.square)
elementwise("chlo.conj")(np.conjugate)
elementwise("chlo.is_inf")(np.isinf)
elementwise("chlo.is_pos_inf")(np.isposinf)
elementwise("chlo.is_neg_inf")(np.isneginf)


@binary("divide")
def divide(x: Array, y: Array) -> Array:
    if not is_integer(x):
        return x / y
    return np.where(y == 0, ~np.zeros_like(x), elementary.truncate_divide(x, np.where(y == 0, np.ones_like(y), y)))


@binary("remainder")
def remainder(x: Array, y: Array) -> Array:
    return np.where(y == 0, x, np.fmod(x, y)) if is_integer(x) else np.fmod(x, y)


@binary("power")
def power(x: Array, y: Array) -> Array:
    if not is_integer(x):
        return elementary.power(x, y)
    is_fraction = (y < 0) & (np.abs(x) != 1)
    return np.where(is_fraction, np.zeros_like(x), np.power(x, np.where(y < 0, y & 1, y)))


@binary("maximum")
def maximum(x: Array, y: Array) -> Array:
    zeros = _both_zero(x, y)
    return np.maximum(x, y) if zeros is None else np.where(zeros, x + y, np.maximum(x, y))


@binary("minimum")
def minimum(x: Array, y: Array) -> Array:
    zeros = _both_zero(x, y)
    return np.minimum(x, y) if zeros is None else np.where(zeros, -(-x - y), np.minimum(x, y))


def _both_zero(x: Array, y: Array) -> Array | None:
    """-0.0 is less than 0.0 here, but numpy may pick either."""
    if x.dtype.kind != "f":
        return None
    zeros: Array = (x == 0) & (y == 0)
    return zeros if zeros.any() else None


@elementwise("clamp")
def clamp(lowest: Array, x: Array, highest: Array) -> Array:
    return minimum(maximum(x, lowest), highest)


@elementwise("sign")
def sign(x: Array) -> Array:
    return np.where(x == 0, x, x / np.abs(x) if x.dtype.kind == "c" else np.sign(x))


@binary("complex")
def make_complex(real: Array, imaginary: Array) -> Array:
    """`real + 1j * imaginary` would turn an infinity into a NaN."""
    result = np.empty(np.broadcast_shapes(real.shape, imaginary.shape), np.promote_types(real.dtype, np.complex64))
    result.real, result.imag = real, imaginary
    return result


@binary("compare")
def compare(x: Array, y: Array, *, comparison_direction: str, compare_type: str = "NOTYPE") -> Array:
    return np.asarray(COMPARISONS[comparison_direction](order_key(x, compare_type), order_key(y, compare_type)))


def order_key(x: Array, compare_type: str) -> Array:
    """In the total order, floats go from -NaN to NaN as these integers do."""
    if compare_type != "TOTALORDER" or x.dtype.kind != "f":
        return x
    bits = x.view(f"i{x.itemsize}")
    return np.where(bits < 0, bits ^ np.iinfo(bits.dtype).max, bits)
