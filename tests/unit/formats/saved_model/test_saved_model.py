import os
import re

import numpy as np
import pytest
from click.testing import CliRunner
from saved_models import node, shape_text, signature, strings, write_saved_model

from tfx_opt.api import run_pipeline, to_text
from tfx_opt.cli import translate
from tfx_opt.cli.loading import load_module
from tfx_opt.dialects.tf import protos
from tfx_opt.dialects.tf.ops.tf_saved_model import global_tensors, initializers, signatures
from tfx_opt.formats.graphdef.boundary import Boundary, Feed, cut
from tfx_opt.formats.graphdef.exporter import ExportOptions, export_graph
from tfx_opt.formats.graphdef.importer import import_graph
from tfx_opt.formats.graphdef.library import Library
from tfx_opt.formats.graphdef.saved_model_state import require_self_contained
from tfx_opt.formats.saved_model.importer import Selection, import_saved_model
from tfx_opt.interpreter.running import run
from tfx_opt.ir import DiagnosticError
from tfx_opt.ir.diagnostics import handling_diagnostics
from tfx_opt.numerics.constants import to_array

FLOAT, STRING = "type: DT_FLOAT", "type: DT_STRING"
TWO_FLOATS = "list { type: DT_FLOAT type: DT_FLOAT }"
PAIR = f"shape {{ {shape_text([2])} }}"
FREEZE = "tf-saved-model-optimize-global-tensors,tf-saved-model-freeze-global-tensors"

# The checkpoint calls each variable by the other's name.
CHECKPOINT = {"w": [10, 20], "b": [2, 3]}
SERVING = signature("serving_default", {"x": "x:0"}, {"y": "y:0"})
PREFIX = node("prefix", "Placeholder", dtype=STRING)


def affine(w, b):
    return (
        node("x", "Placeholder", dtype=FLOAT)
        + node("wx", "Mul", "x", w, T=FLOAT)
        + node("y", "AddV2", "wx", b, T=FLOAT)
    )


def tf1_graph(restored="read:1"):
    return (
        "".join(node(name, "VariableV2", dtype=FLOAT, shape=PAIR) for name in "wb")
        + affine("w", "b")
        + PREFIX
        + strings("names", ["b", "w"])
        + strings("slices", ["", ""])
        + node("read", "RestoreV2", "prefix", "names", "slices", dtypes=TWO_FLOATS)
        + node("negated", "Neg", "read:1", T=FLOAT)
        + node("set_w", "Assign", "w", "read", T=FLOAT)
        + node("set_b", "Assign", "b", restored, T=FLOAT)
        + node("restore", "NoOp", "^set_w", "^set_b")
    )


def tf2_graph():
    inside = {"field": "node_def"}
    body = (
        strings("names", ["b", "w"], **inside)
        + strings("slices", ["", ""], **inside)
        + node("read", "RestoreV2", "path", "names:output:0", "slices:output:0", dtypes=TWO_FLOATS, **inside)
        + node("copy", "Identity", "read:tensors:0", T=FLOAT, **inside)
        + node("set_first", "AssignVariableOp", "first", "copy:output:0", dtype=FLOAT, **inside)
        + node("set_second", "AssignVariableOp", "second", "read:tensors:1", dtype=FLOAT, **inside)
    )
    arguments = {"path": "DT_STRING", "first": "DT_RESOURCE", "second": "DT_RESOURCE"}
    declared = " ".join(f'input_arg {{ name: "{name}" type: {type} }}' for name, type in arguments.items())
    call = {
        "f": 'func { name: "traced_restore" }',
        "Tin": f"list {{ {' '.join(f'type: {type}' for type in arguments.values())} }}",
        "Tout": "list {}",
    }
    return (
        "".join(node(name, "VarHandleOp", dtype=FLOAT, shape=PAIR, shared_name=f's: "{name}"') for name in "wb")
        + "".join(node(f"{name}/read", "ReadVariableOp", name, dtype=FLOAT) for name in "wb")
        + affine("w/read", "b/read")
        + PREFIX
        + node("restore", "StatefulPartitionedCall", "prefix", "w", "b", **call)
        + f'library {{ function {{ signature {{ name: "traced_restore" {declared} }} {body} }} }}'
    )


def table_graph():
    return (
        tf2_graph()
        + node("path", "Placeholder", dtype=STRING)
        + node("table", "HashTableV2", key_dtype=STRING, value_dtype="type: DT_INT64")
        + node("fill", "InitializeTableFromTextFileV2", "table", "path", key_index="i: -2", value_index="i: -1")
    )


