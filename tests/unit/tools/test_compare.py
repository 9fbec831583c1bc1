import json

import numpy as np
import pytest
from commands import shell

from tfx_opt import DiagnosticError, parse, run_pipeline
from tfx_opt.tools.compare.models import Settings, compare_models
from tfx_opt.tools.distance import distance

T, V = "tensor<4xf32>", "tensor<!tf_type.resource<tensor<4xf32>>>"


def op(result, kind, *operands, name=None):
    values, types = ", ".join(f"%{each}" for each in operands), ", ".join([T] * len(operands))
    location = name or f'"{result}"'
    return f'%{result} = "tf.{kind}"({values}) : ({types}) -> {T} loc({location})'


def constant(result, value):
    return f'%{result} = "tf.Const"() {{value = dense<{value}> : {T}}} : () -> {T} loc("{result}")'


def graph(*lines, inputs="x", outputs="y", symbol="main"):
    """A function whose feeds and fetches have the names of its values."""
    arguments = ", ".join(f"%{name}: {T}" for name in inputs.split(","))
    results, types = [f"%{name}" for name in outputs.split(",")], ", ".join([T] * len(outputs.split(",")))
    entry = f'tf.entry_function = {{inputs = "{inputs}", outputs = "{outputs}"}}'
    body = "\n".join([*lines, f"return {', '.join(results)} : {types}"])
    return f"func.func @{symbol}({arguments}) -> ({types}) attributes {{{entry}}} {{\n{body}\n}}\n"


def compare(first, second, entries=(), **settings):
    return compare_models(parse(first), parse(second), Settings(**settings), entries)


def parting(first, second):
    (signature,) = compare(first, second)["signatures"]
    assert not signature["same"]
    return signature["first_parting"] and signature["first_parting"]["b"]["name"]


def pairs(found, kind):
    return [(each["a"], each["b"]) for each in found["signatures"][0][kind]]


def layers(first="Tanh", scale=2.0, last="Sin"):
    lines = op("a", first, "x"), constant("k", 3.0), op("conv", "Mul", "a", "k")
    return graph(*lines, constant("g", scale), op("norm", "Mul", "conv", "g"), op("y", last, "norm"))


def folded(first="Tanh", weight=6.0, last="Sin"):
    lines = constant("k", weight), op("a", first, "x"), op("conv", "Mul", "a", "k")
    return graph(*lines, constant("zero", 0.0), op("norm", "AddV2", "conv", "zero"), op("y", last, "norm"))


def test_the_first_wrong_node_is_named():
    assert compare(layers(), layers())["same"]
    assert parting(layers(), layers(first="Sigmoid", last="Cos")) == "a"
    assert parting(layers(), layers(scale=2.5)) == "norm"


def test_a_node_that_changed_for_a_good_reason_is_not_blamed():
    assert compare(layers(), folded())["same"]
    assert parting(layers(), folded(last="Cos")) == "y"
    assert parting(layers(), folded(first="Sigmoid")) == "a"
    assert parting(layers(), folded(weight=7.0)) == "conv"


def test_a_fused_node_may_stand_for_any_of_its_parts():
    def fused(weight, last):
        both = op("both", "Mul", "a", "k", name='fused["conv", "norm"]')
        return graph(op("a", "Tanh", "x"), constant("k", weight), both, op("y", last, "both"))

    assert parting(layers(), fused(6.0, "Cos")) == "y"
    assert parting(layers(), fused(5.0, "Sin")) == "conv"


def test_a_difference_that_reaches_no_output_is_not_blamed():
    def model(unused, used):
        return graph(op("aside", unused, "x"), op("y", used, "x"))

    assert parting(model("Sin", "Sin"), model("Cos", "Cos")) == "y"


def calling(kind):
    calls = [f"%{result} = func.call @layer(%{operand}) : ({T}) -> {T}" for result, operand in ("hx", "yh")]
    inner = op("a", "Tanh", "p", name='"a@layer"'), op("b", kind, "a", name='"b@layer"')
    return graph(*calls) + graph(*inner, inputs="p", outputs="b", symbol="layer").replace("@layer(", "private @layer(")


@pytest.mark.parametrize("inlined", [(), (0,), (1,)])
def test_nodes_are_followed_through_calls_and_inlining(inlined):
    modules = [parse(calling("Sin")), parse(calling("Cos"))]
    for index in inlined:
        run_pipeline(modules[index], "inline")
    (signature,) = compare_models(*modules, Settings())["signatures"]
    assert signature["first_parting"]["b"] == {"op": "tf.Cos", "name": "b", "line": 8}


def test_names_that_an_export_has_added_to_still_match():
    def model(kind, name):
        return graph(op("a", kind, "x", name=f'"{name}"'), op("y", "Neg", "a"))

    assert parting(model("Sin", "layer/a__2"), model("Cos", "call/layer/a__1")) == "call/layer/a__1"


def test_without_names_no_node_is_guessed():
    assert parting(graph(op("y", "Sin", "x", name="unknown")), graph(op("y", "Cos", "x", name="unknown"))) is None


