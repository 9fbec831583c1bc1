"""The public functions, used rightly and wrongly."""

import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest
from commands import MODEL
from manual import ROOT, blocks

import tfx_opt
from tfx_opt import Builder

GRAPH = ROOT / "examples/classifier.pbtxt"


def test_the_guide(tmp_path, monkeypatch):
    (tmp_path / "examples").mkdir()
    shutil.copy(GRAPH, tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    names = {}
    exec("\n".join(blocks(ROOT / "docs/guide/python.md", "python")), names)
    np.testing.assert_allclose(names["scores"], tfx_opt.run(tfx_opt.load(GRAPH), [names["features"]]).results[0])


@pytest.mark.parametrize(
    ("scale", "order", "fetched", "folds"),
    [
        ((4,), "%conv, %scale", "%y", True),
        ((), "%scale, %conv", "%y", True),
        ((5, 1), "%conv, %scale", "%y", False),
        ((4,), "%conv, %scale", "%sum", False),
    ],
)
def test_the_example_folds_a_scale(tmp_path, monkeypatch, scale, order, fetched, folds):
    rng, out = np.random.default_rng(0), "tensor<1x5x5x4xf32>"
    weights, scale = (tfx_opt.from_numpy(rng.normal(size=shape), "f32") for shape in [(3, 3, 2, 4), scale])
    types = order.replace("%conv", out).replace("%scale", str(scale.type))
    module = tfx_opt.parse(f"""func.func @main(%x: tensor<1x5x5x2xf32>) -> {out} {{
      %w = "tf.Const"() {{value = {weights}}} : () -> {weights.type}
      %scale = "tf.Const"() {{value = {scale}}} : () -> {scale.type}
      %conv = "tf.Conv2D"(%x, %w) {{strides = [1, 1, 1, 1], padding = "SAME"}}
        : (tensor<1x5x5x2xf32>, {weights.type}) -> {out}
      %y = "tf.Mul"({order}) : ({types}) -> {out}
      %sum = "tf.AddV2"(%y, %conv) : ({out}, {out}) -> {out}
      return {fetched} : {out}
    }}""")
    tfx_opt.run_pipeline(module, "cse")
    tfx_opt.save(module, tmp_path / "in.pb")
    script = ROOT / "examples/fold_scale.py"
    monkeypatch.setattr(sys, "argv", [script, tmp_path / "in.pb", tmp_path / "out.pb"])
    runpy.run_path(str(script))
    folded, x = tfx_opt.load(tmp_path / "out.pb"), rng.normal(size=(1, 5, 5, 2)).astype(np.float32)
    assert len(list(folded.walk("tf.Mul"))) == (0 if folds else 1)
    np.testing.assert_allclose(tfx_opt.run(folded, [x]).results[0], tfx_opt.run(module, [x]).results[0], atol=1e-4)
    assert len(script.read_text().splitlines()) < 30


def test_load_takes_bytes_and_options():
    module = tfx_opt.load(GRAPH.read_bytes(), inputs="features", input_shapes=[(None, 2)], outputs=["scaled"])
    (main,) = module.walk(tfx_opt.Func)
    assert main.arguments[0].type is tfx_opt.parse_type("tensor<?x2xf32>")
    assert tfx_opt.node_name(next(module.walk("tf_executor.fetch")).operands[0]) == "scaled"


def test_save_leaves_the_module_and_after_an_error_the_file(tmp_path):
    module, path = tfx_opt.parse(MODEL), tmp_path / "m.pb"
    before = tfx_opt.to_text(module)
    tfx_opt.save(module, path)
    saved = path.read_bytes()
    assert tfx_opt.to_text(module) == before
    assert tfx_opt.run(tfx_opt.load(saved), [2]).results[0] == -2
    next(module.walk("func.return")).set_operands([])
    with pytest.raises(tfx_opt.DiagnosticError):
        tfx_opt.save(module, path)
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [saved]


def test_a_constant_is_changed_in_a_graph_that_is_not_lifted(tmp_path):
    module = tfx_opt.load(GRAPH, outputs="scaled")
    (product,) = module.walk("tf.Mul")
    weights = tfx_opt.to_numpy(product.operands[0])
    product.set_operand(1, tfx_opt.constant(Builder.before(product), 3, "f32"))
    tfx_opt.save(module, tmp_path / "m.pb")
    np.testing.assert_array_equal(
        tfx_opt.run(tfx_opt.load(tmp_path / "m.pb", outputs="scaled", prune=True)).results[0], weights * 3
    )


@pytest.mark.parametrize(
    ("array", "text"),
    [
        (np.arange(4, dtype=">i4").reshape(2, 2).T, "dense<[[0, 2], [1, 3]]> : tensor<2x2xi32>"),
        (np.broadcast_to(np.uint8(7), (1 << 20, 1 << 20)), "dense<7> : tensor<1048576x1048576xui8>"),
        (np.array([1.5], ml_dtypes.bfloat16), "dense<1.500000e+00> : tensor<1xbf16>"),
        (np.zeros((0, 2), np.float32), "dense<> : tensor<0x2xf32>"),
        (True, "dense<true> : tensor<i1>"),
        (["é", b"a\0"], 'dense<["\\C3\\A9", "a\\00"]> : tensor<2x!tf_type.string>'),
    ],
)
def test_arrays_become_attributes_and_come_back(array, text):
    attribute = tfx_opt.from_numpy(array)
    assert str(attribute) == text
    assert tfx_opt.from_numpy(tfx_opt.to_numpy(attribute)) is attribute


def test_reading_a_constant_copies_nothing():
    attribute = tfx_opt.from_numpy(np.arange(6.0))
    assert np.shares_memory(tfx_opt.to_numpy(attribute), np.frombuffer(attribute.data))
    assert not tfx_opt.to_numpy(attribute).flags.writeable


@pytest.fixture
def op():
    return next(tfx_opt.parse(MODEL).walk("tf.Neg"))


def test_what_is_meant_is_done(op):
    op.set_attr("a", [np.int32(3), np.float32(0.5), np.bool_(True), np.str_("s")])
    assert str(op.attributes["a"]) == '[3, 5.000000e-01 : f32, true, "s"]'
    assert tfx_opt.to_numpy(op.result) is None
    one = tfx_opt.constant(Builder.before(op), np.float32(1), dialect="arith")
    op.replace_with(one.op)
    assert [user.name for user in one.users] == ["func.return"]
    assert (one.op.name, tfx_opt.to_numpy(one)) == ("arith.constant", 1)


MISTAKES = {
    "load(path) reads a file": lambda op: tfx_opt.parse(Path("a.mlir")),
    "parse() takes the text itself": lambda op: tfx_opt.parse("a.mlir"),
    "this looks like text": lambda op: tfx_opt.load(MODEL),
    "source must be a path or bytes": lambda op: tfx_opt.load(op),
    "no option 'output'; did you mean 'outputs'": lambda op: tfx_opt.load(GRAPH, output=["x"]),
    "the option 'prune' must be bool": lambda op: tfx_opt.load(GRAPH, prune="no"),
    "the option 'inputs' must be": lambda op: tfx_opt.load(GRAPH, inputs=[1]),
    "did you mean 'graphdef'": lambda op: tfx_opt.load(GRAPH, format="graph_def"),
    "module must be a Module, not a str": lambda op: tfx_opt.save("a.pb", op),
    "module must be an Operation, not a str": lambda op: tfx_opt.run_pipeline(MODEL, "cse"),
    "load(path) and parse(text) give one": lambda op: tfx_opt.run("a.pb"),
    "pipeline must be a str": lambda op: tfx_opt.check_pipeline(op, ["cse"]),
    "rules must be a RuleSet": lambda op: tfx_opt.apply_rules(op, [print]),
    "op must be an Operation, not a Value": lambda op: tfx_opt.to_text(op.result),
    "has its values in .result": lambda op: tfx_opt.to_numpy(op),
    "must be bytes, not an Operation": lambda op: tfx_opt.from_numpy(op),
    "datetime64": lambda op: tfx_opt.from_numpy(np.zeros(1, "datetime64[s]")),
    "is not an element type": lambda op: tfx_opt.tensor_type([1], op.result.type),
    "has a negative size": lambda op: tfx_opt.tensor_type([-2], "f32"),
    "'3' is not a type": lambda op: tfx_opt.parse_type("3"),
    "build must be a Builder": lambda op: tfx_opt.constant(op, 1),
    "give from_numpy(array)": lambda op: op.set_attr("a", np.arange(3)),
    "an attribute must be a number": lambda op: op.set_attr("a", op.result),
    "each operand of 'tf.Abs' must be a Value": lambda op: Builder.before(op)("tf.Abs", op),
    "each operand of 'tf.Sub' must be a Value": lambda op: Builder.before(op)("tf.Sub", op.operands[0], 1.0),
    "each result type": lambda op: Builder.before(op)("tf.Abs", op.operands[0], type="tensor<f32>"),
    "like must be an Operation": lambda op: Builder.before(op)("tf.Abs", op.operands[0], like=op.result),
    "needs type=": lambda op: Builder.before(op)("tf.Const"),
    "'Abs' is not the name of an op": lambda op: Builder.before(op)("Abs", op.operands[0]),
    "did you mean 'func.return'": lambda op: op.walk("func.retrun"),
    "kind must be a type": lambda op: op.walk(["tf.Neg"]),
    "value.op is the op": lambda op: Builder.before(op.result),
    "Builder.before(op) builds": lambda op: Builder(op),
    "value must be a Value": lambda op: op.set_operand(0, op),
    "new must be a Value": lambda op: op.result.replace_uses(op),
    "'Neg' is not the name of an op": lambda op: op.result.defined_by("Neg"),
    "an op's name must be a str, not a list": lambda op: op.result.defined_by(["tf.Neg"]),
    "must be lists, even of one": lambda op: Builder.before(op).op("tf.Abs", op.result, op.result_types),
    "has no operand 'z'; it has: x": lambda op: op.operand("z"),
    "elements that 'i8' cannot hold": lambda op: tfx_opt.from_numpy([300], "i8"),
    "the decorator takes names": lambda op: tfx_opt.canonical(print),
    "the decorator takes the pass's name": lambda op: tfx_opt.function_pass(print),
    "'Neg' is not the name": lambda op: tfx_opt.kernel("Neg"),
    "is in no block": lambda op: op.move_before(op.enclosing(tfx_opt.Module)),
}


@pytest.mark.parametrize("message", MISTAKES)
def test_a_mistake_is_named_at_the_call_and_changes_nothing(op, message):
    function = op.parent
    before = tfx_opt.to_text(function), function.arguments[0].uses
    with pytest.raises((TypeError, ValueError, tfx_opt.DiagnosticError)) as caught:
        MISTAKES[message](op)
    assert message in str(caught.value)
    assert (tfx_opt.to_text(function), function.arguments[0].uses) == before


def test_importing_loads_no_format_and_no_library():
    code = "import sys, tfx_opt; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    lazy = ("numpy", "google.protobuf", "click", "tfx_opt.formats", "tfx_opt.interpreter", "tfx_opt.api.")
    assert [name for name in loaded if name.startswith(lazy)] == []
    assert all(getattr(tfx_opt, name) is not None for name in tfx_opt.__all__)
