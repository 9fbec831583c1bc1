import numpy as np
import pytest

from tfx_opt.numerics.errors import KernelError
from tfx_opt.numerics.fixed_point import Multiplier, rescale, rounding_divide, rounding_shift


def test_a_multiplier_holds_31_bits_of_its_factor():
    factors = np.append(np.exp(np.random.default_rng(0).uniform(-20, 20, 500)), 1 - 2.0**-40)
    fraction, exponent = Multiplier.of(factors)
    assert ((fraction >= 2**30) & (fraction < 2**31)).all()
    np.testing.assert_allclose(fraction * 2.0 ** (exponent - 31), factors, rtol=2.0**-31)


def test_a_tiny_factor_is_zero_and_a_huge_one_is_refused():
    assert rescale(np.array([2**31 - 1]), 2.0**-40).tolist() == [0]
    with pytest.raises(KernelError, match="too far apart"):
        Multiplier.of(np.inf)


def test_shifts_and_divisions_take_halves_away_from_zero():
    x = np.array([-7, -6, -5, -2, 0, 2, 5, 6])
    assert rounding_shift(x, 2).tolist() == rounding_divide(x, np.array(4)).tolist() == [-2, -2, -1, -1, 0, 1, 1, 2]
    assert rounding_shift(x, 0).tolist() == x.tolist()


def test_rescaling_rounds_twice():
    """5 / 4 is first 2.5, which becomes 3, and then 1.5, which becomes 2. The first half goes up, whatever its sign."""
    assert rescale(np.array([5, -5]), 0.25).tolist() == [2, -1]
    assert Multiplier.of(0.25).apply_wide(np.array([5, -5])).tolist() == [1, -1]


def test_rescaling_is_within_a_step_of_the_product():
    random = np.random.default_rng(1)
    x, factors = random.integers(-(2**24), 2**24, 2000), np.exp(random.uniform(-15, 3, 2000))
    assert np.abs(rescale(x, factors) - x * factors).max() < 1
