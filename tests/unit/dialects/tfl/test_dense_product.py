import numpy as np
import pytest

from tfx_opt.dialects.tfl.kernels.weights import dense_product


@pytest.mark.parametrize("count", [0, 1, 2, 16, 17, 33])
@pytest.mark.parametrize(("outputs", "depth"), [(0, 5), (16, 5), (40, 5), (48, 5), (48, 0), (64, 4096)])
@pytest.mark.parametrize("stored", [np.float32, np.int8])
def test_every_route_gives_the_product(count, outputs, depth, stored):
    random = np.random.default_rng(0)
    rows, matrix = random.integers(-9, 9, (count, depth)), random.integers(-9, 9, (outputs, depth))
    assert np.array_equal(dense_product(rows.astype(np.float32), matrix.astype(stored)), rows @ matrix.T)
