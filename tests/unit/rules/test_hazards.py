"""The rules of TensorFlow's that change results are reported, and can be turned off."""

import pytest

from tfx_opt import parse, run_pipeline, to_text
from tfx_opt.interpreter.check import SemanticsError, check_pipeline
from tfx_opt.ir.diagnostics import handling_diagnostics

PROGRAMS = {
    "negate_comparison": """
        func.func @f(%x: tensor<8xf32>) -> tensor<8xi1> {
          %nan = "tf.Const"() {value = dense<0x7FC00000> : tensor<f32>} : () -> tensor<f32>
          %less = "tf.Less"(%x, %nan) : (tensor<8xf32>, tensor<f32>) -> tensor<8xi1>
          %y = "tf.LogicalNot"(%less) : (tensor<8xi1>) -> tensor<8xi1>
          return %y : tensor<8xi1>
        }""",
    "truncate_division_by_root": """
        func.func @f(%x: tensor<8xf32>) -> tensor<8xf32> {
          %positive = "tf.Exp"(%x) : (tensor<8xf32>) -> tensor<8xf32>
          %root = "tf.Sqrt"(%positive) : (tensor<8xf32>) -> tensor<8xf32>
          %y = "tf.TruncateDiv"(%x, %root) : (tensor<8xf32>, tensor<8xf32>) -> tensor<8xf32>
          return %y : tensor<8xf32>
        }""",
    "cancel_integer_reciprocals": """
        func.func @f() -> tensor<i32> {
          %five = "tf.Const"() {value = dense<5> : tensor<i32>} : () -> tensor<i32>
          %x = "tf.Identity"(%five) : (tensor<i32>) -> tensor<i32>
          %once = "tf.Reciprocal"(%x) : (tensor<i32>) -> tensor<i32>
          %y = "tf.Reciprocal"(%once) : (tensor<i32>) -> tensor<i32>
          return %y : tensor<i32>
        }""",
    "transform_real_signal": """
        func.func @f(%x: tensor<8xf32>) -> tensor<?xcomplex<f32>> {
          %z = "tf.Cast"(%x) : (tensor<8xf32>) -> tensor<8xcomplex<f32>>
          %y = "tf.FFT"(%z) : (tensor<8xcomplex<f32>>) -> tensor<?xcomplex<f32>>
          return %y : tensor<?xcomplex<f32>>
        }""",
}


@pytest.mark.parametrize("rule", ["negate_comparison", "truncate_division_by_root", "transform_real_signal"])
def test_the_semantics_check_catches_it(rule):
    with handling_diagnostics(lambda _: None), pytest.raises(SemanticsError):
        check_pipeline(parse(PROGRAMS[rule]), "canonicalize,tf-optimize")


def test_the_semantics_check_says_that_it_cannot_run_integer_reciprocals():
    """TensorFlow has no CPU kernel for them either."""
    with handling_diagnostics(lambda _: None):
        verdicts = check_pipeline(parse(PROGRAMS["cancel_integer_reciprocals"]), "canonicalize")
    assert "tf.Reciprocal" in " ".join(verdicts["f"].gaps)


@pytest.mark.parametrize("rule", ["truncate_division_by_root", "cancel_integer_reciprocals", "transform_real_signal"])
def test_it_warns(rule):
    warnings = []
    with handling_diagnostics(warnings.append):
        run_pipeline(parse(PROGRAMS[rule]), "canonicalize,tf-optimize")
    assert ["TensorFlow" in warning.message for warning in warnings] == [True]


@pytest.mark.parametrize("rule", ["negate_comparison", "truncate_division_by_root", "cancel_integer_reciprocals"])
def test_it_can_be_disabled(rule):
    module = parse(PROGRAMS[rule])
    text = to_text(module)
    run_pipeline(module, f"canonicalize{{disable-patterns={rule}}}")
    assert to_text(module) == text
