"""SavedModels that we write, as a loader sees them and as our reader reads them back."""

import random
import shutil

import numpy as np
import pytest
from saved_models import node, signature, write_saved_model

from tfx_opt import DiagnosticError, load, parse, run, run_pipeline, save, to_text
from tfx_opt.dialects.tf import protos
from tfx_opt.dialects.tf.ops.tf_saved_model import global_tensors, signatures
from tfx_opt.formats.saved_model.checkpoint import Checkpoint
from tfx_opt.formats.saved_model.checkpoint_writer import checkpoint_files
from tfx_opt.formats.saved_model.folder import Folder
from tfx_opt.formats.saved_model.sorted_table import read_table, write_table
from tfx_opt.support.walks import reachable

T = "tensor<2xf32>"
HANDLE = f"tensor<!tf_type.resource<{T}>>"
PATH = "tensor<!tf_type.string>"
X = np.array([1, 2], np.float32)
FLOAT, PAIR = "type: DT_FLOAT", "shape { dim { size: 2 } }"


def function(name, body, bound="", result=T):
    return f"""
    func.func @{name}(%x: {T} {{tf_saved_model.index_path = ["x"]}}{bound})
        -> ({result} {{tf_saved_model.index_path = ["y"]}}) attributes {{tf_saved_model.exported_names = ["{name}"]}} {{
      {body}
      return %y : {result}
    }}"""


def model(*parts):
    return f"module attributes {{tf_saved_model.semantics}} {{ {' '.join(parts)} }}"


TOTAL = f""""tf_saved_model.global_tensor"() {{is_mutable, sym_name = "total", type = {T},
    value = dense<[10.0, 20.0]> : {T}}} : () -> ()"""
BOUND = f", %total: {HANDLE} {{tf_saved_model.bound_input = @total}}"
READ = f'%y = "tf.ReadVariableOp"(%total) : ({HANDLE}) -> {T}'
ADD = f'"tf.AssignAddVariableOp"(%total, %x) : ({HANDLE}, {T}) -> ()'
NEGATE = f'%y = "tf.Neg"(%x) : ({T}) -> {T}'
STATEFUL = model(TOTAL, function("add", f"{ADD}\n{NEGATE}", BOUND), function("get", READ, BOUND))


def written(module, folder, **options):
    save(parse(module) if isinstance(module, str) else module, f"{folder}/", **options)
    return protos.decode("SavedModel", (folder / "saved_model.pb").read_bytes()).meta_graphs[0]


def ops_run_by(meta_graph, *tensors):
    nodes = {each.name: each for each in meta_graph.graph_def.node}

    def names(inputs):
        return [name.lstrip("^").partition(":")[0] for name in inputs]

    return [nodes[name].op for name in reachable(names(tensors), lambda name: names(nodes[name].input))]


def result(folder, entry=None, inputs=(X,)):
    return run(load(folder, all_signatures=True), list(inputs), entry=entry).results[0].tolist()


def test_each_signature_runs_its_own_effects_on_a_shared_variable(tmp_path):
    graph = written(STATEFUL, tmp_path / "m")
    add, get = (ops_run_by(graph, graph.signature_def[key].outputs["y"].name) for key in ("add", "get"))
    assert "AssignAddVariableOp" in add
    assert sorted(get) == ["Identity", "NoOp", "ReadVariableOp", "VarHandleOp"]
    assert [each.op for each in graph.graph_def.node].count("VarHandleOp") == 1
    assert "RestoreV2" in ops_run_by(graph, graph.saver_def.restore_op_name)
    assert "SaveV2" in ops_run_by(graph, graph.saver_def.save_tensor_name)
    (variable,) = graph.collection_def["variables"].bytes_list.value
    assert ops_run_by(graph, protos.decode("VariableDef", variable).variable_name) == ["VarHandleOp"]


def test_a_model_can_be_written_from_its_own_output_again_and_again(tmp_path):
    written(STATEFUL, tmp_path / "0")
    for step in range(2):
        written(load(tmp_path / str(step), all_signatures=True), tmp_path / str(step + 1))
        shutil.rmtree(tmp_path / str(step))
    assert (result(tmp_path / "2", "get"), result(tmp_path / "2", "add")) == ([10, 20], [-1, -2])


def test_saving_leaves_the_module_alone_and_always_gives_the_same_bytes(tmp_path):
    module = parse(STATEFUL)
    before, first = to_text(module), written(module, tmp_path / "a")
    assert to_text(module) == before
    run_pipeline(module, "tf-export-saved-model")
    assert written(module, tmp_path / "b").signature_def == first.signature_def
    written(STATEFUL, tmp_path / "c")
    assert (tmp_path / "a/saved_model.pb").read_bytes() == (tmp_path / "c/saved_model.pb").read_bytes()


