"""`tfx_opt.convert`: what it writes computes what was asked for, under the signature's keys."""

import json
from pathlib import Path

import numpy as np
import pytest
from saved_models import node, shape_text, signature, write_saved_model

import tfx_opt
from tfx_opt import DiagnosticError, SemanticsError, convert, load, run
from tfx_opt.dialects.tf import protos

CNN = Path(__file__).parents[3] / "examples/tiny_cnn"
PIXELS = np.random.default_rng(0).normal(size=(2, 8, 8, 1)).astype(np.float32)
FLOAT, PAIR = "type: DT_FLOAT", f"shape {{ {shape_text([2])} }}"
X = np.float32([3, -4])
T = "tensor<2xf32>"
CALL = 'config = "", config_proto = "", executor_type = ""'
VARIABLE = f"tensor<!tf_type.resource<{T}>>"


def key(name):
    return f"{{tf_saved_model.index_path = [{json.dumps(name)}]}}"


def function(name, inputs, outputs, body, bound=""):
    """`inputs` are types by key, and become %a0, %a1, ...; `outputs` are values by key."""
    arguments = [f"%a{index}: {type} {key(each)}" for index, (each, type) in enumerate(inputs.items())]
    results = ", ".join(f"{T} {key(each)}" for each in outputs)
    return f"""func.func @{name}({", ".join([*arguments, *filter(None, [bound])])}) -> ({results})
        attributes {{tf_saved_model.exported_names = ["{name}"]}} {{
        {body}
        return {", ".join(outputs.values())} : {", ".join([T] * len(outputs))}
    }}"""


def model(*parts):
    head = "module attributes {tf.versions = {producer = 2474 : i32}, tf_saved_model.semantics} {"
    return "\n".join([head, *parts, "}"]).encode()


def serving(inputs, outputs, body=""):
    return model(function("serving_default", inputs, outputs, body))


def op(result, name, *operands, at="n", attributes=""):
    types = ", ".join([T] * len(operands))
    return f'{result} = "tf.{name}"({", ".join(operands)}) {{{attributes}}} : ({types}) -> {T} loc("{at}")\n'


def fetch(path, outputs, **feeds):
    """As a session would: by the names of nodes."""
    results = run(load(path, outputs=outputs, prune=True), feeds).results
    return [np.asarray(each).tolist() for each in results]


def ops_in(path):
    return [each.op for each in protos.decode("GraphDef", path.read_bytes()).node]


@pytest.mark.parametrize("name", ["m.pb", "m.pbtxt", "m.mlir", "served/", "served", "v1.0"])
def test_each_target_gives_the_results_of_the_source(name, tmp_path, capfd):
    done = convert(CNN, f"{tmp_path}/{name}", check={"strict": True})
    assert capfd.readouterr() == ("", "")
    (expected,), (actual,) = (run(load(each), {"pixels": PIXELS}).results for each in (CNN, tmp_path / name))
    np.testing.assert_allclose(actual, expected, atol=1e-6)
    assert (tmp_path / name).is_dir() == (not name.startswith("m."))
    assert done.after.ops < done.before.ops and 0 < done.after.bytes < done.before.bytes
    assert done.checked == {"serving_default": 3}
    assert "serving_default(pixels: ?x8x8x1xf32) -> (scores: ?x3xf32)" in str(done)


