"""State and control flow in tfl models, and what the kernels refuse."""

import numpy as np
import pytest
from lite_cases import CASES

import tfx_opt
from tfx_opt.interpreter.program import Program
from tfx_opt.interpreter.runner import Runner
from tfx_opt.interpreter.session import Session
from tfx_opt.kernels.state import RunState
from tfx_opt.tools.summary import summarise

COUNTER = """
!handle = tensor<!tf_type.resource>
func.func @main(%step: tensor<i32>) -> tensor<i32> {
  "tfl.call_once"() {session_init_function = "start"} : () -> ()
  %count = "tfl.var_handle"() {shared_name = "count"} : () -> !handle
  %old = "tfl.read_variable"(%count) : (!handle) -> tensor<i32>
  %new = tfl.add %old, %step {fused_activation_function = "NONE"} : tensor<i32>
  "tfl.assign_variable"(%count, %new) : (!handle, tensor<i32>) -> ()
  return %new : tensor<i32>
}
func.func private @start() {
  %count = "tfl.var_handle"() {shared_name = "count"} : () -> !handle
  %hundred = arith.constant dense<100> : tensor<i32>
  "tfl.assign_variable"(%count, %hundred) : (!handle, tensor<i32>) -> ()
  return
}
"""
DOUBLING = """
func.func @main(%start: tensor<i32>) -> tensor<i32> {
  %end = "tfl.while"(%start) ({
  ^bb0(%x: tensor<i32>):
    %limit = arith.constant dense<50> : tensor<i32>
    %more = "tfl.less"(%x, %limit) : (tensor<i32>, tensor<i32>) -> tensor<i1>
    "tfl.yield"(%more) : (tensor<i1>) -> ()
  }, {
  ^bb0(%x: tensor<i32>):
    %twice = tfl.add %x, %x {fused_activation_function = "NONE"} : tensor<i32>
    "tfl.yield"(%twice) : (tensor<i32>) -> ()
  }) : (tensor<i32>) -> tensor<i32>
  return %end : tensor<i32>
}
"""


def from_file(text, folder):
    tfx_opt.save(tfx_opt.parse(text), folder / "model.tflite")
    return tfx_opt.load(folder / "model.tflite")


def calls_in_a_row(module, inputs):
    runner, session = Runner(module.body.ops[0], Program(module)), Session(RunState())
    return [runner.run({"in0": each}, session, 100).results[0].tolist() for each in inputs]


def test_the_initializer_runs_once_and_the_variable_lasts(tmp_path):
    assert calls_in_a_row(from_file(COUNTER, tmp_path), [1, 2, 3]) == [101, 103, 106]


def test_a_variable_is_given_and_shown_by_its_name():
    outcome = tfx_opt.run(tfx_opt.parse(COUNTER), {"in0": 1, "count": 7})
    assert outcome.results == [8]
    assert outcome.variables == {"count": 8}


def test_a_loop_runs_from_a_file(tmp_path):
    assert calls_in_a_row(from_file(DOUBLING, tmp_path), [3, 60]) == [96, 60]


def test_the_two_states_of_an_lstm_stay_apart_when_one_constant_starts_both():
    text, inputs = CASES["unidirectional_sequence_lstm-1"], [np.ones((2, 3, 3))] * 2
    shared = tfx_opt.parse(text.replace("%v18, %v19", "%v18, %v18"))
    first, second = calls_in_a_row(tfx_opt.parse(text), inputs)
    assert first != second
    assert calls_in_a_row(shared, inputs) == [first, second]


@pytest.mark.parametrize(
    ("text", "old", "new", "message"),
    [
        (COUNTER, '= "start"', '= "gone"', "gone"),
        (COUNTER, '"tfl.call_once"() {session_init_function = "start"} : () -> ()', "", "uninitialized variable"),
        (CASES["add-1"], "RELU_N1_TO_1", "SIGN_BIT", "cannot fuse the activation 'SIGN_BIT'"),
        (CASES["fully_connected-1"], "DEFAULT", "SHUFFLED4x16INT8", "weights in the format"),
        (CASES["depthwise_conv_2d-1"], "2x4x4x2x", "2x4x4x3x", "to 3 channels"),
        (CASES["densify-1"], "[1, 0, 2]", "[1, 0, 3]", r"index 6, which is not in \[0, 6\)"),
        (CASES["densify-1"], "[0, 1, 3]", "[0, 1, 2]", "segments that miss its indices"),
    ],
    ids=range(7),
)
def test_what_cannot_run_is_an_error_at_the_op(text, old, new, message):
    assert old in text
    with pytest.raises(tfx_opt.DiagnosticError, match=message):
        tfx_opt.run(tfx_opt.parse(text.replace(old, new)), None if "call_once" not in old else [1])


def test_a_summary_counts_quantized_weights():
    """24 weights of one byte, and 4 biases of four."""
    assert summarise(tfx_opt.parse(CASES["fully_connected-3"]))["constant_bytes"] == 40


def test_a_file_with_measured_ranges_runs(tmp_path):
    text = """func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
      %y = "tfl.neg"(%x) : (tensor<2xf32>) -> tensor<2xf32>
      %z = "quantfork.stats"(%y) {layerStats = dense<[-1.0, 1.0]> : tensor<2xf32>} : (tensor<2xf32>) -> tensor<2xf32>
      return %z : tensor<2xf32>
    }"""
    module = from_file(text, tmp_path)
    assert "quantfork.stats" in tfx_opt.to_text(module)
    assert calls_in_a_row(module, [[3, -4]]) == [[-3, 4]]