def with_asset(filename):
    return f"""{SERVING} collection_def {{ key: "legacy_init_op" value {{ node_list {{ value: "fill" }} }} }}
        asset_file_def {{ tensor_info {{ name: "path:0" }} filename: "{filename}" }}"""


def values(module):
    return {tensor.get_str("sym_name"): to_array(tensor.value).tolist() for tensor in global_tensors(module)}


def result(module):
    return run(module, {"x": [1, 2]}).results[0].tolist()


@pytest.mark.parametrize("graph", [tf1_graph, tf2_graph])
def test_variables_get_what_the_restore_op_would_give_them(tmp_path, graph):
    module = import_saved_model(write_saved_model(tmp_path, graph(), SERVING, CHECKPOINT))
    assert values(module) == {"w": [2, 3], "b": [10, 20]}
    assert result(module) == [12, 26]
    with pytest.raises(DiagnosticError, match="cannot be written to a GraphDef"):
        require_self_contained(module)
    run_pipeline(module, FREEZE)
    require_self_contained(module)
    assert "resource" not in to_text(module)
    assert result(module) == [12, 26]


def test_an_assigned_reference_variable_is_set_by_an_initializer(tmp_path):
    graph = tf1_graph() + node("bump", "AssignAdd", "b", "x", T=FLOAT)
    rest = SERVING + signature("train", {"x": "x"}, {"b": "bump"})
    path = write_saved_model(tmp_path, graph, rest, CHECKPOINT)
    module = import_saved_model(path)
    assert values(module) == {"w": [2, 3]}
    (restore,) = initializers(module)
    (assign,) = restore.walk("tf.Assign")
    assert assign.operands[0].op.get_str("shared_name") == "b"
    assert to_array(assign.operands[1].op.attributes["value"]).tolist() == [10, 20]
    assert values(import_saved_model(path, Selection(signatures=["serving_default"]))).keys() == {"w", "b"}


def test_variables_need_not_be_lifted(tmp_path):
    path = write_saved_model(tmp_path, tf2_graph(), SERVING, CHECKPOINT)
    module = import_saved_model(path, Selection(lift_variables=False))
    assert not global_tensors(module)
    assigned = {
        op.operands[0].op.get_str("shared_name"): to_array(op.operands[1].op.attributes["value"]).tolist()
        for op in initializers(module)[0].walk("tf.AssignVariableOp")
    }
    assert assigned == {"w": [2, 3], "b": [10, 20]}
    with pytest.raises(DiagnosticError, match="would never run"):
        require_self_contained(module)


def test_a_restore_op_that_computes_is_not_guessed_at(tmp_path):
    path = write_saved_model(tmp_path, tf1_graph(restored="negated"), SERVING, CHECKPOINT)
    with pytest.raises(DiagnosticError, match=r"saved_model.pb.*node 'b': it is restored by the Assign 'set_b'"):
        import_saved_model(path)


@pytest.mark.parametrize("stored", [np.zeros(3, np.float32), np.zeros(2, np.int32)])
def test_the_checkpoint_must_fit_the_graph(tmp_path, stored):
    path = write_saved_model(tmp_path, tf2_graph(), SERVING, CHECKPOINT | {"b": stored})
    with pytest.raises(DiagnosticError, match=r"variables.index.*the variable 'w' is a tensor<2xf32>, but"):
        import_saved_model(path)


def test_only_what_is_needed_is_read(tmp_path):
    path = write_saved_model(tmp_path, tf2_graph(), SERVING, {"b": [2, 3]})
    module = import_saved_model(path, Selection(boundary=Boundary(fetches=["wx"])))
    assert [function.symbol for function in signatures(module)] == ["main"]
    assert result(module) == [2, 6]


def test_an_asset_is_bound_to_the_initializer(tmp_path):
    module = import_saved_model(write_saved_model(tmp_path, table_graph(), with_asset("words.txt"), CHECKPOINT))
    (asset,), (fill,) = module.walk("tf_saved_model.asset"), initializers(module)
    assert asset.get_str("filename") == "assets/words.txt"
    assert fill.argument_attrs()[0]["tf_saved_model.bound_input"].name == asset.get_str("sym_name")
    assert [op.name for op in fill.arguments[0].users] == ["tf.InitializeTableFromTextFileV2"]


