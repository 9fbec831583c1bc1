"""Models whose custom ops have definitions run and convert, and each mistake in a definition is named."""

import numpy as np
import pytest
from manual import ROOT
from saved_models import node, signature, write_saved_model

import tfx_opt
from tfx_opt.dialects.tf import protos

EXAMPLE = ROOT / "examples/custom_ops"
T, LIST = "!tfr.tensor", "!tfr.tensor_list"
UNARY, BINARY = f": ({T}) -> {T}", f": ({T}, {T}) -> {T}"
X = np.float32([[1, -2, 3, 0.5], [0, 4, -1, 2]])
MODEL = """func.func @main(%x: tensor<2x4xf32>) -> tensor<2x4xf32> {
  %0 = "tf.Mine"(%x) {ATTRIBUTES} : (tensor<2x4xf32>) -> tensor<2x4xf32>
  return %0 : tensor<2x4xf32>
}"""


def mine(body, parameters=""):
    return f"tfr.func @tf__mine(%x: {T}{parameters}) -> {T} {{\n{body}\ntfr.return %y : {T}\n}}"


@pytest.fixture
def load(tmp_path):
    def load(definitions, attributes="", model=MODEL, name="model.mlir"):
        (tmp_path / "ops.mlir").write_text(definitions)
        (tmp_path / name).write_text(model.replace("ATTRIBUTES", attributes))
        return tfx_opt.load(tmp_path / name, op_definitions=tmp_path / "ops.mlir")

    return load


def result_of(module):
    return tfx_opt.run(module, [X]).results[0]


def test_the_example_gives_its_formula():
    module = tfx_opt.load(EXAMPLE / "model.pbtxt", op_definitions=[EXAMPLE / "definitions.mlir"])
    norm = X * [1, 2, -3, 4] / np.sqrt(np.mean(X * X, axis=-1, keepdims=True) + 0.25)
    np.testing.assert_allclose(result_of(module), np.maximum(norm, abs(X)), rtol=1e-6)


@pytest.mark.parametrize("name", ["out.pb", "out/", "out.mlir", "out.tflite", "out.stablehlo.mlir", "out.hlo"])
def test_every_target_takes_it(name, tmp_path):
    source, definitions = EXAMPLE / "model.pbtxt", EXAMPLE / "definitions.mlir"
    with pytest.raises(tfx_opt.DiagnosticError, match="--op-definitions"):
        tfx_opt.convert(source, f"{tmp_path}/{name}")
    assert tfx_opt.convert(source, f"{tmp_path}/{name}", op_definitions=definitions, check=True).checked


@pytest.mark.parametrize("name", ["out.pb", "out.tflite", "out.stablehlo.mlir"])
def test_a_refusal_points_to_the_flag(name, tmp_path):
    with pytest.raises(tfx_opt.DiagnosticError, match="--op-definitions"):
        tfx_opt.convert(MODEL.replace("ATTRIBUTES", "").encode(), tmp_path / name)


def test_the_interpreter_points_to_the_flag():
    with pytest.raises(tfx_opt.DiagnosticError, match="--op-definitions"):
        result_of(tfx_opt.parse(MODEL.replace("ATTRIBUTES", "")))


def test_a_recursion_that_ends(load):
    body = f"""%one = arith.constant 1 : i32
    %done = arith.cmpi sle, %n, %one : i32
    %y = scf.if %done -> {T} {{ scf.yield %x : {T} }} else {{
      %less = arith.subi %n, %one : i32
      %rest = tfr.call @tf__mine(%x, %less) : ({T}, i32) -> {T}
      %all = tfr.call @tf__mul(%x, %rest) {BINARY}
      scf.yield %all : {T}
    }}"""
    np.testing.assert_allclose(result_of(load(mine(body, ', %n: i32 {tfr.name = "n"}'), "n = 5")), X**5)


def test_lists_and_types_of_built_in_ops(load):
    body = f"""%two = arith.constant 2 : i32
    %one = arith.constant 1 : i32
    %axis = "tfr.constant_tensor"(%one) : (i32) -> {T}
    %ints = tfr.call @tf__cast(%x) {{DstT = i32}} {UNARY}
    %halves = tfr.call @tf__split(%axis, %ints, %two) : ({T}, {T}, i32) -> {LIST}
    %i = arith.constant 0 : index
    %j = arith.constant 1 : index
    %left = tfr.get_element %halves[%i] : ({LIST}, index) -> {T}
    %right = tfr.get_element %halves[%j] : ({LIST}, index) -> {T}
    %list = "tfr.build_list"(%right, %left) : ({T}, {T}) -> {LIST}
    %joined = tfr.call @tf__concat_v2(%list, %axis) : ({LIST}, {T}) -> {T}
    %type = tfr.get_element_type %x -> !tfr.attr
    %y = tfr.call @tf__cast(%joined, %type) : ({T}, !tfr.attr) -> {T}"""
    np.testing.assert_array_equal(result_of(load(mine(body))), np.trunc(X)[:, [2, 3, 0, 1]])


def loop(count, step=1):
    return f"""%zero = arith.constant 0 : index
    %count = arith.constant {count} : index
    %step = arith.constant {step} : index
    %y = scf.for %i = %zero to %count step %step iter_args(%sum = %x) -> {T} {{
      %next = tfr.call @tf__add_v2(%sum, %x) {BINARY}
      scf.yield %next : {T}
    }}"""


@pytest.mark.parametrize(("count", "step", "times"), [(0, 1, 1), (-3, 1, 1), (7, 3, 4), (300, 1, 301)])
def test_a_loop_is_unrolled(load, count, step, times):
    np.testing.assert_allclose(result_of(load(mine(loop(count, step)))), X * times)