def test_ports_are_paired_by_name_before_position():
    body = op("y", "Sub", "p", "q"), op("z", "Sin", "p")
    found = compare(graph(*body, inputs="p,q", outputs="y,z"), graph(*body, inputs="q,p", outputs="z,y"))
    assert found["same"]
    renamed = graph(op("out", "Sub", "left", "q"), op("z", "Sin", "left"), inputs="q,left", outputs="z,out")
    found = compare(graph(*body, inputs="p,q", outputs="y,z"), renamed, inputs={"left": [1, 2, 3, 4], "q": [0] * 4})
    assert found["same"]
    assert (pairs(found, "inputs"), pairs(found, "outputs")) == (
        [("p", "left"), ("q", "q")],
        [("y", "out"), ("z", "z")],
    )


def test_a_lost_output_is_a_difference_and_a_new_one_is_not():
    body = op("y", "Sin", "x"), op("z", "Cos", "x")
    assert not compare(graph(*body, outputs="y,z"), graph(*body))["same"]
    assert compare(graph(*body), graph(*body, outputs="y,z"))["same"]


def test_a_size_that_one_model_fixes_is_used_for_both():
    fixed = graph(op("y", "Sin", "x"))
    assert compare(fixed.replace("4x", "?x"), fixed)["same"]


def test_each_shared_signature_is_compared():
    def model(**kinds):
        return "".join(graph(op("y", kind, "x"), symbol=symbol) for symbol, kind in kinds.items())

    first, second = model(f="Sin", g="Sin", h="Sin"), model(g="Cos", f="Sin", k="Sin")
    found = compare(first, second)
    assert [(each["name"], each["same"]) for each in found["signatures"]] == [("f", True), ("g", False)]
    assert (found["same"], found["only_in_a"], found["only_in_b"]) == (False, ["h"], ["k"])
    assert compare(first, second, ["f"])["same"]
    with pytest.raises(DiagnosticError, match="share no signature"):
        compare(first, model(p="Sin", q="Sin"))


def test_one_graph_stands_for_each_signature_that_it_holds():
    first = graph(op("y", "Sin", "x"), symbol="f") + graph(op("y", "Cos", "x"), symbol="g")
    merged = graph(op("f_y", "Sin", "f_x"), op("g_y", "Sin", "g_x"), inputs="g_x,f_x", outputs="g_y,f_y")
    for found in (compare(first, merged), compare(merged, first)):
        assert [(each["name"], each["same"]) for each in found["signatures"]] == [("f", True), ("g", False)]
    assert compare(merged, first, ["f"])["same"]


def test_one_file_of_inputs_serves_all_signatures():
    model = graph(op("y", "Sin", "p"), inputs="p", symbol="f") + graph(op("y", "Sin", "q"), inputs="q", symbol="g")
    assert compare(model, model, inputs={"p": [1] * 4, "q": [2] * 4})["same"]
    with pytest.raises(DiagnosticError, match="no input is named 'r'"):
        compare(model, model, inputs={"r": [1] * 4})
    with pytest.raises(DiagnosticError, match=r"the input 'q'.* has no value"):
        compare(model, model, inputs={"p": [1] * 4})


def test_a_wrong_update_shows_in_a_later_call():
    def counter(kind):
        return f"""func.func @main(%x: {T}, %v: {V}) -> {T} {{
            %old = "tf.ReadVariableOp"(%v) : ({V}) -> {T}
            "tf.{kind}"(%v, %x) : ({V}, {T}) -> ()
            return %old : {T}
        }}"""

    assert compare(counter("AssignAddVariableOp"), counter("AssignAddVariableOp"))["signatures"][0]["calls"] == 3
    (signature,) = compare(counter("AssignAddVariableOp"), counter("AssignSubVariableOp"))["signatures"]
    assert (signature["same"], signature["calls"]) == (False, 2)


def test_nans_alone_are_no_agreement():
    model = graph(op("y", "Sqrt", "x"))
    with pytest.raises(DiagnosticError, match="only NaNs"):
        compare(model, model, inputs={"x": [-1] * 4})


def test_a_splat_is_measured_without_being_written_out():
    ones, twos = [np.broadcast_to(np.float32(value), (1 << 20, 1 << 20)) for value in (1, 2)]
    assert (distance(ones, twos)["unequal"], distance(ones, twos)["max_error"]) == (1 << 40, 1)


def test_the_command_exits_as_diff_does(tmp_path):
    (tmp_path / "a.mlir").write_text(layers(last="Neg"))
    (tmp_path / "b.mlir").write_text(layers(last="Neg", scale=2.02))
    (tmp_path / "c.mlir").write_text(layers(last="NoSuchOp"))
    different = shell("tfx-inspect compare a.mlir b.mlir", tmp_path)
    assert different.returncode == 1
    assert "(0.01 of the largest)" in different.stdout and "they first part at tf.Mul 'norm'" in different.stdout
    tolerated = shell("tfx-inspect compare a.mlir b.mlir --tolerance 0.02 --json", tmp_path)
    assert (tolerated.returncode, json.loads(tolerated.stdout)["same"]) == (0, True)
    broken = shell("tfx-inspect compare a.mlir c.mlir", tmp_path)
    assert (broken.returncode, broken.stdout) == (2, "")
    assert "in the second model" in broken.stderr
