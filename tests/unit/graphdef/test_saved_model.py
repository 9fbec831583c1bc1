import numpy as np
import pytest
from click.testing import CliRunner
from saved_models import node, shape_text, signature, strings, write_saved_model

from tfx_opt.api import run_pipeline, to_text
from tfx_opt.cli import translate
from tfx_opt.cli.loading import load_module
from tfx_opt.dialects.tf_saved_model import global_tensors, initializers, signatures
from tfx_opt.graphdef.boundary import Boundary, cut
from tfx_opt.graphdef.exporter import ExportOptions, export_graph
from tfx_opt.graphdef.library import Library
from tfx_opt.graphdef.saved_model.exporting import require_self_contained
from tfx_opt.graphdef.saved_model.importer import Selection, import_saved_model
from tfx_opt.interpreter.running import run
from tfx_opt.ir import DiagnosticError
from tfx_opt.kernels.constants import to_array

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
    with pytest.raises(DiagnosticError, match="lies outside the SavedModel's folder"):
        import_saved_model(path)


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