@pytest.mark.parametrize("filename", ["../../words.txt", "/words.txt", "link"])
def test_an_asset_cannot_lie_outside(tmp_path, filename):
    path = write_saved_model(tmp_path / "model", table_graph(), with_asset(filename), CHECKPOINT)
    (tmp_path / "model/assets").mkdir()
    (tmp_path / "model/assets/link").symlink_to(tmp_path / "words.txt")
    with pytest.raises(DiagnosticError, match=r"lies outside the SavedModel's folder.*\nhint: .*allow-outside-assets"):
        import_saved_model(path)
    (asset,) = import_saved_model(path, Selection(allow_outside_assets=True)).walk("tf_saved_model.asset")
    assert asset.get_str("filename") == (filename if filename[0] == "/" else f"assets/{filename}")


def test_a_model_made_of_links_opens(tmp_path):
    snapshot, blobs = tmp_path / "snapshots/rev", tmp_path / "blobs"
    write_saved_model(snapshot, tf2_graph(), SERVING, CHECKPOINT)
    blobs.mkdir()
    for number, file in enumerate([file for file in snapshot.rglob("*") if file.is_file()]):
        file.symlink_to(os.path.relpath(file.rename(blobs / str(number)), file.parent))
    assert result(import_saved_model(str(snapshot))) == [12, 26]


def imported_with_warnings(path):
    warnings = []
    with handling_diagnostics(warnings.append):
        return import_saved_model(path), "\n".join(map(str, warnings))


def test_a_signature_may_name_a_tensor_twice(tmp_path):
    twice = signature("serving_default", {"first": "x:0", "second": "x"}, {"y": "y:0", "z": "y", "echo": "x:0"})
    module, warnings = imported_with_warnings(write_saved_model(tmp_path, tf2_graph(), twice, CHECKPOINT))
    assert "the inputs 'first' and 'second' of the signature 'serving_default' are both the tensor 'x'" in warnings
    assert [each.tolist() for each in run(module, {"first": [1, 2]}).results] == [[1, 2], [12, 26], [12, 26]]
    run_pipeline(module, f"{FREEZE},tf-dialect-to-executor-v2")
    names = [each.name for each in export_graph(module, ExportOptions(for_session=True)).node]
    assert sorted(name for name in names if name[0] in "xy") == ["x", "y"]


@pytest.mark.parametrize(
    ("right", "wrong", "what"), [("DT_FLOAT", "DT_STRING", "data type"), ("size: 2", "size: 5", "shape")]
)
def test_the_graph_overrules_a_signature(tmp_path, right, wrong, what):
    graph = tf2_graph().replace(
        node("x", "Placeholder", dtype=FLOAT), node("x", "Placeholder", dtype=FLOAT, shape=PAIR)
    )
    misstated = SERVING.replace(right, wrong).replace('"y:0"', '"y:0" dtype: DT_INT32')
    module, warnings = imported_with_warnings(write_saved_model(tmp_path, graph, misstated, CHECKPOINT))
    assert f"misstates the {what} of its input 'x': the graph's tensor<2xf32> is used" in warnings
    assert result(module) == [12, 26]


def with_gain(default):
    """y = x * gain"""
    return (
        node("x", "Placeholder", dtype=FLOAT)
        + node("three", "Const", dtype=FLOAT, value=f"tensor {{ dtype: DT_FLOAT tensor_{PAIR} float_val: 3 }}")
        + node("gain", "PlaceholderWithDefault", default, dtype=FLOAT, shape=PAIR)
        + node("y", "Mul", "x", "gain", T=FLOAT)
    )


GAIN_LISTED = signature("serving_default", {"x": "x:0", "g": "gain:0"}, {"y": "y:0"})


@pytest.mark.parametrize("serving", [SERVING, GAIN_LISTED], ids=["unlisted", "listed"])
def test_an_optional_feed_is_exported_with_its_default(tmp_path, serving):
    module = import_saved_model(write_saved_model(tmp_path, with_gain("three"), serving, {}))
    run_pipeline(module, "tf-dialect-to-executor-v2")
    graph = export_graph(module, ExportOptions(for_session=True))
    exported = import_graph(graph, Boundary([Feed("x")], ["y"]))
    assert result(exported) == [3, 6]
    assert run(exported, {"x": [1, 2], "gain": [5, 7]}).results[0].tolist() == [5, 14]


