import numpy as np
import pytest

from tfx_opt.dialects.quant.parameters import (
    WEIGHTS,
    Scheme,
    as_signed,
    covers,
    quantize_array,
    range_of,
    type_for_bias,
    type_for_constant,
    type_for_range,
)
from tfx_opt.numerics.quantization import dequantize

SCHEMES = [Scheme(), Scheme(signed=False), Scheme(16), Scheme(4), WEIGHTS, Scheme(float_scale=True)]


def test_a_range_is_widened_to_hold_zero():
    assert str(type_for_range(51, 127.5, Scheme())) == "!quant.uniform<i8:f32, 5.000000e-01:-128>"
    assert str(type_for_range(-127, 3, WEIGHTS)) == "!quant.uniform<i8<-127:127>:f32, 1.000000e+00>"


@pytest.mark.parametrize("scheme", SCHEMES)
@pytest.mark.parametrize("ends", [(0, 0), (-1e-30, 1e-30), (-3.4e38, 3.4e38), (1e-9, 5), (-7, -6)])
def test_any_finite_range_has_a_type_that_covers_it(scheme, ends):
    assert covers(type_for_range(*ends, scheme), *ends)


@pytest.mark.parametrize("scheme", SCHEMES)
@pytest.mark.parametrize("axis", [None, 0, 2])
def test_a_constant_moves_by_half_a_step_at_most(scheme, axis):
    random = np.random.default_rng(7)
    sizes = 10.0 ** random.uniform(-3, 3, (50, 1, 1))
    values = (random.normal(0.5, 1, (50, 40, 60)) * sizes).astype(np.float32)  # More than is quantized at once.
    type = type_for_constant(values, scheme, axis)
    steps = np.reshape(type.scales, [-1 if index == axis else 1 for index in range(3)])
    errors = np.abs(dequantize(quantize_array(values, type), type.stored_as) - values)
    assert (errors <= 0.51 * steps).all()


@pytest.mark.parametrize("values", [[], [1, np.inf], [np.nan, 1]])
def test_no_type_holds_what_is_empty_or_not_finite(values):
    assert type_for_constant(np.array(values, np.float32)) is None


def test_a_splat_is_not_expanded():
    values = np.broadcast_to(np.float32(2), (1 << 20, 1 << 20))
    stored = quantize_array(values, type_for_constant(values))
    assert stored.strides == (0, 0) and stored[5, 5] == 127


def test_a_bias_has_the_scales_of_the_products():
    weights = type_for_range([0, 0], [127, 254], WEIGHTS, axis=3)
    bias = type_for_bias([type_for_range(0, 127.5, Scheme()), weights])
    assert str(bias) == "!quant.uniform<i32:f32:0, {5.000000e-01,1.000000e+00}>"
    assert type_for_bias([type_for_range([0] * 3, [1] * 3, WEIGHTS, axis=0), weights]) is None
    assert type_for_bias([type_for_range(0, 1e38, Scheme())] * 2) is None


def test_the_signed_type_has_the_same_values():
    unsigned = type_for_range(-1, 3, Scheme(signed=False, narrow=True))
    assert range_of(as_signed(unsigned)) == range_of(unsigned)
    assert as_signed(unsigned).limits == (-127, 127)
