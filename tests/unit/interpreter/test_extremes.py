"""The check's trials on NaNs and infinities."""

import numpy as np
import pytest

from tfx_opt import SemanticsError, check_pipeline, module_pass, parse

V, B = "tensor<4xf32>", "tensor<4xi1>"


def function(body, result):
    return parse(f"func.func @main(%x: {V}, %y: {V}) -> {result} {{\n{body}\nreturn %r : {result}\n}}")


def negated_comparison():
    return function(f'%p = "tf.Less"(%x, %y) : ({V}, {V}) -> {B}\n%r = "tf.LogicalNot"(%p) : ({B}) -> {B}', B)


def nothing_is_infinite(module):
    """Tests for infinity a value that never is."""
    for op in module.walk("tf.IsInf"):
        op.set_operand(0, op.previous.result)


@pytest.fixture(autouse=True)
def passes(own_passes):
    module_pass("test-nothing-is-infinite")(nothing_is_infinite)


def test_the_negated_comparison_is_caught():
    with pytest.raises(
        SemanticsError, match="with NaNs among the inputs, result #0 is False instead of True"
    ) as caught:
        check_pipeline(negated_comparison(), "canonicalize")
    assert np.isnan(caught.value.inputs["in0"]).any()


def test_a_safe_pipeline_passes():
    module = negated_comparison()
    assert check_pipeline(module, "canonicalize", safe=True, strict=True)["main"].passes == 1
    assert list(module.walk("tf.LogicalNot"))


def test_given_inputs_stay_as_they_are():
    inputs = {"in0": np.arange(4), "in1": np.ones(4)}
    assert check_pipeline(negated_comparison(), "canonicalize", inputs=inputs)["main"].passes == 1


def test_infinities_are_tried():
    module = function(f'%t = "tf.Tanh"(%x) : ({V}) -> {V}\n%r = "tf.IsInf"(%x) : ({V}) -> {B}', B)
    with pytest.raises(SemanticsError, match="with infinities among the inputs"):
        check_pipeline(module, "test-nothing-is-infinite")


def test_a_nan_that_a_kernel_leaves_open_is_no_evidence():
    body = f"""%s = "tf.Softmax"(%x) : ({V}) -> {V}
        %p = "tf.Less"(%s, %y) : ({V}, {V}) -> {B}
        %r = "tf.LogicalNot"(%p) : ({B}) -> {B}"""
    assert check_pipeline(function(body, B), "canonicalize")["main"].passes == 1