def test_a_fetch_waits_for_a_call_through_a_node_of_its_own(tmp_path):
    """TensorFlow drops a control edge that runs beside a data edge, and then the callee's checks."""
    callee = f"""func.func private @f(%x: {T}) -> {T} {{
      %checked = "tf.CheckNumerics"(%x) {{message = "x"}} : ({T}) -> {T}
      return %x : {T} }}"""
    call = f"""%y = "tf.StatefulPartitionedCall"(%x) {{f = @f, config = "", config_proto = "", executor_type = ""}}
        : ({T}) -> {T}"""
    graph = written(model(function("s", call), callee), tmp_path / "m")
    nodes = {each.name: each for each in graph.graph_def.node}
    data, control = nodes[graph.signature_def["s"].outputs["y"].name.removesuffix(":0")].input
    assert (nodes[control[1:]].op, nodes[control[1:]].input) == ("NoOp", [f"^{data}"])


@pytest.mark.parametrize(
    ("attributes", "keys", "tensors"),
    [
        ("", ["input_0", "output_0"], ["serving_default_input_0:0", "serving_default_output_0:0"]),
        ('attributes {tf.entry_function = {inputs = "a:0", outputs = "b:1"}}', ["a", "b_1"], ["a:0", "b:1"]),
        ('attributes {tf.entry_function = {inputs = "a", outputs = "a"}}', ["a", "a"], ["a:0", "a_1:0"]),
    ],
)
def test_a_plain_function_gets_the_default_signature(tmp_path, attributes, keys, tensors):
    graph = written(f"func.func @f(%x: {T}) -> {T} {attributes} {{ {NEGATE}\nreturn %y : {T} }}", tmp_path / "m")
    served = graph.signature_def["serving_default"]
    assert (list(graph.meta_info_def.tags), served.method_name) == (["serve"], "tensorflow/serving/predict")
    assert [*served.inputs, *served.outputs] == keys
    assert [info.name for info in (*served.inputs.values(), *served.outputs.values())] == tensors
    assert not graph.HasField("saver_def") and not list((tmp_path / "m/variables").iterdir())
    assert result(tmp_path / "m") == [-1, -2]


def test_a_public_function_may_be_called_and_compiled(tmp_path):
    text = f"""
    func.func @inner(%x: {T}) -> {T} attributes {{tf._XlaMustCompile = true}} {{ {NEGATE}\nreturn %y : {T} }}
    func.func @main(%x: {T}) -> {T} {{
      %y = func.call @inner(%x) : ({T}) -> {T}
      %z = "tf.Mul"(%y, %x) : ({T}, {T}) -> {T}
      return %z : {T} }}"""
    graph = written(text, tmp_path / "m")
    assert [each.attr["_XlaMustCompile"].b for each in graph.graph_def.library.function] == [True]
    assert (result(tmp_path / "m", "inner"), result(tmp_path / "m", "serving_default")) == ([-1, -2], [-1, -4])


def weighted(name, weights):
    type = f"tensor<{weights.size}xf32>"
    body = f'%y = "tf.Const"() {{value = dense<"0x{weights.tobytes().hex()}"> : {type}}} : () -> {type}'
    return function(name, body, result=type)


@pytest.mark.parametrize(("room", "in_checkpoint"), [(80_000, False), (79_999, True)])
def test_weights_are_held_once_and_leave_the_graph_only_if_they_must(tmp_path, room, in_checkpoint):
    weights = np.arange(20_000, dtype=np.float32)
    module = parse(model(weighted("a", weights), weighted("b", weights)))
    run_pipeline(module, f"tf-export-saved-model{{most-constant-bytes={room}}}")
    written(module, tmp_path / "m")
    holders = {file.name: file.read_bytes().count(weights.tobytes()) for file in tmp_path.rglob("*.*")}
    expected = "variables.data-00000-of-00001" if in_checkpoint else "saved_model.pb"
    assert {name: count for name, count in holders.items() if count} == {expected: 1}
    assert result(tmp_path / "m", "b") == weights.tolist()