@pytest.mark.parametrize("name", ["m.onnx", "m.txt", "saved_model.pb", "-"])
def test_a_name_that_is_no_target_is_refused(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(ValueError, match="no target"):
        convert(CNN, name)
    assert not list(tmp_path.iterdir())


def test_keys_name_feeds_and_fetches_whatever_the_nodes_are_called(tmp_path):
    body = op("%n", "Neg", "%a0", at="y") + op("%s", "Square", "%n", at="x")
    body += f'%c = "tf.Const"() {{value = dense<[1.0, 2.0]> : {T}}} : () -> {T} loc("y")'
    outputs = {"y": "%s", "again": "%s", "echo": "%a0", "x": "%a0", "constant": "%c", "z": "%n"}
    done = convert(serving({"x": T}, outputs, body), tmp_path / "m.pb", check=True)
    assert not done.warnings
    assert fetch(tmp_path / "m.pb", list(outputs), x=X) == [[9, 16], [9, 16], [3, -4], [3, -4], [1, 2], [-3, 4]]


def test_a_key_that_cannot_be_a_name_gets_the_nearest_free_one(tmp_path):
    body = op("%n", "Sub", "%a0", "%a1") + op("%s", "Square", "%n")
    source = serving({"a b": T, "a_b": T}, {"a_b": "%n", "_y,z": "%s"}, body)
    done = convert(source, tmp_path / "m.pb", check=True)
    (written,) = done.after.signatures.values()
    assert (list(written.inputs), list(written.outputs)) == (["a_b_2", "a_b"], ["a_b_1", "x_y_z"])
    assert "the input 'a b' is named 'a_b_2'" in done.warnings[0].message and len(done.warnings) == 3
    assert fetch(tmp_path / "m.pb", ["a_b_1", "x_y_z"], a_b_2=X, a_b=X * 2) == [[-3, 4], [9, 16]]


def test_a_graph_keeps_the_name_of_a_later_output(tmp_path):
    graph = node("x", "Placeholder", dtype=FLOAT, shape=PAIR) + node("u", "Unpack", "x", T=FLOAT, num="i: 2")
    convert(graph.encode(), tmp_path / "m.pb", check=True)
    assert fetch(tmp_path / "m.pb", ["u:1", "u"], x=X) == [-4, 3]


TWO = model(*[function(name, {"x": T}, {"y": "%y"}, op("%y", name, "%a0")) for name in ("Neg", "Square")])


def test_signatures_are_chosen(tmp_path):
    assert list(convert(TWO, tmp_path / "all", check=True).checked) == ["Neg", "Square"]
    assert list(convert(tmp_path / "all", tmp_path / "one", signatures="Neg").after.signatures) == ["Neg"]
    convert(TWO, tmp_path / "m.pb", signatures=["Square"])
    assert fetch(tmp_path / "m.pb", "y", x=X) == [[9, 16]]
    with pytest.raises(DiagnosticError, match="one signature, not 2: Neg, Square"):
        convert(tmp_path / "all", tmp_path / "m.pb")
    with pytest.raises(DiagnosticError, match="no signature is named 'neg'; there is only 'Neg' or 'Square'"):
        convert(TWO, tmp_path / "m.pb", signatures="neg")


@pytest.mark.parametrize("options", [{"batch_size": 2}, {"input_shapes": {"pixels": (2, None, None, 1)}}])
def test_sizes_are_fixed(options, tmp_path):
    done = convert(CNN, tmp_path / "m.pb", check=True, **options)
    assert str(done.after.signatures["serving_default"]) == "(pixels: 2x8x8x1xf32) -> (scores: 2x3xf32)"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"input_shapes": {"pixels": (1, 9, 8, 1)}}, "'pixels' is a tensor<.x8x8x1xf32>, and cannot become"),
        ({"input_shapes": {"pixel": (1,)}}, "no input is named 'pixel'; there is only 'pixels'"),
        ({"input_shapes": {"pixels": (1, 8, 8, 1)}, "batch_size": 2}, "no input can take the batch size 2"),
        ({"batch_size": 0}, "at least 1"),
        ({"bind": {"pixels": [1, 2]}}, r"its shape is \[2\]"),
        ({"bind": {"pixels": "a"}}, "it must be a number"),
        ({"keep_outputs": "score"}, "no output is named 'score'"),
        ({"new_outputs": "pol"}, "no layer or node is named 'pol'; did you mean 'pool'"),
        ({"new_inputs": "pool", "new_outputs": "conv"}, "no output of 'serving_default' depends on 'pool'"),
    ],
)
def test_an_option_that_does_not_fit_is_an_error(options, message, tmp_path):
    with pytest.raises(DiagnosticError, match=f"tiny_cnn:0:0: error: .*{message}"):
        convert(CNN, tmp_path / "m.pb", **options)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("value", "expected"), [(2, [6, -8]), ([1, 0.5], [3, -2]), (np.float32([0, 1]), [0, -4])])
