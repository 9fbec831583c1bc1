import numpy as np
import pytest

from tfx_opt import DiagnosticError, Quantized, parse, parse_type
from tfx_opt.dialects.quant.types import UniformType
from tfx_opt.ir import F32
from tfx_opt.ir.types import I8, UI8
from tfx_opt.kernels.values import meaning_of


def test_a_type_that_is_built_is_the_one_that_is_read():
    built = UniformType(I8, F32, (0.5, 2.0), (0, 3), 1, (-127, 127))
    assert parse_type("!quant.uniform<i8<-127:127>:f32:1, {0.5, 2.0:3}>") is built
    assert built.stored_as == Quantized(I8, (0.5, 2.0), (0, 3), 1, (-127, 127))
    assert parse_type("!quant.uniform<u8:f32, 0.5:7>").stored_as == Quantized(UI8, 0.5, 7)


def test_each_index_along_the_axis_has_its_own_meaning():
    type = parse_type("tensor<2x2x!quant.uniform<i8:f32:1, {0.5, 2.0:3}>>")
    assert meaning_of(np.array([[2, 4], [-2, 0]], np.int8), type).tolist() == [[1, 2], [-1, -6]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("uniform<i8:f32, 0.0>", "scale 0.000000e+00 out of expressed type range [1.401298e-45, 3.402823e+38]"),
        ("uniform<i8:f16, 1.0e9>", "out of expressed type range [5.960464e-08, 6.550400e+04]"),
        ("uniform<i8:f32, 1>", "unexpected decimal integer literal"),
        ("uniform<i8:i32, 1.0>", "expected a floating-point type"),
        ("uniform<i64:f32, 1.0>", "illegal storage type size: 64"),
        ("uniform<i8<-200:3>:f32, 1.0>", "illegal storage type minimum: -200"),
        ("uniform<u8<0:256>:f32, 1.0>", "illegal storage type maximum: 256"),
        ("uniform<i8<3:3>:f32, 1.0>", "illegal storage min and storage max: (3:3)"),
        ("uniform<i8:f32:-1, {1.0}>", "illegal quantized dimension: -1"),
        ("uniform<i8:f32:0, {}>", "expected a scale"),
        ("uniform<i8:f32:0, 1.0>", "expected '!quant.uniform' to go on as in"),
        ("calibrated<f32<2.0:1.0>>", "illegal min and max"),
        ("exact<i8>", "unknown quantized type exact"),
    ],
)
def test_an_invalid_type_is_refused(text, message):
    with pytest.raises(DiagnosticError) as caught:
        parse_type(f"!quant.{text}")
    assert message in str(caught.value)


Q = "!quant.uniform<i8:f32, 1.0>"
RANGE = "layerStats = dense<1.0> : tensor<2xf32>"


@pytest.mark.parametrize(
    ("op", "attributes", "source", "target", "message"),
    [
        ("quant.qcast", "", "2xf32", f"3x{Q}", "both tensors with matching shape"),
        ("quant.qcast", "", "2xf16", f"2x{Q}", "expressed type in quantized type"),
        ("quant.qcast", "", "2xf32", "2x!quant.uniform<i8:f32:1, {1.0}>", "less than tensor rank"),
        ("quant.qcast", "", "2xf32", "2x!quant.uniform<i8:f32:0, {1.0}>", "does not match number of scales"),
        ("quant.dcast", "", "2xi8", "2xf32", "must be scalar or tensor of quantized type"),
        ("quant.scast", "", "2xi16", f"2x{Q}", "storage type in quantized type"),
        ("quant.scast", "", "2xi8", "2xi8", "or vice versa"),
        ("quantfork.stats", RANGE, "2xf32", "2xf16", "requires the same type"),
        ("quantfork.stats", "layerStats = dense<1.0> : tensor<3xf32>", "2xf32", "2xf32", "must have shape [2]"),
        ("quantfork.stats", f"{RANGE}, axisStats = dense<1.0> : tensor<2x2xf32>", "2xf32", "2xf32", "axis must be"),
    ],
)
def test_an_invalid_op_is_refused(op, attributes, source, target, message):
    line = f'%y = "{op}"(%x) {{{attributes}}} : (tensor<{source}>) -> tensor<{target}>'
    with pytest.raises(DiagnosticError) as caught:
        parse(f"func.func @f(%x: tensor<{source}>) {{\n{line}\nreturn\n}}")
    assert message in str(caught.value)
