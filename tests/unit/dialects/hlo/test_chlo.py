"""The formulas of chlo-legalize-to-stablehlo against the kernels, which compute in double precision."""

import math

import ml_dtypes
import numpy as np
import pytest
from hlo_programs import program, run, tensor_type

LOWER = "func.func(chlo-legalize-to-stablehlo{shape-ops=false})"
FLOATS = [np.float16, ml_dtypes.bfloat16, np.float32, np.float64]
SPECIAL = [0.0, -0.0, 1, -1, 2, -2, 3, 0.5, math.inf, -math.inf, math.nan, 89.2, -89.2, 710.3, 1e30, 1e-30]


def samples(dtype):
    random = np.random.default_rng(0)
    spread = random.choice([-1, 1], 300) * 10 ** random.uniform(-6, 4, 300)
    near_one = 1 - 2.0 ** -np.arange(1, 54)
    with np.errstate(over="ignore"):
        return np.array([*SPECIAL, *spread, *random.uniform(-10, 10, 400), *near_one, *-near_one[:9]]).astype(dtype)


def assert_lowered_alike(name, inputs, ulps, floor=0.0):
    """The error is relative to the result, or to `floor` if that is larger."""
    dtype = inputs[0].dtype
    text = program(f"chlo.{name}", inputs, tensor_type(inputs[0].shape, dtype))
    wide = np.promote_types(np.float64, dtype if dtype.kind == "c" else np.float32)
    expected, actual = run(text, inputs)[0].astype(wide), run(text, inputs, LOWER)[0].astype(wide)
    limits = ml_dtypes.finfo(dtype)
    tolerance = float(limits.eps) * (1 if dtype.itemsize == 2 else ulps)
    np.testing.assert_allclose(actual, expected, rtol=tolerance, atol=tolerance * max(floor, float(limits.tiny)))


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize(
    "name",
    ["asin", "acos", "atan", "asinh", "acosh", "atanh", "sinh", "cosh", "tan", "erf", "erfc", "erf_inv", "bessel_i1e"],
)
def test_a_function_is_within_a_few_ulps(name, dtype):
    assert_lowered_alike(name, [samples(dtype)], ulps=32 if name == "bessel_i1e" else 8)


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("name", ["lgamma", "digamma"])
def test_a_function_with_many_zeros_is_close(name, dtype):
    assert_lowered_alike(name, [samples(dtype)], ulps=8, floor=2)


def test_lgamma_keeps_its_digits_near_one_and_two():
    assert_lowered_alike("lgamma", [np.float32([1.0001, 0.9999, 2.0001, 1.9999])], ulps=8)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("name", ["zeta", "polygamma"])
def test_a_function_of_two_numbers_is_close(name, dtype):
    first, second = np.meshgrid([-1, 0, 1, 1.01, 2, 2.5, 3, 4, 9], [-30.3, -2, -0.25, 0, 0.01, 1, 2.5, 40, 1e3, np.nan])
    assert_lowered_alike(name, [first.astype(dtype), second.astype(dtype)], ulps=32)


@pytest.mark.parametrize("dtype", [np.complex64, np.complex128])
@pytest.mark.parametrize(
    "name", ["asin", "acos", "atan", "asinh", "acosh", "atanh", "sinh", "cosh", "square", "conj", "_asin_acos_kernel"]
)
def test_a_complex_function_is_close_on_both_sides_of_its_cuts(name, dtype):
    parts = [0.0, -0.0, 1e-5, -0.3, 0.7, 1.001, -1.5, 2, -30]
    z = np.array([complex(x, y) for x in parts for y in parts], dtype)
    assert_lowered_alike(name, [z], ulps=8)


@pytest.mark.parametrize("dtype", FLOATS)
def test_next_after_is_exact(dtype):
    x, y = [each.astype(dtype) for each in np.meshgrid(*[[0.0, -0.0, 1, -1, 2, math.inf, -math.inf, math.nan]] * 2)]
    text = program("chlo.next_after", [x, y], tensor_type(x.shape, dtype))
    with np.errstate(all="ignore"):
        expected = np.nextafter(x, y).astype(np.float64)
    for passes in ("", LOWER):
        np.testing.assert_array_equal(run(text, [x, y], passes)[0].astype(np.float64), expected)


@pytest.mark.parametrize(
    ("name", "inputs", "expected"),
    [
        ("digamma", [1.0], -0.5772156649015329),
        ("digamma", [-0.5], 2 - 0.5772156649015329 - 2 * math.log(2)),
        ("zeta", [2.0, 1.0], math.pi**2 / 6),
        ("zeta", [2.0, -1.5], math.pi**2 / 2 + 4 + 4 / 9),
        ("polygamma", [3.0, 1.0], math.pi**4 / 15),
        ("erf_inv", [math.erf(1e-9)], 1e-9),
        ("bessel_i1e", [1.0], 0.5651591039924851 / math.e),
    ],
)
def test_the_kernels_give_known_values(name, inputs, expected):
    assert run(program(f"chlo.{name}", inputs, "tensor<f64>"), inputs)[0] == pytest.approx(expected, rel=1e-14, abs=0)


def test_top_k_takes_the_first_of_equal_elements():
    x = np.float32([[1, 3, 3, -0.0, 0.0], [np.nan, 2, np.inf, 2, 2]])
    text = program("chlo.top_k", [x], ["tensor<2x4xf32>", "tensor<2x4xi32>"], "{k = 4}")
    for passes in ("", LOWER):
        assert run(text, [x], passes)[1].tolist() == [[1, 2, 0, 4], [0, 2, 1, 3]]


@pytest.mark.parametrize(
    ("rhs_shape", "numbers", "spec"),
    [
        (
            (3, 5, 2),
            "rhs_contracting_dimensions = [1], lhs_ragged_dimensions = [0], rhs_group_dimensions = [0]",
            "mk,gkn,gm->mn",
        ),
        ((5, 2), "rhs_contracting_dimensions = [0], lhs_ragged_dimensions = [1]", "mk,kn,gk->gmn"),
    ],
)
def test_ragged_dot_multiplies_each_group_by_itself(rhs_shape, numbers, spec):
    random = np.random.default_rng(0)
    inputs = [random.integers(-9, 9, (5, 5)), random.integers(-9, 9, rhs_shape), np.array([1, 0, 3])]
    expected = np.einsum(spec, *inputs[:2], np.array([[1, 0, 0, 0, 0], [0] * 5, [0, 1, 1, 1, 0]]))
    attribute = f"{{ragged_dot_dimension_numbers = #chlo.ragged_dot<lhs_contracting_dimensions = [1], {numbers}>}}"
    text = program("chlo.ragged_dot", inputs, tensor_type(expected.shape, np.int64), attribute)
    for passes in ("", LOWER):
        np.testing.assert_array_equal(run(text, inputs, passes)[0], expected)