def test_an_input_is_bound(value, expected, tmp_path):
    source = serving({"p": T, "x": T}, {"y": "%y"}, op("%y", "Mul", "%a0", "%a1"))
    convert(source, tmp_path / "m.pb", bind={"p": value}, check=True)
    assert ops_in(tmp_path / "m.pb").count("Placeholder") == 1
    assert fetch(tmp_path / "m.pb", "y", x=X) == [expected]


def test_a_string_with_quotes_is_bound(tmp_path):
    text = "tensor<!tf_type.string>"
    source = f"func.func @main(%s: {text}) -> {text} {{ return %s : {text} }}".encode()
    convert(source, tmp_path / "m.pb", bind={"input_0": 'it\'s "a", {b'})
    assert fetch(tmp_path / "m.pb", "output_0") == [b'it\'s "a", {b']


@pytest.mark.parametrize("value", [1.5, 2**40])
def test_a_value_that_an_integer_cannot_hold_is_not_rounded(value, tmp_path):
    source = b"func.func @main(%n: tensor<i32>) -> tensor<i32> { return %n : tensor<i32> }"
    with pytest.raises(DiagnosticError, match="i32 cannot hold it"):
        convert(source, tmp_path / "m.pb", bind={"input_0": value})


@pytest.mark.parametrize("inputs", [{"x": "x:0"}, {"x": "x:0", "rate": "keep:0"}], ids=["unlisted", "listed"])
def test_an_optional_feed_stays_optional_or_is_bound(inputs, tmp_path):
    value = f"tensor {{ dtype: DT_FLOAT tensor_shape {{ {shape_text([2])} }} float_val: 0.5 }}"
    graph = node("x", "Placeholder", dtype=FLOAT, shape=PAIR) + node("half", "Const", dtype=FLOAT, value=value)
    graph += node("keep", "PlaceholderWithDefault", "half", dtype=FLOAT, shape=PAIR)
    graph += node("m", "Mul", "x", "keep", T=FLOAT) + node("restore", "NoOp")
    source = write_saved_model(tmp_path / "in", graph, signature("serving_default", inputs, {"y": "m:0"}), {})
    name = "rate" if "rate" in inputs else "keep"
    convert(source, tmp_path / "m.pb", check=True)
    assert fetch(tmp_path / "m.pb", "y", x=X) == [[1.5, -2]]
    assert fetch(tmp_path / "m.pb", "y", x=X, **{name: X}) == [[9, 16]]
    convert(source, tmp_path / "m.pb", bind={name: 2}, check=True)
    assert "PlaceholderWithDefault" not in ops_in(tmp_path / "m.pb")
    assert fetch(tmp_path / "m.pb", "y", x=X) == [[6, -8]]


@pytest.mark.parametrize("is_frozen", [False, True])
@pytest.mark.parametrize("layer", ["pool", "pool/Mean", "Relu"])
def test_the_two_halves_of_a_cut_make_the_whole(layer, is_frozen, tmp_path):
    whole, head, tail = (tmp_path / f"{name}.pb" for name in ("whole", "head", "tail"))
    convert(CNN, whole)
    source = whole if is_frozen else CNN
    convert(source, head, new_outputs={"features": layer}, check=True)
    convert(source, tail, new_inputs={"features": layer}, check=True)
    assert "MatMul" not in ops_in(head) and "Conv2D" not in ops_in(tail) and ops_in(tail).count("Placeholder") == 1
    (features,) = fetch(head, "features", pixels=PIXELS)
    assert np.shape(features) == ((2, 8, 8, 4) if layer == "Relu" else (2, 4))
    np.testing.assert_allclose(fetch(tail, "scores", features=features), fetch(whole, "scores", pixels=PIXELS), 1e-5)


def test_a_folded_node_keeps_its_name_and_its_weights_get_another(tmp_path):
    convert(CNN, tmp_path / "whole.pb")
    convert(CNN, tmp_path / "head.pb", new_outputs="norm")
    expected = fetch(tmp_path / "head.pb", "norm", pixels=PIXELS)
    np.testing.assert_allclose(fetch(tmp_path / "whole.pb", "norm/batchnorm/add_1", pixels=PIXELS), expected, 1e-5)