def source_model(folder, rest, tags=("serve",)):
    nodes = [
        node("x", "Placeholder", dtype=FLOAT, shape=PAIR),
        node("two", "Const", dtype=FLOAT, value="tensor { dtype: DT_FLOAT tensor_shape {} float_val: 2 }"),
        node("rate", "PlaceholderWithDefault", "two", dtype=FLOAT, shape="shape {}"),
        node("y", "Mul", "x", "rate", T=FLOAT),
        node("any", "PlaceholderWithDefault", "y", dtype=FLOAT, shape="shape { unknown_rank: true }"),
        node("loose", "Identity", "any", T=FLOAT),
        node("i", "Placeholder", dtype="type: DT_INT64"),
        node("n", "Placeholder", dtype="type: DT_INT64"),
        node("restore", "NoOp"),
    ]
    return write_saved_model(folder, "".join(nodes), rest, {}, tags)


UNUSUAL = """signature_def { key: "s" value { method_name: "tensorflow/serving/classify"
  inputs { key: "sparse" value { dtype: DT_FLOAT tensor_shape { dim { size: -1 } dim { size: 7 } }
    coo_sparse { values_tensor_name: "x:0" indices_tensor_name: "i:0" dense_shape_tensor_name: "n:0" } } }
  outputs { key: "ragged" value { composite_tensor { type_spec { type_spec_class: RAGGED_TENSOR_SPEC }
    components { name: "y:0" dtype: DT_FLOAT tensor_shape { dim { size: 2 } } }
    components { name: "loose:0" dtype: DT_FLOAT tensor_shape { dim { size: 2 } } } } } } } }"""


@pytest.mark.parametrize("through_text", [False, True])
def test_tags_method_names_and_composite_tensors_survive(tmp_path, through_text):
    module = load(source_model(tmp_path / "in", UNUSUAL, tags=("serve", "gpu")))
    graph = written(to_text(module) if through_text else module, tmp_path / "m")
    assert list(graph.meta_info_def.tags) == ["serve", "gpu"]
    assert graph.signature_def == protos.parse_text("MetaGraphDef", UNUSUAL).signature_def
    assert list(written(module, tmp_path / "m", tags=["tpu"]).meta_info_def.tags) == ["tpu"]


def test_a_declared_shape_holds_only_for_the_declared_inputs(tmp_path):
    declared = signature("s", {"x": "x:0"}, {"y": "loose:0"}).replace(
        '"loose:0"', '"loose:0" dtype: DT_FLOAT tensor_shape { dim { size: 2 } }'
    )
    module = load(source_model(tmp_path / "in", declared))
    assert written(module, tmp_path / "m").signature_def["s"].outputs["y"].tensor_shape.dim[0].size == 2
    (entry,) = signatures(module)
    entry.arguments[0].set_type(entry.type.results[0])
    entry.update_type()
    assert written(module, tmp_path / "m").signature_def["s"].outputs["y"].tensor_shape.unknown_rank


@pytest.mark.parametrize("listed", [{}, {"rate": "rate:0"}])
def test_signatures_share_their_feeds_and_an_optional_one_stays_so(tmp_path, listed):
    both = signature("a", {"x": "x:0", "alias": "x:0"}, {"y": "y:0"}) + signature("b", {"x": "x:0"}, {"y": "y:0"})
    if listed:
        both = both.replace('key: "b" value {', 'key: "b" value { inputs { key: "rate" value { name: "rate:0" } }')
    graph = written(load(source_model(tmp_path / "in", both), all_signatures=True), tmp_path / "m")
    feeds = {each.name: each.op for each in graph.graph_def.node if each.op.startswith("Placeholder")}
    assert feeds == {"x": "Placeholder", "rate": "PlaceholderWithDefault"}
    assert {key: info.name for key, info in graph.signature_def["a"].inputs.items()} == {"x": "x:0", "alias": "x:0"}
    assert {key: info.name for key, info in graph.signature_def["b"].inputs.items()} == {"x": "x:0", **listed}


def test_a_cut_of_a_model_is_served_by_default(tmp_path):
    graph = written(load(source_model(tmp_path / "in", ""), inputs=["x:0"], outputs=["y:0"]), tmp_path / "m")
    assert {key: [*each.inputs, *each.outputs] for key, each in graph.signature_def.items()} == {
        "serving_default": ["x", "y"]
    }


def with_asset(folder, filename):
    asset = f'"tf_saved_model.asset"() {{sym_name = "words", filename = "{filename}"}} : () -> ()'
    bound = f", %path: {PATH} {{tf_saved_model.bound_input = @words}}"
    body = f'%y = "tf.Identity"(%path) : ({PATH}) -> {PATH}'
    (folder / "in/assets/sub").mkdir(parents=True)
    (folder / "in/assets/sub/words.txt").write_text("one\n")
    (folder / "secret").write_text("two\n")
    (folder / "in/assets/link").symlink_to(folder / "secret")
    (folder / "in/m.mlir").write_text(model(asset, function("s", body, bound, PATH)))
    return load(folder / "in/m.mlir")


