"""What each assertion asks of its operands."""

import numpy as np

from tfx_opt.kernels.operands import AnyArray
from tfx_opt.kernels.registry import kernel
from tfx_opt.numerics.arrays import Array, check_shape, widen
from tfx_opt.numerics.dtypes import Kind, kind_of
from tfx_opt.numerics.elementary import as_double
from tfx_opt.numerics.errors import KernelError


def _expect(holds: Array, actual: Array, expected: Array, relation: str) -> None:
    if not holds.all():
        index = np.unravel_index(np.argmin(holds), holds.shape)
        raise KernelError(f"has {actual[index]} at {list(map(int, index))}, which is not {relation} {expected[index]}")


@kernel("check.expect_eq")
def expect_equal(actual: Array, expected: Array) -> None:
    check_shape(actual, expected.shape, "a tensor")
    _expect(np.asarray(actual == expected), actual, expected, "equal to")


@kernel("check.expect_eq_const")
def expect_equal_to_constant(actual: AnyArray, *, value: Array) -> None:
    expect_equal(actual, value)


@kernel("check.expect_almost_eq")
def expect_near(actual: Array, expected: Array, *, tolerance: float) -> None:
    """Two NaNs are near, and each part of a complex number is judged by itself."""
    if kind_of(actual.dtype) not in Kind.INEXACT:
        return expect_equal(actual, expected)
    check_shape(actual, expected.shape, "a tensor")
    left, right, holds = as_double(widen(actual)), as_double(widen(expected)), np.ones(actual.shape, bool)
    for part in (np.real, np.imag):
        holds &= np.isclose(part(left), part(right), rtol=0, atol=tolerance, equal_nan=True)
    return _expect(holds, actual, expected, f"within {tolerance} of")


@kernel("check.expect_almost_eq_const")
def expect_near_constant(actual: AnyArray, *, value: Array, tolerance: float) -> None:
    expect_near(actual, value, tolerance=tolerance)


@kernel("check.expect_close")
def expect_close(actual: Array, expected: Array, *, max_ulp_difference: int, min_ulp_difference: int) -> None:
    """The greatest distance between two elements must lie between the two bounds."""
    check_shape(actual, expected.shape, "a tensor")
    if kind_of(actual.dtype) not in Kind.INEXACT:
        raise KernelError("needs floats or complex numbers")
    is_complex = kind_of(actual.dtype) is Kind.COMPLEX
    parts = [(actual.real, expected.real), (actual.imag, expected.imag)] if is_complex else [(actual, expected)]
    distances = np.max([_steps_between(*pair) for pair in parts], axis=0)
    _expect(np.asarray(distances <= max_ulp_difference), actual, expected, f"within {max_ulp_difference} ULPs of")
    if (greatest := distances.max(initial=0)) < min_ulp_difference:
        raise KernelError(f"has tensors that are at most {greatest} ULPs apart, and not {min_ulp_difference}")


def _steps_between(x: Array, y: Array) -> Array:
    """How many floats lie from one to the other. What is not finite is far from all but its like."""
    wide_x, wide_y = widen(x), widen(y)
    left, right = [np.asarray(np.abs(each)).view(f"u{each.itemsize}").astype(np.uint64) for each in (x, y)]
    steps = np.where((wide_x < 0) == (wide_y < 0), np.maximum(left, right) - np.minimum(left, right), left + right)
    is_alike = (wide_x == wide_y) | (np.isnan(wide_x) & np.isnan(wide_y))
    return np.select([is_alike, np.isfinite(wide_x) & np.isfinite(wide_y)], [np.uint64(0), steps], ~np.uint64(0))
