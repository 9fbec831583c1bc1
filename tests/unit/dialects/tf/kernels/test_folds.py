"""Which kernels a pass may run."""

import pytest
from kernel_cases.straight_line import constant

from tfx_opt.analysis.constants import constant_of
from tfx_opt.api import parse
from tfx_opt.kernels.registry import Folds, kernel_for
from tfx_opt.numerics.constants import to_array
from tfx_opt.rewrite.folding import evaluate_constants
from tfx_opt.support.registry import indexed

NAN = "0x7FC00000"


def folded(text):
    *_, op = [op for op in parse(f"func.func @f() {{\n{text}\nreturn\n}}").walk() if op.name.startswith("tf.")]
    results = evaluate_constants(op, [constant_of(operand) for operand in op.operands])
    return results and to_array(results[0]).ravel().tolist()


def test_no_kernel_of_a_table_folds():
    assert {kernel_for(name).folds for name, module in indexed("kernel").items() if module.endswith(".lookup")} == {
        Folds.NEVER
    }


@pytest.mark.parametrize("place", range(4))
def test_max_pool_passes_over_a_nan(place):
    numbers = ["[1.0]", "[2.0]", "[3.0]"]
    numbers.insert(place, f"[{NAN}]")
    window = 'ksize = [1, 1, 4, 1], strides = [1, 1, 1, 1], padding = "VALID"'
    pool = f'%y = "tf.MaxPool"(%x) {{{window}}} : (tensor<1x1x4x1xf32>) -> tensor<1x1x1x1xf32>'
    assert folded(constant("x", f"[[[{', '.join(numbers)}]]]", "1x1x4x1xf32") + pool) == [3]


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        ('"tf.Softmax"(%x) : (tensor<2xf32>) -> tensor<2xf32>', [0.5, 0.5]),
        ('"tf.TopKV2"(%x, %one) : (tensor<2xf32>, tensor<i32>) -> (tensor<1xf32>, tensor<1xi32>)', [2]),
        ('"tf.SegmentMax"(%x, %ids) : (tensor<2xf32>, tensor<2xi32>) -> tensor<1xf32>', [2]),
    ],
)
def test_an_op_whose_answer_to_a_nan_varies_folds_only_without_one(call, expected):
    rest = constant("one", 1, "i32") + constant("ids", 0, "2xi32") + call
    assert folded(constant("x", "[2.0, 2.0]", "2xf32") + rest) == expected
    assert folded(constant("x", f"[{NAN}, 2.0]", "2xf32") + rest) is None


def test_a_pass_runs_no_regular_expression():
    match = '%y = "tf.StaticRegexFullMatch"(%x) {pattern = "(a*)*b"} : (tensor<!tf_type.string>) -> tensor<i1>'
    assert folded(constant("x", '"aaaa"', "!tf_type.string") + match) is None