def test_a_cut_reaches_into_a_function_that_signatures_share(tmp_path):
    call = f'%y = "tf.StatefulPartitionedCall"(%a0) {{f = @body, {CALL}}} : ({T}) -> {T}'
    body = op("%n", "Neg", "%x", at="m/first/Neg") + op("%c", "CheckNumerics", "%n", attributes='message = ""')
    body += op("%p", "PyFunc", "%c", at="m/second/PyFunc", attributes='token = "f"')
    callee = f"func.func private @body(%x: {T}) -> {T} {{ {body} return %p : {T} }}"
    source = model(*[function(name, {"x": T}, {"y": "%y"}, call) for name in "ab"], callee)
    convert(source, tmp_path / "out", new_outputs="first", check=True)
    for name in "ab":
        assert run(load(tmp_path / "out", signatures=name), {"x": X}).results[0].tolist() == [-3, 4]


def test_a_layer_with_two_results_is_not_guessed_at(tmp_path):
    body = op("%p", "Neg", "%a0", at="m/two/a") + op("%q", "Abs", "%a0", at="m/two/b") + op("%y", "Sub", "%p", "%q")
    with pytest.raises(DiagnosticError, match="'two' may mean 2 tensors: m/two/a, m/two/b"):
        convert(serving({"x": T}, {"y": "%y"}, body), tmp_path / "m.pb", new_outputs="two")


COUNTER = model(
    f'"tf_saved_model.global_tensor"() {{is_mutable, sym_name = "sum", type = {T}, value = dense<1.0> : {T}}}'
    " : () -> ()",
    function(
        "serving_default",
        {"x": T, "raw": T},
        {"total": "%t", "decoded": "%z", "negated": "%n"},
        f""""tf.AssignAddVariableOp"(%v, %a0) : ({VARIABLE}, {T}) -> () loc("add")
        %t = "tf.ReadVariableOp"(%v) : ({VARIABLE}) -> {T}\n"""
        + op("%p", "PyFunc", "%a1", at="decode", attributes='token = "f"')
        + op("%z", "ZeroOut", "%p", at="zero")
        + op("%n", "Neg", "%a0"),
        bound=f"%v: {VARIABLE} {{tf_saved_model.bound_input = @sum}}",
    ),
)


def test_one_error_lists_all_that_cannot_be_converted(tmp_path):
    with pytest.raises(DiagnosticError) as raised:
        convert(COUNTER, tmp_path / "m.pb")
    (error,) = raised.value.diagnostics
    assert "PyFunc in node 'decode' calls Python" in error.message
    assert "ZeroOut in node 'zero' has no definition" in error.message
    assert "AssignAddVariableOp in node 'add' writes the variable 'sum'" in error.message
    assert error.message.count("remedy:") == 3


def test_dropping_an_output_drops_its_inputs_and_keeps_the_writes(tmp_path):
    done = convert(COUNTER, tmp_path / "m.mlir", keep_outputs="negated", check=True)
    assert str(done.after.signatures["serving_default"]) == "(x: 2xf32) -> (negated: 2xf32)"
    assert run(load(tmp_path / "m.mlir"), {"x": X}).variables["sum"].tolist() == [4, -3]


def test_a_graph_has_all_its_undefined_ops_listed(tmp_path):
    graph = node("x", "Placeholder", dtype=FLOAT) + node("a", "First", "x") + node("b", "Second", "a")
    with pytest.raises(DiagnosticError, match=r"First in node 'a' has no definition\n  Second in node 'b'"):
        convert(graph.encode(), tmp_path / "m.pb")
    ports = "input_arg { name: 'x' type: DT_FLOAT } output_arg { name: 'y' type: DT_FLOAT }"
    convert(graph.encode(), tmp_path / "m.pb", op_defs=[f"name: '{name}' {ports}" for name in ("First", "Second")])
    assert ops_in(tmp_path / "m.pb") == ["Placeholder", "First", "Second"]


@pytest.mark.parametrize("name", ["m.pb", "served"])
def test_a_variable_with_no_value_is_refused(name, tmp_path):
    graph = node("w", "VariableV2", dtype=FLOAT, shape=PAIR) + node("y", "Neg", "w", T=FLOAT)
    with pytest.raises(DiagnosticError, match="VariableV2 in node 'w' needs the variable 'w', which has no value"):
        convert(graph.encode(), tmp_path / name)


