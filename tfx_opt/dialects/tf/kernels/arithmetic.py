"""Elementwise arithmetic. Integers wrap around, and dividing one by zero is an error."""

import numpy as np

from tfx_opt.kernels.registry import elementwise
from tfx_opt.numerics.arrays import Array
from tfx_opt.numerics.dtypes import Kind
from tfx_opt.numerics.elementary import divide, floor_divide, floor_modulo, is_integer, truncate_divide, truncate_modulo

elementwise("tf.Div", takes=Kind.NUMBER)(divide)
elementwise("tf.RealDiv", takes=Kind.INEXACT)(divide)
elementwise("tf.TruncateDiv", takes=Kind.REAL)(truncate_divide)
elementwise("tf.FloorDiv", takes=Kind.REAL)(floor_divide)
elementwise("tf.Mod", "tf.TruncateMod", takes=Kind.REAL)(truncate_modulo)
elementwise("tf.FloorMod", takes=Kind.REAL)(floor_modulo)


@elementwise("tf.Add", "tf.AddV2", takes=Kind.NUMBER | Kind.STRING)
def add(x: Array, y: Array) -> Array:
    return x + y


@elementwise("tf.Sub", takes=Kind.NUMBER)
def subtract(x: Array, y: Array) -> Array:
    return x - y


@elementwise("tf.Mul", takes=Kind.NUMBER)
def multiply(x: Array, y: Array) -> Array:
    return x * y


@elementwise("tf.MulNoNan", takes=Kind.INEXACT)
def multiply_no_nan(x: Array, y: Array) -> Array:
    return np.where(y == 0, 0, x * y)


@elementwise("tf.DivNoNan", takes=Kind.INEXACT)
def divide_no_nan(x: Array, y: Array) -> Array:
    return np.where(y == 0, 0, x / y)


@elementwise("tf.Xdivy", takes=Kind.INEXACT)
def divide_nonzero(x: Array, y: Array) -> Array:
    return np.where(x == 0, x, x / y)


@elementwise("tf.Maximum", takes=Kind.REAL)
def maximum(x: Array, y: Array) -> Array:
    return np.maximum(y, x)


@elementwise("tf.Minimum", takes=Kind.REAL)
def minimum(x: Array, y: Array) -> Array:
    return np.minimum(y, x)


@elementwise("tf.ClipByValue", takes=Kind.REAL)
def clip(x: Array, low: Array, high: Array) -> Array:
    """A bound that is NaN has no effect."""
    x = np.where(high < x, high, x)
    return np.where(x < low, low, x)


@elementwise("tf.SquaredDifference", takes=Kind.NUMBER)
def squared_difference(x: Array, y: Array) -> Array:
    difference = x - y
    return difference * difference.conj()


@elementwise("tf.Neg", takes=Kind.NUMBER)
def negate(x: Array) -> Array:
    return -x


@elementwise("tf.Abs", takes=Kind.REAL)
def absolute(x: Array) -> Array:
    return np.abs(x)


@elementwise("tf.Sign", takes=Kind.NUMBER)
def sign(x: Array) -> Array:
    return divide_no_nan(x, np.abs(x)) if np.iscomplexobj(x) else np.sign(x)


@elementwise("tf.Square", takes=Kind.NUMBER)
def square(x: Array) -> Array:
    return x * x


@elementwise("tf.Reciprocal", "tf.Inv", takes=Kind.INEXACT)
def reciprocal(x: Array) -> Array:
    return np.ones((), x.dtype) / x


@elementwise("tf.ReciprocalGrad", "tf.InvGrad", takes=Kind.INEXACT)
def reciprocal_gradient(y: Array, dy: Array) -> Array:
    return -dy * (y * y).conj()


@elementwise("tf.Floor", takes=Kind.FLOAT)
def floor(x: Array) -> Array:
    return np.floor(x)


@elementwise("tf.Ceil", takes=Kind.FLOAT)
def ceiling(x: Array) -> Array:
    return np.ceil(x)


@elementwise("tf.Round", "tf.Rint", takes=Kind.REAL)
def round_half_to_even(x: Array) -> Array:
    return x if is_integer(x) else np.rint(x)


@elementwise("tf.NextAfter")
def next_after(x: Array, toward: Array) -> Array:
    return np.nextafter(x, toward)


@elementwise("tf.Complex", takes=Kind.FLOAT)
def make_complex(real: Array, imaginary: Array) -> Array:
    # `real + 1j * imaginary` would turn infinities into NaNs.
    parts = np.stack(np.broadcast_arrays(real, imaginary), axis=-1)
    return parts.view(np.result_type(real.dtype, np.complex64))[..., 0]


@elementwise("tf.Real", takes=Kind.COMPLEX)
def real_part(x: Array) -> Array:
    return x.real


@elementwise("tf.Imag", takes=Kind.COMPLEX)
def imaginary_part(x: Array) -> Array:
    return x.imag


@elementwise("tf.Conj", takes=Kind.COMPLEX)
def conjugate(x: Array) -> Array:
    return x.conj()


@elementwise("tf.ComplexAbs", takes=Kind.COMPLEX)
def magnitude(x: Array) -> Array:
    return np.abs(x)


@elementwise("tf.Angle", takes=Kind.COMPLEX)
def angle(x: Array) -> Array:
    return np.arctan2(x.imag, x.real)
