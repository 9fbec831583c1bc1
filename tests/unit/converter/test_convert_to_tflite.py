"""`convert` to a `.tflite`: the file computes what the source did, and what cannot be converted is explained."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import tfx_opt
from tfx_opt import DiagnosticError, SemanticsError, convert, load, run, to_text

EXAMPLES = Path(__file__).parents[3] / "examples"
PIXELS = np.random.default_rng(0).normal(size=(2, 8, 8, 1)).astype(np.float32)
T = "tensor<2xf32>"
VARIABLE = f"tensor<!tf_type.resource<{T}>>"
ERF = f"""func.func @main(%x: {T}) -> {T} {{
  %0 = "tf.Erf"(%x) : ({T}) -> {T} loc("act")
  return %0 : {T}
}}""".encode()


def signature(name, op, output="y"):
    return f"""func.func @{name}(%x: {T} {{tf_saved_model.index_path = ["x"]}})
        -> ({T} {{tf_saved_model.index_path = ["{output}"]}})
        attributes {{tf_saved_model.exported_names = ["{name}"]}} {{
      %0 = "tf.{op}"(%x) : ({T}) -> {T}
      return %0 : {T}
    }}"""


def model(*parts):
    return "\n".join(["module attributes {tf_saved_model.semantics} {", *parts, "}"]).encode()


COUNTER = model(
    f'"tf_saved_model.global_tensor"() {{is_mutable, sym_name = "total", type = {T}, value = dense<10.0> : {T}}}'
    " : () -> ()",
    f"""func.func @add(%x: {T} {{tf_saved_model.index_path = ["x"]}},
        %total: {VARIABLE} {{tf_saved_model.bound_input = @total}})
        -> ({T} {{tf_saved_model.index_path = ["sum"]}}) attributes {{tf_saved_model.exported_names = ["add"]}} {{
      "tf.AssignAddVariableOp"(%total, %x) : ({VARIABLE}, {T}) -> ()
      %0 = "tf.ReadVariableOp"(%total) : ({VARIABLE}) -> {T}
      return %0 : {T}
    }}""",
)


def command(*arguments):
    script = "from tfx_opt.cli.launch import convert; convert()"
    return subprocess.run([sys.executable, "-c", script, *map(str, arguments)], capture_output=True, check=False)


def test_a_saved_model_becomes_builtins_that_give_its_results(tmp_path):
    converted = convert(EXAMPLES / "tiny_cnn", tmp_path / "cnn.tflite", check=True)
    assert converted.checked == {"serving_default": 3}
    written = load(tmp_path / "cnn.tflite")
    assert {op.name.partition(".")[0] for op in written.walk()} == {"builtin", "func", "tfl"}
    expected = run(load(EXAMPLES / "tiny_cnn"), [PIXELS]).results
    np.testing.assert_allclose(run(written, [PIXELS]).results[0], expected[0], atol=1e-5)


def test_a_tflite_source_keeps_its_state(tmp_path):
    convert(COUNTER, tmp_path / "first.tflite")
    convert(tmp_path / "first.tflite", tmp_path / "second.tflite")
    written = load(tmp_path / "second.tflite")
    assert run(written, {"x": np.float32([1, 2])}).results[0].tolist() == [11, 12]
    assert len(list(written.walk("tfl.assign_variable"))) == 2


@pytest.mark.parametrize(
    ("output", "asked", "kept"),
    [("y", (), ["serving_default"]), ("y", "serve", ["serve"]), ("other", (), ["serve", "serving_default"])],
)
def test_only_a_copy_of_the_default_signature_is_dropped(tmp_path, output, asked, kept):
    source = model(signature("serve", "Neg", output), signature("serving_default", "Neg"))
    assert sorted(convert(source, tmp_path / "m.tflite", signatures=asked).after.signatures) == kept


def test_an_op_with_no_builtin_is_refused_unless_it_may_be_flex(tmp_path):
    with pytest.raises(DiagnosticError, match=r"(?s)Erf in node 'act' has no builtin.*-emit-select-tf-ops"):
        convert(ERF, tmp_path / "m.tflite")
    assert not list(tmp_path.iterdir())
    convert(ERF, tmp_path / "m.tflite", target_options={"flex_ops": True})
    assert 'custom_code = "FlexErf"' in to_text(load(tmp_path / "m.tflite"))


@pytest.mark.parametrize(
    ("options", "feeds", "expected"),
    [
        ({}, {}, [3, 6]),
        ({"bind": {"keep_prob": 0.5}}, {}, [6, 12]),
        ({"new_inputs": "keep_prob"}, {"keep_prob": 3}, [1, 2]),
    ],
)
def test_an_optional_input_is_fixed_bound_or_required(tmp_path, options, feeds, expected):
    source = EXAMPLES / "passes/tf-fix-optional-inputs.mlir"
    converted = convert(source, tmp_path / "m.tflite", check=True, **options)
    assert len(converted.warnings) == (0 if options else 1)
    results = run(load(tmp_path / "m.tflite"), {"input_0": np.float32([3, 6]), **feeds}).results
    assert results[0].tolist() == expected


def test_an_unknown_option_of_the_target_is_an_error(tmp_path):
    with pytest.raises(TypeError, match="no option 'flex_op'; did you mean 'flex_ops'"):
        convert(ERF, tmp_path / "m.tflite", target_options={"flex_op": True})


def test_the_check_names_the_pass_that_miscompiles_on_the_way_to_tfl(tmp_path, monkeypatch):
    from tfx_opt.kernels import KERNELS

    monkeypatch.setitem(KERNELS._items, "tfl.neg", [KERNELS.get("tfl.abs")])
    with pytest.raises(SemanticsError, match="tfl-legalize-tf"):
        convert(model(signature("serving_default", "Neg")), tmp_path / "m.tflite", check=True)
    assert not list(tmp_path.iterdir())


def test_chosen_fetches_go_to_stdout_as_a_flatbuffer_with_no_signature(tmp_path):
    (graph := tmp_path / "g.pbtxt").write_text(
        'node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }'
        'node { name: "y" op: "Neg" input: "x" attr { key: "T" value { type: DT_FLOAT } } }'
    )
    done = command(graph, "-tf-input-arrays=x", "-tf-input-shapes=2", "-tf-output-arrays=y")
    assert done.returncode == 0, done.stderr
    text = to_text(tfx_opt.load(done.stdout))
    assert 'inputs = "x", outputs = "y"' in text
    assert "tf_saved_model" not in text


def test_a_flag_for_tflite_is_refused_for_another_target(tmp_path):
    done = command(EXAMPLES / "tiny_cnn", "-o", tmp_path / "m.pb", "-emit-select-tf-ops")
    assert done.returncode != 0
    assert b"--emit-select-tf-ops is for a TFLite model" in done.stderr


def fake_quant(result, operand, type, limit, narrow="false"):
    attributes = f"min = -{limit} : f32, max = {limit} : f32, narrow_range = {narrow}"
    return f'{result} = "tf.FakeQuantWithMinMaxArgs"({operand}) {{{attributes}}} : ({type}) -> {type}'


ROW, SQUARE = "tensor<1x2xf32>", "tensor<2x2xf32>"
TRAINED = f"""func.func @main(%x: {ROW}) -> {ROW} {{
  %w = "tf.Const"() {{value = dense<[[0.5, -1.0], [0.25, 0.75]]> : {SQUARE}}} : () -> {SQUARE}
  {fake_quant("%qx", "%x", ROW, 4.0)}
  {fake_quant("%qw", "%w", SQUARE, 1.0, "true")}
  %y = "tf.MatMul"(%qx, %qw) : ({ROW}, {SQUARE}) -> {ROW}
  {fake_quant("%qy", "%y", ROW, 8.0)}
  return %qy : {ROW}
}}""".encode()


def test_a_model_trained_with_fake_quantization_needs_no_calibration(tmp_path):
    convert(TRAINED, tmp_path / "m.tflite", quantize="int8")
    written, x = load(tmp_path / "m.tflite"), np.float32([[1.3, -2.2]])
    (product,) = written.walk("tfl.fully_connected")
    assert "i8" in str(product.result.type.element)
    np.testing.assert_allclose(run(written, [x]).results[0], run(load(TRAINED), [x]).results[0], atol=1e-6)


def test_ranges_from_flags_give_integer_inputs_and_outputs(tmp_path):
    (source := tmp_path / "m.mlir").write_bytes(model(signature("serving_default", "Tanh")))
    ranges = ["-tf-inference-type=DT_QUINT8", "-tf-input-min-values=0", "-tf-input-max-values=510"]
    done = command(source, "--output-mlir", *ranges)
    assert b"%arg0: tensor<2x!quant.uniform<u8:f32, 2.000000e+00>>" in done.stdout, done.stderr
    assert b"-> (tensor<2x!quant.uniform<u8:f32, 7.812500e-03:128>>" in done.stdout


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("-tf-input-min-values=0", "needs -tf-inference-type"),
        ("-tf-inference-type=DT_QINT8 -tf-input-min-values=0,1 -tf-input-max-values=2", "has 2 numbers, but"),
        ("-tf-inference-type=DT_QINT8 -tf-input-min-values=zero -tf-input-max-values=2", "one is 'zero|2'"),
        ("-tf-inference-type=DT_QINT8 --quantize dynamic", "give only one of"),
    ],
)
def test_ranges_that_make_no_sense_are_refused(tmp_path, flags, message):
    done = command(EXAMPLES / "dense_layer.mlir", "-o", tmp_path / "m.tflite", *flags.split())
    assert done.returncode != 0
    assert message in done.stderr.decode()


def test_a_recursive_call_is_refused_even_as_a_custom_op(tmp_path):
    call = f"%0 = func.call @again(%x) : ({T}) -> {T}\n return %0 : {T}"
    source = f"func.func @main(%x: {T}) -> {T} {{ {call} }} func.func private @again(%x: {T}) -> {T} {{ {call} }}"
    with pytest.raises(DiagnosticError, match="TFLite has no calls"):
        convert(source.encode(), tmp_path / "m.tflite", target_options={"custom_ops": True})


@pytest.mark.parametrize("name", ["served", "frozen.pb", "program.stablehlo.mlir", "program.hlo"])
def test_a_lite_model_does_not_convert_back(name, tmp_path):
    convert(ERF.replace(b"Erf", b"Tanh"), tmp_path / "model.tflite")
    with pytest.raises(DiagnosticError, match=r"Lite model cannot be converted to .*\nhint: convert the model that"):
        convert(tmp_path / "model.tflite", tmp_path / name)
    assert [path.name for path in tmp_path.iterdir()] == ["model.tflite"]
