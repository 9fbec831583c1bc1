import numpy as np
import pytest
from click.testing import CliRunner
from object_models import FLOAT, GRAPH, INSIDE, STRING, TABLE, TYPES, floats, function, write_model
from saved_models import node, signature, strings, write_saved_model

from tfx_opt import load, run, run_pipeline, to_text
from tfx_opt.cli import translate
from tfx_opt.dialects.tf.ops.tf_saved_model import exported_names, global_tensors, signatures
from tfx_opt.ir import DiagnosticError


def outputs(module, entry=None, **inputs):
    return {key: value.tolist() for key, value in run(module, inputs, entry=entry).outputs.items()}


def exports(module):
    return [exported_names(function) for function in signatures(module)]


def test_translate_exports_the_named_function_with_its_captures_bound(tmp_path):
    flags = ["-savedmodel-objectgraph-to-mlir", "-tf-savedmodel-exported-names=predict"]
    result = CliRunner().invoke(translate.command, [*flags, write_model(tmp_path), "-o", str(tmp_path / "out.mlir")])
    assert result.exit_code == 0
    module = load(tmp_path / "out.mlir")
    assert exports(module) == [["predict"]]
    assert outputs(module, x=[1, 2]) == outputs(module, "predict", in0=[1, 2]) == {"output_0": [3.5, 8.25]}
    assert [tensor.is_mutable for tensor in global_tensors(module)] == [True, False]


def test_every_path_to_an_object_is_a_name_of_it(tmp_path):
    module = load(write_model(tmp_path, ["scale", "predict", "inner"]), object_graph=True)
    assert exported_names(global_tensors(module)[0]) == ["scale", "inner.weight"]
    assert exports(module) == [["inner.again"], ["predict"]]
    assert outputs(module, "inner.again", x=[1, 2]) == outputs(module, "predict", x=[1, 2])


def test_structures_become_index_paths(tmp_path):
    text = to_text(load(write_model(tmp_path), object_graph=True, signatures=["mix"]))
    paths = [part.partition("]")[0] for part in text.split("index_path = [")[1:]]
    assert paths == ['0, "a"', '0, "b"', '"bias"', '"first"', '"z"']


@pytest.mark.parametrize("object_graph", [False, True])
@pytest.mark.parametrize(
    ("name", "inputs", "expected"),
    [
        ("predict", {"x": [1, 2]}, {"output_0": [3.5, 8.25]}),
        ("mix", {"pair_a": [5, 5], "pair_b": [1, 2], "bias": [9, 8]}, {"first": [9, 8], "z": [4, 3]}),
        ("either.trace_1", {"x": [1, 2]}, {"output_0": [-1, -2]}),
        ("prices", {}, {"output_0": [7, 0.5]}),
    ],
)
def test_both_imports_give_the_same_keys_and_results(tmp_path, object_graph, name, inputs, expected):
    module = load(write_model(tmp_path), object_graph=object_graph, signatures=[name])
    assert outputs(module, **inputs) == expected
    run_pipeline(module, "tf-inference-pipeline")
    assert outputs(module, **inputs) == expected


def test_with_no_signature_the_functions_nearest_the_root_are_signatures(tmp_path):
    names = ["either.trace_0", "either.trace_1", "mix", "predict", "prices"]
    assert exports(load(write_model(tmp_path))) == [[name] for name in names]
    assert exports(load(write_model(tmp_path, ["inner", "table"]))) == [["inner.again"]]


def test_a_function_can_be_named_beside_a_signature(tmp_path):
    path = write_model(tmp_path, rest=signature("serving_default", {}, {"y": "costs:0"}))
    assert outputs(load(path)) == {"y": [7]}
    assert outputs(load(path, entry="predict"), x=[0, 1]) == {"output_0": [0.5, 4.25]}


@pytest.mark.parametrize("object_graph", [False, True])
@pytest.mark.parametrize(
    ("name", "captures", "message"),
    [
        ("either", (1, 2), r"traced 2 times.*\nhint: .*either.trace_0, either.trace_1"),
        ("predic", (1, 2), r"no function 'predic'.*predict.*\nhint: it has: either, mix, predict, prices, inner.again"),
        ("predict", (1,), "do not match its Python signature"),
        ("predict", (1, 99), "it has no object 99"),
        ("predict", (1, 4), "captures the user object 'inner', which is not in the graph"),
    ],
)
def test_what_cannot_be_exported_is_an_error(tmp_path, object_graph, name, captures, message):
    with pytest.raises(DiagnosticError, match=message):
        load(write_model(tmp_path, captures=captures), object_graph=object_graph, signatures=[name])


def test_a_tf1_model_has_no_object_graph(tmp_path):
    with pytest.raises(DiagnosticError, match=r"no object graph.*\nhint: .*signaturedefs"):
        load(write_saved_model(tmp_path, GRAPH, "", {}), object_graph=True)


def test_a_table_that_only_a_function_opens_is_restored(tmp_path):
    """That is how a model that was loaded and saved again has its tables."""
    table = node("table", "MutableHashTableV2", **TABLE, **INSIDE)
    library = function("open", {}, {}, table, ["table:table_handle:0"], "DT_RESOURCE")
    library += function("reopen", {}, {}, node("call", "open", **INSIDE), ["call:r0:0"], "DT_RESOURCE")
    graph = (
        node("handle", "reopen")
        + node("prefix", "Placeholder", dtype=STRING)
        + strings("names", ["keys", "values"])
        + strings("slices", ["", ""])
        + node("saved", "RestoreV2", "prefix", "names", "slices", dtypes=f"list {{ {STRING} {FLOAT} }}")
        + node("restore", "LookupTableImportV2", "handle", "saved", "saved:1", **TYPES)
        + strings("goods", ["tea", "gin"])
        + floats("missing", 0, 0)
        + node("find", "LookupTableFindV2", "handle", "goods", "missing", **TYPES)
        + f"library {{ {library} }}"
    )
    saved = {"keys": np.array([b"tea"], object), "values": [7]}
    path = write_saved_model(tmp_path, graph, signature("serving_default", {}, {"y": "find:0"}), saved)
    assert outputs(load(path)) == {"y": [7, 0]}