def test_an_asset_is_copied_and_its_new_path_reaches_the_signature(tmp_path):
    graph = written(with_asset(tmp_path, "assets/sub/words.txt"), tmp_path / "m")
    shutil.rmtree(tmp_path / "in")
    assert [asset.filename for asset in graph.asset_file_def] == ["sub/words.txt"]
    with open(result(tmp_path / "m")) as file:
        assert file.read() == "one\n"


@pytest.mark.parametrize(
    ("filename", "problem"),
    [("../secret", "lies outside"), ("assets/link", "lies outside"), ("assets/gone", "there is no file")],
)
def test_text_cannot_have_any_file_copied(tmp_path, filename, problem):
    with pytest.raises(DiagnosticError, match=problem):
        written(with_asset(tmp_path, filename), tmp_path / "m")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in", "secret"]


@pytest.mark.parametrize(
    ("text", "pipeline", "problem"),
    [
        ("module {}", "", "needs a signature"),
        (model(), "", "needs a signature"),
        ("func.func @f(%x: i32) -> i32 { return %x : i32 }", "", "not a tensor"),
        ("func.func @f(%x: tensor<!tf_type.f32ref>) { return }", "", "cannot be fed"),
        (f"func.func @f(%total: {HANDLE}, %x: {T}) {{ {ADD}\nreturn }}", "", "no result"),
        (STATEFUL, "tf-saved-model-unfreeze-mutable-global-tensors,quant-insert-restore-op", "is no asset"),
    ],
)
def test_what_would_not_serve_is_refused(tmp_path, text, pipeline, problem):
    run_pipeline(module := parse(text), pipeline)
    with pytest.raises(DiagnosticError, match=problem):
        written(module, tmp_path / "m")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "value",
    [
        "dense<[1.5, -2.0]> : tensor<2xbf16>",
        "dense<[true, false]> : tensor<2xi1>",
        "dense<7> : tensor<1000x301xi32>",
        "dense<> : tensor<0x3xf32>",
        "dense<(1.0, 2.0)> : tensor<complex<f64>>",
        'dense<["", "\\00\\FF", "' + "x" * 200 + '"]> : tensor<3x!tf_type.string>',
        'dense<"same"> : tensor<2x2x!tf_type.string>',
        "dense<> : tensor<0x!tf_type.string>",
    ],
)
def test_a_checkpoint_gives_back_what_it_was_given(tmp_path, value):
    type = value.rpartition(" : ")[2]
    tensor = f'"tf_saved_model.global_tensor"() {{sym_name = "v", type = {type}, value = {value}}} : () -> ()'
    (given,) = [each.value for each in global_tensors(parse(model(tensor)))]
    (tmp_path / "variables").mkdir()
    for name, pieces in checkpoint_files({b"b": given, b"a": given}).items():
        (tmp_path / name).write_bytes(b"".join(pieces))
    assert Checkpoint(Folder(str(tmp_path))).tensor(b"b") is given


@pytest.mark.parametrize("count", [0, 1, 1024, 2500])
def test_a_table_gives_back_its_entries_in_order(count):
    rng = random.Random(count)
    entries = {rng.randbytes(rng.randrange(3, 200)): rng.randbytes(rng.randrange(200)) for _ in range(count)}
    assert list(read_table(write_table(entries)).items()) == sorted(entries.items())


def test_a_compiled_function_takes_as_arguments_the_weights_that_leave_the_graph(tmp_path):
    weights, type = np.arange(20_000, dtype=np.float32), "tensor<20000xf32>"
    module = parse(f"""func.func @main() -> {type} attributes {{tf._XlaMustCompile = true}} {{
      %w = "tf.Const"() {{value = dense<"0x{weights.tobytes().hex()}"> : {type}}} : () -> {type}
      %y = "tf.Neg"(%w) : ({type}) -> {type}
      return %y : {type} }}""")
    run_pipeline(module, "tf-export-saved-model{most-constant-bytes=1}")
    (compiled,) = written(module, tmp_path / "m").graph_def.library.function
    assert ([each.op for each in compiled.node_def], compiled.attr["_XlaMustCompile"].b) == (["Neg"], True)
    assert result(tmp_path / "m", inputs=()) == (-weights).tolist()
