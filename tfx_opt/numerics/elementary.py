"""Elementwise functions that take more than one call of numpy. Integers wrap around."""

import math
from collections.abc import Callable

import numpy as np

from tfx_opt.numerics.arrays import Array, Mask, check_shape, convert
from tfx_opt.numerics.dtypes import DType, Kind, kind_of
from tfx_opt.numerics.errors import require


def is_integer(x: Array) -> bool:
    return kind_of(x.dtype) is Kind.INTEGER


def _check_divisor(x: Array, y: Array) -> None:
    require(not is_integer(y) or not x.size or y.all(), "divides an integer by zero")


def divide(x: Array, y: Array) -> Array:
    return truncate_divide(x, y) if is_integer(x) else x / y


def truncate_divide(x: Array, y: Array, *, result_dtype: DType | None = None) -> Array:
    _check_divisor(x, y)
    if is_integer(x):
        return (x - np.fmod(x, y)) // y
    return np.trunc(convert(x / y, result_dtype or x.dtype))


def floor_divide(x: Array, y: Array, *, result_dtype: DType) -> Array:
    _check_divisor(x, y)
    # The quotient is rounded before it is floored, which numpy's `//` takes care to avoid.
    return x // y if is_integer(x) else np.floor(convert(x / y, result_dtype))


def truncate_modulo(x: Array, y: Array) -> Array:
    _check_divisor(x, y)
    return np.fmod(x, y)


def floor_modulo(x: Array, y: Array) -> Array:
    remainder = truncate_modulo(x, y)
    return np.where((remainder != 0) & ((remainder < 0) != (y < 0)), remainder + y, remainder)


def as_double(x: Array) -> Array:
    return x.astype(np.promote_types(x.dtype, np.float64), copy=False)


def map_floats(function: Callable[[float], float], x: Array) -> Array:
    """For the functions that Python has and numpy lacks."""
    return np.fromiter(map(function, x.ravel().tolist()), np.float64, x.size).reshape(x.shape)


def power(x: Array, y: Array) -> Array:
    if kind_of(x.dtype) is not Kind.INTEGER:
        return np.power(as_double(x), as_double(y))
    require(not x.size or (y >= 0).all(), "raises an integer to a negative power")
    return np.power(x, y)


def exp(x: Array) -> Array:
    return np.exp(as_double(x))


def sigmoid(x: Array) -> Array:
    return 1 / (1 + exp(-x))


def erf(x: Array) -> Array:
    return map_floats(math.erf, x)


def erfc(x: Array) -> Array:
    return map_floats(math.erfc, x)


def shift_distance(y: Array) -> Array:
    return np.clip(y, 0, y.itemsize * 8 - 1).astype(y.dtype)


def shift_right(x: Array, y: Array) -> Array:
    return x >> shift_distance(y)


def select(condition: Mask, x: Array, y: Array) -> Array:
    return np.where(condition, x, y)


def select_rows(condition: Mask, x: Array, y: Array) -> Array:
    check_shape(y, x.shape, "an else operand")
    if condition.ndim == 1 and x.ndim > 1:
        check_shape(condition, x.shape[:1], "a condition")
        condition = condition.reshape(-1, *[1] * (x.ndim - 1))
    elif condition.ndim:
        check_shape(condition, x.shape, "a condition")
    return np.where(condition, x, y)
