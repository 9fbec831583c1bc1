import gc
import weakref

import google_crc32c
import numpy as np
import pytest

from tfx_opt.numerics.constants import to_array, to_constant
from tfx_opt.numerics.packing import packed

WEIGHTS = np.random.default_rng(0).standard_normal((3, 3, 130, 70), np.float32)


@pytest.mark.parametrize(
    "view",
    [
        lambda x: x,
        lambda x: x[1:],
        lambda x: x[::-1],
        lambda x: x.T,
        lambda x: x.transpose(3, 0, 1, 2),
        lambda x: x.reshape(-1, 70).T[:, ::-1],
        lambda x: np.broadcast_to(x[0, 0].T, (5, 70, 130)),
    ],
)
def test_any_view_is_packed_in_row_major_order(view):
    array = view(np.frombuffer(WEIGHTS.tobytes(), np.float32).reshape(WEIGHTS.shape))
    assert np.array_equal(np.frombuffer(packed(array), np.float32), array.ravel())


def test_a_reshaped_constant_shares_its_bytes():
    constant = to_constant(WEIGHTS)
    assert to_constant(to_array(constant).reshape(-1, 70)).data is constant.data


def test_equal_weights_are_one_attribute_until_their_last_user_goes():
    constant = to_constant(WEIGHTS)
    assert to_constant(WEIGHTS.copy()) is constant
    reference = weakref.ref(constant)
    del constant
    gc.collect()
    assert reference() is None


def test_weights_with_one_checksum_stay_apart(monkeypatch):
    monkeypatch.setattr(google_crc32c, "value", lambda data: 7)
    first, second = to_constant(WEIGHTS), to_constant(-WEIGHTS)
    assert np.array_equal(to_array(first), WEIGHTS) and np.array_equal(to_array(second), -WEIGHTS)


def test_a_large_splat_is_the_same_attribute_however_it_is_given():
    assert to_constant(np.ones((512, 512), np.float32)) is to_constant(np.broadcast_to(np.float32(1), (512, 512)))