@pytest.mark.parametrize("inline", ["", "inline,"])
def test_signatures_that_are_exported_together_share_an_optional_feed(tmp_path, inline):
    graph = with_gain("three") + node("z", "AddV2", "x", "gain", T=FLOAT) + node("w", "Sub", "x", "gain", T=FLOAT)
    rest = signature("a", {"x": "x"}, {"y": "y"}) + signature("b", {"x": "x"}, {"z": "z"})
    rest += signature("c", {"x": "x", "g": "gain"}, {"w": "w"})
    module = import_saved_model(write_saved_model(tmp_path, graph, rest, {}))
    run_pipeline(module, f"quant-insert-main-function,{inline}symbol-dce,tf-dialect-to-executor-v2")
    graph = export_graph(module, ExportOptions(for_session=True))
    inputs = dict.fromkeys(["a_x", "b_x", "c_x"], (1, 2))
    exported = import_graph(graph, Boundary(list(map(Feed, inputs)), ["y", "z", "w"]))
    assert [each.tolist() for each in run(exported, inputs).results] == [[3, 6], [4, 5], [-2, -1]]
    fed = inputs | {"gain": [5, 7], "c_gain": [1, 1]}
    assert [each.tolist() for each in run(exported, fed).results] == [[5, 14], [6, 9], [0, 1]]


def test_a_listed_feed_whose_default_is_computed_says_that_it_is_lost(tmp_path):
    module, warnings = imported_with_warnings(write_saved_model(tmp_path, with_gain("x"), GAIN_LISTED, {}))
    assert "the input 'gain' must now be fed" in warnings
    assert run(module, {"x": [1, 2], "g": [5, 7]}).results[0].tolist() == [5, 14]


def test_a_model_of_python_objects_alone_says_how_to_save_it(tmp_path):
    with pytest.raises(DiagnosticError, match=r"has no signature.*\nhint: .*signatures="):
        import_saved_model(write_saved_model(tmp_path, tf2_graph(), "object_graph_def {}", CHECKPOINT))


def write_meta_file(folder, rest="", name="model.ckpt-5.meta", saver=True, graph=None):
    """As a TF1 Saver does. The file is text if its name says so."""
    write_saved_model(folder, graph or tf1_graph(), rest, CHECKPOINT)
    (meta_graph,) = protos.decode("SavedModel", (folder / "saved_model.pb").read_bytes()).meta_graphs
    (folder / "saved_model.pb").unlink()
    for file in (folder / "variables").iterdir():
        file.rename(folder / f"model.ckpt-5{file.suffix}")
    if not saver:
        meta_graph.ClearField("saver_def")
    (folder / name).write_bytes(protos.to_text(meta_graph).encode() if "txt" in name else protos.encode(meta_graph))
    return str(folder / name)


def loaded(path, *arguments):
    return load_module(path, translate.command.make_context("tfx-translate", list(arguments)).params)


@pytest.mark.parametrize(
    "name", ["model.ckpt-5.meta", "model.ckpt-5.meta.txt", "model.ckpt-5.pbtxt", "model.ckpt-5.pb"]
)
def test_a_meta_file_is_read_with_its_checkpoint(tmp_path, name):
    path = write_meta_file(tmp_path, SERVING, name)
    assert result(loaded(path)) == [12, 26]
    assert result(loaded(path, "-tf-output-arrays=wx")) == [2, 6]
    assert CliRunner().invoke(translate.command, ["-savedmodel-signaturedefs-to-mlir", path]).exit_code == 0


def test_a_meta_file_with_no_signature_suggests_outputs(tmp_path):
    with pytest.raises(DiagnosticError, match=r"has no signature\nhint: .*-tf-output-arrays; nothing uses y, negated$"):
        loaded(write_meta_file(tmp_path))


def test_a_meta_file_with_no_saver_is_restored_by_name(tmp_path):
    assert result(loaded(write_meta_file(tmp_path, SERVING, saver=False))) == [12, 43]


def test_a_meta_file_says_that_its_checkpoint_is_missing(tmp_path, capsys):
    module = loaded(write_meta_file(tmp_path, SERVING, "other.meta"))
    assert re.search(r"no checkpoint of the same name.*model.ckpt-5.index", capsys.readouterr().err, re.DOTALL)
    assert len(list(module.walk("tf.VariableV2"))) == 2


def test_a_meta_file_fills_the_tables_that_are_used(tmp_path):
    graph = tf1_graph() + strings("words", ["a"])
    for name in ("used", "unused"):
        graph += node(name, "HashTableV2", key_dtype=STRING, value_dtype=STRING)
        graph += node(f"fill_{name}", "LookupTableImportV2", name, "words", "words", Tin=STRING, Tout=STRING)
    listed = 'collection_def { key: "table_initializer" value { node_list { value: ["fill_used", "fill_unused"] } } }'
    path = write_meta_file(tmp_path, listed, graph=graph + node("size", "LookupTableSizeV2", "used"))
    (fill,) = initializers(loaded(path, "-tf-output-arrays=size"))
    assert [op.operands[0].op.get_str("shared_name") for op in fill.walk("tf.LookupTableImportV2")] == ["used"]


