import numpy as np
import pytest

from tfx_opt.numerics.matrices import multiply


@pytest.mark.parametrize("dtype", ["i1", "i4", "i8"])
@pytest.mark.parametrize("bits", [3, 7, 12, 22, 31])
def test_a_product_through_floats_is_exact_and_wraps(dtype, bits):
    random = np.random.default_rng(bits)
    x, y = [random.integers(-(2**bits), 2**bits, shape).astype(dtype) for shape in ((2, 3, 40), (40, 5))]
    np.testing.assert_array_equal(multiply(x, y), x @ y, strict=True)
