"""`convert` to StableHLO and HLO: the program computes what the source did, and what it cannot hold is explained."""

from pathlib import Path

import numpy as np
import pytest

from tfx_opt import DiagnosticError, convert, load, run

EXAMPLES = Path(__file__).parents[3] / "examples"
COUNTER = EXAMPLES / "passes/hlo-unbind-entry.mlir"
PIXELS = np.random.default_rng(0).normal(size=(3, 8, 8, 1)).astype(np.float32)


def one_op(op, argument, result):
    return f"""func.func @main(%x: tensor<{argument}>) -> tensor<{result}> {{
      %0 = "tf.{op}"(%x) : (tensor<{argument}>) -> tensor<{result}> loc("odd")
      return %0 : tensor<{result}>
    }}""".encode()


def test_the_batch_stays_dynamic_in_stablehlo(tmp_path):
    converted = convert(EXAMPLES / "tiny_cnn", tmp_path / "cnn.stablehlo.mlir", check=True)
    assert converted.checked == {"serving_default": 3}
    written = load(tmp_path / "cnn.stablehlo.mlir")
    assert {op.spec.dialect for op in written.walk()} == {"builtin", "func", "stablehlo"}
    [main] = written.body.ops
    assert (main.symbol, str(main.type.inputs[0])) == ("main", "tensor<?x8x8x1xf32>")
    expected = run(load(EXAMPLES / "tiny_cnn"), [PIXELS]).results
    np.testing.assert_allclose(run(written, [PIXELS]).results[0], expected[0], atol=1e-5)


def test_hlo_names_the_input_and_the_flag_that_fixes_it(tmp_path):
    with pytest.raises(DiagnosticError, match=r"(?s)the input '\w+' is \?x8x8x1xf32.*--batch-size N, or --input-shape"):
        convert(EXAMPLES / "tiny_cnn", tmp_path / "cnn.hlo")
    assert not list(tmp_path.iterdir())
    assert convert(EXAMPLES / "tiny_cnn", tmp_path / "cnn.hlo", batch_size=2, check=True).checked
    assert "f32[2,8,8,1]{3,2,1,0} parameter(0)" in (tmp_path / "cnn.hlo").read_text()


def test_an_op_that_needs_a_size_names_the_input(tmp_path):
    with pytest.raises(DiagnosticError, match=r"(?s)Squeeze in node 'odd'.*a size is unknown.*--input-shape \w+=N,1"):
        convert(one_op("Squeeze", "?x1xf32", "?xf32"), tmp_path / "out.stablehlo.mlir")


@pytest.mark.parametrize(
    ("source", "problem"),
    [
        (one_op("Where", "4xi1", "?x1xi64"), "Where in node 'odd' cannot be lowered: the size of its result depends"),
        (one_op("StringLength", "2x!tf_type.string", "2xi32"), "StringLength in node 'odd' cannot be lowered"),
        (one_op("Identity", "2x!tf_type.string", "2x!tf_type.string"), "which HLO lacks"),
        (one_op("Tanh", "*xf32", "*xf32"), "needs every rank to be known"),
    ],
)
def test_what_cannot_be_lowered_is_one_error(tmp_path, source, problem):
    with pytest.raises(DiagnosticError, match=problem) as caught:
        convert(source, tmp_path / "out.stablehlo.mlir")
    assert len(caught.value.diagnostics) == 1


def test_a_size_from_the_data_is_a_warning_for_stablehlo_and_an_error_for_hlo(tmp_path):
    source = b"""func.func @main(%n: tensor<i32>) -> tensor<?xi32> {
      %one = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
      %0 = "tf.Range"(%one, %n, %one) : (tensor<i32>, tensor<i32>, tensor<i32>) -> tensor<?xi32> loc("steps")
      return %0 : tensor<?xi32>
    }"""
    [warning] = convert(source, tmp_path / "out.stablehlo.mlir").warnings
    assert "XLA will not compile it" in warning.message
    with pytest.raises(DiagnosticError, match="in node 'steps' has a size that depends on the data"):
        convert(source, tmp_path / "out.hlo")


def test_a_written_variable_is_an_argument_and_a_result(tmp_path):
    converted = convert(COUNTER, tmp_path / "out.stablehlo.mlir", check=True)
    assert converted.checked == {"add": 3}
    assert "add(x: 2xf32, variable total: 2xf32) -> (before: 2xf32, variable total: 2xf32)" in str(converted)
    results = run(
        load(tmp_path / "out.stablehlo.mlir"), {"x": np.float32([1, 2]), "total": np.float32([10, 20])}
    ).results
    assert [each.tolist() for each in results] == [[10, 20], [11, 22]]
    convert(COUNTER, tmp_path / "out.hlo")
    assert "input_output_alias={ {1}: (1, {}, may-alias) }" in (tmp_path / "out.hlo").read_text()


def test_inputs_and_outputs_are_in_the_order_of_their_keys(tmp_path):
    convert(EXAMPLES / "passes/hlo-name-entry.mlir", tmp_path / "out.stablehlo.mlir", check=True)
    results = run(load(tmp_path / "out.stablehlo.mlir"), [np.float32(5), np.float32([1, 2])]).results
    assert [each.tolist() for each in results] == [5, [6, 7]]


def test_the_suffix_chooses_the_proto(tmp_path):
    from tfx_opt.dialects.tf import protos

    assert convert(COUNTER, tmp_path / "out.hlo.pb").target == "hlo"
    assert protos.decode("xla.HloModuleProto", (tmp_path / "out.hlo.pb").read_bytes()).computations


def test_booleans_are_not_written_in_hex(tmp_path):
    flags = str([True, False, False] * 50).lower()
    source = f"""func.func @main() -> tensor<150xi1> {{
      %0 = "tf.Const"() {{value = dense<{flags}> : tensor<150xi1>}} : () -> tensor<150xi1>
      return %0 : tensor<150xi1>
    }}"""
    convert(source.encode(), tmp_path / "out.stablehlo.mlir")
    assert flags in (tmp_path / "out.stablehlo.mlir").read_text()
