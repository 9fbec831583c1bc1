"""Constants, arithmetic and printing. Numbers are numpy scalars, so they wrap and round as C++ does."""

from __future__ import annotations

import numpy as np

from tfx_opt.dialects.tfrt import CONSTANT_TYPES
from tfx_opt.dialects.tfrt.execution.binding import Number, bef_kernel
from tfx_opt.dialects.tfrt.execution.state import READY, Chain
from tfx_opt.ir import F32, F64, I1, I32, I64
from tfx_opt.numerics.errors import require

INTEGERS, FLOATS = (I32, I64), (F32, F64)


@bef_kernel("tfrt.constant", over=CONSTANT_TYPES)
def constant(*, value: Number) -> Number:
    return value


@bef_kernel("tfrt.constant.complex64")
def complex64(*, real: np.float32, imaginary: np.float32) -> np.complex64:
    return np.complex64(complex(real, imaginary))


@bef_kernel("tfrt.constant.complex128")
def complex128(*, real: np.float64, imaginary: np.float64) -> np.complex128:
    return np.complex128(complex(real, imaginary))


@bef_kernel("tfrt.add", over=INTEGERS + FLOATS)
def add(x: Number, y: Number) -> Number:
    return x + y


@bef_kernel("tfrt.minus", over=INTEGERS)
def subtract(x: Number, y: Number) -> Number:
    return x - y


@bef_kernel("tfrt.mul", over=INTEGERS)
@bef_kernel("tfrt.multiply", over=FLOATS)
def multiply(x: Number, y: Number) -> Number:
    return x * y


@bef_kernel("tfrt.div", over=INTEGERS)
def divide_integers(x: Number, y: Number) -> tuple[Number, Number]:
    """The quotient is rounded toward zero."""
    require(y, "Divide by zero")
    remainder = np.fmod(x, y)
    return (x - remainder) // y, remainder


@bef_kernel("tfrt.div", over=FLOATS)
def divide(x: Number, y: Number) -> Number:
    return x / y


@bef_kernel("tfrt.minimum", over=FLOATS)
def minimum(x: Number, y: Number) -> Number:
    return min(x, y)


@bef_kernel("tfrt.equal", over=INTEGERS)
def equal(x: Number, y: Number) -> Number:
    return x == y


@bef_kernel("tfrt.lessequal", over=INTEGERS)
def less_or_equal(x: Number, y: Number, *after: Chain) -> Number:
    return x <= y


@bef_kernel("tfrt.and", over=[I1])
def both(x: Number, y: Number) -> Number:
    return x & y


@bef_kernel("tfrt.cast.i64_to_f32")
def to_float32(x: np.int64) -> np.float32:
    return x.astype(np.float32)


@bef_kernel("tfrt.cast.i64_to_f64")
def to_float64(x: np.int64) -> np.float64:
    return x.astype(np.float64)


@bef_kernel("tfrt.cast.f32_to_i64 tfrt.cast.f64_to_i64")
def to_int64(x: np.float32 | np.float64) -> np.int64:
    return x.astype(np.int64)


@bef_kernel("tfrt.print", over=[I1, *INTEGERS])
def print_integer(x: Number, *after: Chain) -> Chain:
    print(f"int{1 if isinstance(x, np.bool_) else 8 * x.itemsize} = {int(x)}")
    return READY


@bef_kernel("tfrt.print", over=FLOATS)
def print_float(x: Number, *after: Chain) -> Chain:
    print(f"f{8 * x.itemsize} = {float(x):f}")
    return READY