def test_an_output_that_is_an_input_still_runs_the_guards(tmp_path):
    source = serving({"x": T}, {"x": "%a0"}, op("%c", "CheckNumerics", "%a0", attributes='message = "x"'))
    assert list(convert(source, tmp_path / "m.pb", check=True).after.signatures["serving_default"].outputs) == ["x_1"]
    with pytest.raises(DiagnosticError, match="infinity"):
        fetch(tmp_path / "m.pb", "x_1", x=[np.inf, 1])


def test_guards_stay_unless_they_are_stripped(tmp_path):
    body = op("%c", "CheckNumerics", "%a0", attributes='message = "x"') + op("%y", "Neg", "%c")
    source = serving({"x": T}, {"y": "%y"}, body)
    convert(source, tmp_path / "m.pb", check=True)
    with pytest.raises(DiagnosticError, match="infinity"):
        fetch(tmp_path / "m.pb", "y", x=[np.inf, 1])
    convert(source, tmp_path / "m.pb", strip_guards=True, check=True)
    assert fetch(tmp_path / "m.pb", "y", x=[np.inf, 1]) == [[-np.inf, -1]]


def test_no_hazard_is_taken(tmp_path):
    source = b"""func.func @main(%x: tensor<f32>) -> tensor<i1> {
      %less = "tf.Less"(%x, %x) : (tensor<f32>, tensor<f32>) -> tensor<i1>
      %not = "tf.LogicalNot"(%less) : (tensor<i1>) -> tensor<i1>
      return %not : tensor<i1>
    }"""
    convert(source, tmp_path / "m.pb", extra_passes="canonicalize")
    assert fetch(tmp_path / "m.pb", "output_0", input_0=np.float32("nan")) == [True]


@pytest.mark.parametrize("name", ["m.pb", "m.mlir", "served"])
def test_the_check_names_the_pass_and_the_node_and_leaves_the_old_output(name, tmp_path, own_passes):
    @tfx_opt.function_pass("wrong-relu")
    def wrong_relu(function):
        for relu in function.walk("tf.Relu"):
            relu.replace_with([tfx_opt.Builder.before(relu)("tf.Abs", *relu.operands, type=relu.result.type)])

    def files():
        return {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    convert(CNN, tmp_path / name)
    old = files()
    with pytest.raises(SemanticsError) as raised:
        convert(CNN, tmp_path / name, extra_passes="cse,wrong-relu,canonicalize", check=True)
    assert raised.value.pass_name == "wrong-relu"
    assert "the signature 'serving_default' computes: the output 'scores' is" in str(raised.value)
    assert "the first node that differs is 'pool/Relu' (tf.Abs)" in str(raised.value)
    assert files() == old


def test_the_check_reads_the_bytes_that_were_written(tmp_path, monkeypatch):
    from tfx_opt.formats.graphdef.node_writer import NodeWriter

    def write_wrongly(self, op, proto, write=NodeWriter.write):
        write(self, op, proto)
        proto.op = {"Relu": "Abs"}.get(proto.op, proto.op)

    monkeypatch.setattr(NodeWriter, "write", write_wrongly)
    with pytest.raises(SemanticsError, match=r"(?s)the export changed .* 'pool/Relu' \(tf.Abs\)"):
        convert(CNN, tmp_path / "m.pb", check=True)
    assert not list(tmp_path.iterdir())


def test_positional_inputs_are_served_under_the_keys_that_are_reported(tmp_path):
    (tmp_path / "object.mlir").write_text("""module attributes {tf_saved_model.semantics} {
      func.func @f(%x: tensor<f32> {tf._user_specified_name = "price", tf_saved_model.index_path = [0]})
          -> (tensor<f32> {tf_saved_model.index_path = []}) attributes {tf_saved_model.exported_names = ["owed"]} {
        %y = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
        return %y : tensor<f32>
      }
    }""")
    convert(tmp_path / "object.mlir", f"{tmp_path}/served/")
    assert run(load(tmp_path / "served"), {"price": 3}).outputs == {"output_0": -3}
