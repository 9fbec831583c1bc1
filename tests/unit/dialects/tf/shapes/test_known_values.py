"""Shapes that flow as values, as the importer and the rewrite rules see them."""

import pytest

from tfx_opt import parse
from tfx_opt.dialects.tf.shapes import KnownValues, ShapeError, infer_types, run_shape_function

PRELUDE = """
  %0 = "tf.Const"() {value = dense<0> : tensor<1xi32>} : () -> tensor<1xi32>
  %1 = "tf.Const"() {value = dense<1> : tensor<1xi32>} : () -> tensor<1xi32>
  %2 = "tf.Const"() {value = dense<2> : tensor<1xi32>} : () -> tensor<1xi32>
  %axis = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %shape = "tf.Shape"(%x) : (tensor<?x5x7xf32>) -> tensor<3xi32>
"""
SLICE = "(tensor<3xi32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>)"


def last_op(text):
    signature = "(%x: tensor<?x5x7xf32>, %n: tensor<i32>, %value: tensor<f32>)"
    return parse(f"func.func @main{signature} {{ {PRELUDE} {text}\nreturn }}").body.first.body.last.previous


def filled(text, **options):
    op = last_op(text + '\n%y = "tf.Fill"(%sizes, %value) : (tensor<2xi32>, tensor<f32>) -> tensor<*xf32>')
    return str(infer_types(op, KnownValues(**options))[0])


@pytest.mark.parametrize("is_thorough", [True, False])
def test_one_known_size_of_a_shape_is_a_constant(is_thorough):
    text = f"""
      %rows = "tf.StridedSlice"(%shape, %1, %2, %1) {{shrink_axis_mask = 1}} : {SLICE} -> tensor<i32>
      %sizes = "tf.Pack"(%n, %rows) : (tensor<i32>, tensor<i32>) -> tensor<2xi32>
    """
    assert filled(text, is_thorough=is_thorough) == "tensor<?x5xf32>"


def test_a_slice_of_a_partly_known_shape_flows_only_when_thorough():
    text = f'%sizes = "tf.StridedSlice"(%shape, %0, %2, %1) : {SLICE} -> tensor<2xi32>'
    assert filled(text) == "tensor<?x5xf32>"
    assert filled(text, is_thorough=False) == "tensor<?x?xf32>"


def test_arithmetic_on_known_sizes_is_folded():
    text = f"""
      %tail = "tf.StridedSlice"(%shape, %1, %0, %1) {{end_mask = 1}} : {SLICE} -> tensor<2xi32>
      %sizes = "tf.Mul"(%tail, %2) : (tensor<2xi32>, tensor<1xi32>) -> tensor<2xi32>
    """
    assert filled(text) == "tensor<10x14xf32>"


def test_a_missing_attribute_has_its_default_only_when_thorough():
    op = last_op('%y = "tf.Sum"(%x, %axis) : (tensor<?x5x7xf32>, tensor<i32>) -> tensor<*xf32>')
    assert str(infer_types(op)[0]) == "tensor<5x7xf32>"
    assert str(infer_types(op, KnownValues(is_thorough=False))[0]) == "tensor<*xf32>"


def test_a_contradiction_is_an_error_only_for_those_who_ask():
    op = last_op('%y = "tf.BatchMatMulV2"(%x, %x) : (tensor<?x5x7xf32>, tensor<?x5x7xf32>) -> tensor<*xf32>')
    assert infer_types(op) == op.result_types
    with pytest.raises(ShapeError, match="must be equal, but are 5 and 7"):
        run_shape_function(op)
