"""What TensorFlow's CPU kernels cannot vouch for, checked by identities instead."""

import numpy as np
import pytest
from kernel_cases.case import F64, Case, Inputs, run_case
from kernel_cases.recording import result_types


def run(op, *operands, **attributes):
    return run_case(Case(op, *operands, **attributes), lambda _: result_types(["float64"]))[0]


@pytest.mark.parametrize("op", ["Conv2D", "DepthwiseConv2dNative", "MaxPool", "AvgPool"])
def test_channels_first_is_the_transpose(op):
    make = Inputs()
    x, filters = make(F64, 2, 5, 6, 3), [] if "Pool" in op else [make(F64, 3, 2, 3, 2)]
    last = run(op, x, *filters, ksize=[1, 3, 2, 1], strides=[1, 2, 1, 1], padding="SAME")
    geometry = {"ksize": [1, 1, 3, 2], "strides": [1, 1, 2, 1], "padding": "SAME", "data_format": "NCHW"}
    assert np.allclose(run(op, np.moveaxis(x, 3, 1), *filters, **geometry), np.moveaxis(last, 3, 1))


@pytest.mark.parametrize("layout", ["NHWC", "NCHW"])
@pytest.mark.parametrize(
    ("op", "channels"), [("Conv2D", (4, 2)), ("Conv2D", (2, 6)), ("DepthwiseConv2dNative", (4, 2))]
)
def test_gradients_of_dilated_and_grouped_convolutions_are_adjoints(op, channels, layout):
    make = Inputs()
    order = ["NHWC".index(letter) for letter in layout]
    x, filter = make(F64, 2, 7, 8, 4).transpose(order), make(F64, 3, 2, *channels)
    strides, dilations = ([per_axis[axis] for axis in order] for per_axis in ([1, 2, 2, 1], [1, 2, 3, 1]))
    geometry = {"strides": strides, "dilations": dilations, "padding": "SAME", "data_format": layout}
    y = run(op, x, filter, **geometry)
    dy = make(F64, *y.shape)
    dx = run(f"{op}BackpropInput", x.shape, filter, dy, **geometry)
    dfilter = run(f"{op}BackpropFilter", x, filter.shape, dy, **geometry)
    assert np.vdot(x, dx) == pytest.approx(np.vdot(y, dy)) == np.vdot(filter, dfilter)


def test_fused_ops_are_their_parts():
    make = Inputs()
    x, filter, bias = make(F64, 1, 3, 3, 2), make(F64, 1, 1, 2, 4), make(F64, 4)
    expected, fusion = np.maximum(x @ filter[0, 0] + bias, 0), {"fused_ops": ["BiasAdd", "Relu"]}
    assert np.allclose(run("_FusedConv2D", x, filter, bias, strides=[1] * 4, padding="VALID", **fusion), expected)
    assert np.allclose(run("_FusedMatMul", x[0, 0], filter[0, 0].T, bias, transpose_b=True, **fusion), expected[0, 0])


def test_xla_slices_are_moved_back_inside():
    x = np.arange(5.0)
    assert run("XlaDynamicSlice", x, [4], [2]).tolist() == [3, 4]
    assert run("XlaDynamicUpdateSlice", x, np.array([8.0, 9]), [-1]).tolist() == [8, 9, 2, 3, 4]


def test_a_long_sum_does_not_drift():
    assert np.allclose(run("Sum", np.full((100_000, 2), 0.1, np.float32), 0), 10_000, rtol=1e-7)