INTEGER = f'%n = arith.constant 1 : i32\n%k = "tfr.constant_tensor"(%n) : (i32) -> {T}\n'
MISTAKES = {
    r"ops.mlir:2:.*@tf__sqrtt is neither defined.*'tf__sqrt'": f"%y = tfr.call @tf__sqrtt(%x) {UNARY}",
    r"ops.mlir:2:.*it takes \(x: !tfr.tensor, y: !tfr.tensor\)": f"%y = tfr.call @tf__mul(%x) {UNARY}",
    r"ops.mlir:2:.*needs a value for 'DstT'": f"%y = tfr.call @tf__cast(%x) {UNARY}",
    r"ops.mlir:2:.*'beta' left to set, only alpha": f"%y = tfr.call @tf__leaky_relu(%x) {{beta = 1}} {UNARY}",
    r"ops.mlir:2:.*'alpha' failed to satisfy": f'%y = tfr.call @tf__leaky_relu(%x) {{alpha = "a"}} {UNARY}',
    r"ops.mlir:4:.*both f32 and i32": f"{INTEGER}%y = tfr.call @tf__mul(%x, %k) {BINARY}",
    r"model.mlir:2:.*but the definition gives a 'tensor<2x4xi1>'": f"%y = tfr.call @tf__less(%x, %x) {BINARY}",
    r"ops.mlir:2:.*over 64 calls deep": f"%y = tfr.call @tf__mine(%x) {UNARY}",
    r"ops.mlir:5:.*over 20000 ops": loop(10**15),
    r"ops.mlir:5:.*its step is 0": loop(3, 0),
    r"ops.mlir:4:.*list has 1 tensor": f'%l = "tfr.build_list"(%x) : ({T}) -> {LIST}\n%i = arith.constant 1 : index\n'
    f"%y = tfr.get_element %l[%i] : ({LIST}, index) -> {T}",
}


@pytest.mark.parametrize("message", MISTAKES)
def test_a_mistake_is_located(load, message):
    with pytest.raises(tfx_opt.DiagnosticError, match=message):
        load(mine(MISTAKES[message]))


@pytest.mark.parametrize(
    ("attributes", "message"),
    [("", "no attribute 'n'"), ("n = 300", "which is no 'i8'"), ("n = 1, mode = 2", "attribute was found: mode")],
)
def test_an_op_that_does_not_fit(load, attributes, message):
    with pytest.raises(tfx_opt.DiagnosticError, match=f"model.mlir:2:.*{message}"):
        load(mine(f"%y = tfr.call @tf__neg(%x) {UNARY}", ', %n: i8 {tfr.name = "n"}'), attributes)


GRAPH = """
node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }
node { name: "y" op: "f" input: "x" }
library { function {
  signature { name: "f" input_arg { name: "a" type: DT_FLOAT } output_arg { name: "b" type: DT_FLOAT } }
  node_def { name: "second" op: "Signs" input: "first:negated:0" }
  node_def { name: "first" op: "Signs" input: "a" }
  node_def { name: "pick" op: "SelectV2" input: ["second:grows:0", "second:negated:0", "first:negated:0"]
             attr { key: "T" value { type: DT_FLOAT } } }
  ret { key: "b" value: "pick:output:0" }
} }"""
SIGNS = f"""tfr.func @tf__signs(%x: {T}) -> ({T} {{tfr.name = "grows"}}, {T} {{tfr.name = "negated"}}) {{
  %negated = tfr.call @tf__neg(%x) {UNARY}
  %grows = tfr.call @tf__greater(%negated, %x) {BINARY}
  tfr.return %grows, %negated : {T}, {T}
}}"""


def test_outputs_in_a_function_are_found_by_name(load):
    np.testing.assert_array_equal(result_of(load(SIGNS, model=GRAPH, name="model.pbtxt")), abs(X))
    with pytest.raises(tfx_opt.DiagnosticError, match="no result has the name 'negated'"):
        load(SIGNS.replace('"negated"', '"other"'), model=GRAPH, name="model.pbtxt")


def test_a_call_of_an_op_that_only_has_an_op_def(load):
    module = load(mine(f"%y = tfr.call @tf__bessel_j0(%x) {UNARY}"))
    (op,) = module.walk("tf.BesselJ0")
    assert not op.spec.registered and str(op.attributes["T"]) == "f32"


def test_a_saved_model_has_the_defaults_of_its_ops(tmp_path):
    floats = "type: DT_FLOAT"
    graph = node("x", "Placeholder", dtype=floats) + node("y", "RmsNorm", "x", "x")
    write_saved_model(tmp_path / "model", graph, signature("serving_default", {"x": "x:0"}, {"y": "y:0"}), {})
    file = tmp_path / "model/saved_model.pb"
    model, port = protos.decode("SavedModel", file.read_bytes()), {"type": "DT_FLOAT"}
    model.meta_graphs[0].meta_info_def.stripped_op_list.op.add(
        name="RmsNorm",
        input_arg=[port | {"name": "x"}, port | {"name": "scale"}],
        output_arg=[port | {"name": "y"}],
        attr=[{"name": "epsilon", "type": "float", "default_value": {"f": 3}}],
    )
    file.write_bytes(protos.encode(model))
    module = tfx_opt.load(tmp_path / "model", op_definitions=EXAMPLE / "definitions.mlir")
    np.testing.assert_allclose(tfx_opt.run(module, [np.float32([1, 5])]).results[0], [1 / 4, 25 / 4], rtol=1e-6)