@pytest.mark.parametrize(
    ("selection", "message"),
    [
        (Selection(tags=["serve"]), r"no graph with the tags 'serve'\nhint: give -tf-savedmodel-tags 'serve,gpu'"),
        (Selection(signatures=["other"]), r"no signature 'other'\nhint: it has: serving_default"),
    ],
)
def test_a_wrong_choice_lists_the_right_ones(tmp_path, selection, message):
    path = write_saved_model(tmp_path, tf2_graph(), SERVING, CHECKPOINT, tags=("serve", "gpu"))
    assert result(import_saved_model(path, Selection(tags=["gpu", "serve"]))) == [12, 26]
    with pytest.raises(DiagnosticError, match=message):
        import_saved_model(path, selection)


def test_a_damaged_model_is_a_diagnostic(tmp_path):
    with pytest.raises(DiagnosticError, match="this folder is not a SavedModel"):
        import_saved_model(str(tmp_path))
    path = write_saved_model(tmp_path, table_graph(), with_asset("words.txt"), CHECKPOINT)
    data, refused = (tmp_path / "saved_model.pb").read_bytes(), 0
    for at in range(0, len(data), 7):
        (tmp_path / "saved_model.pb").write_bytes(data[:at] + bytes([data[at] ^ 2]) + data[at + 1 :])
        try:
            import_saved_model(path)
        except DiagnosticError as error:
            assert path in str(error)
            refused += 1
    assert refused > 50


def test_commands_take_a_folder(tmp_path, capsys):
    rest = SERVING + signature("scale", {"x": "x"}, {"y": "wx"}) + signature("__saved_model_init_op", {}, {"op": "go"})
    path = write_saved_model(tmp_path / "model", tf2_graph() + node("go", "NoOp"), rest, CHECKPOINT)
    arguments = ["-savedmodel-signaturedefs-to-mlir", path, "-o", str(tmp_path / "all.mlir")]
    assert CliRunner().invoke(translate.command, arguments).exit_code == 0
    flags = translate.command.make_context("tfx-translate", arguments).params
    everything = load_module(str(tmp_path / "all.mlir"), flags)
    assert [function.symbol for function in initializers(everything)] == ["go"]
    assert [function.symbol for function in signatures(everything)] == ["scale", "serving_default"]
    assert result(load_module(path, flags)) == [12, 26]
    assert "also offers: scale" in capsys.readouterr().err
    assert result(load_module(path, flags | {"entry": "scale"})) == [2, 6]


def test_an_exported_initializer_and_the_outputs_run_apart(tmp_path):
    graph = tf2_graph() + node("bump", "AssignAddVariableOp", "b", "x", dtype=FLOAT)
    path = write_saved_model(tmp_path, graph + node("out", "Identity", "y", "^bump", T=FLOAT), SERVING, CHECKPOINT)
    module = import_saved_model(path, Selection(boundary=Boundary(fetches=["out"]), lift_variables=False))
    run_pipeline(module, "tf-dialect-to-executor-v2,quant-merge-initializer-function-ops-to-main")
    exported = export_graph(module, ExportOptions(for_session=True))

    def needed_by(name):
        return {each.op for each in cut(exported, Boundary(control_outputs=[name], prune=True), Library(exported))}

    assert needed_by("restore_op_restore_1") == {"VarHandleOp", "Const", "AssignVariableOp", "NoOp"}
    assert "AssignAddVariableOp" in needed_by("out")
    assert "AssignVariableOp" not in needed_by("out")


@pytest.mark.parametrize(
    ("key", "shape", "named", "kept"),
    [
        ("y", [2], (), ["serving_default"]),
        ("y", [2], ["serve"], ["serve"]),
        ("y", [-1], (), ["serve", "serving_default"]),
        ("other", [2], (), ["serve", "serving_default"]),
    ],
)
def test_keras_copy_is_not_read_if_it_states_what_the_main_signature_does(tmp_path, key, shape, named, kept):
    def stated(name, key, shape):
        info = f"dtype: DT_FLOAT tensor_shape {{ {shape_text(shape)} }}"
        inputs = f'inputs {{ key: "x" value {{ name: "x:0" {info} }} }}'
        outputs = f'outputs {{ key: "{key}" value {{ name: "y:0" {info} }} }}'
        return f'signature_def {{ key: "{name}" value {{ {inputs} {outputs} }} }}'

    rest = stated("serving_default", "y", [2]) + stated("serve", key, shape)
    path = write_saved_model(tmp_path, tf2_graph(), rest, CHECKPOINT)
    module = import_saved_model(path, Selection(signatures=named, skip_keras_copy=True))
    assert [function.symbol for function in signatures(module)] == kept
