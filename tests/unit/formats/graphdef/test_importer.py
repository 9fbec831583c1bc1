import random
import subprocess
import sys

import pytest

import tfx_opt
from tfx_opt.dialects.tf import protos
from tfx_opt.formats.access import input_format
from tfx_opt.formats.graphdef.boundary import Boundary, Feed
from tfx_opt.formats.graphdef.exporter import ExportOptions, export_graph
from tfx_opt.formats.graphdef.feed_syntax import parse_feeds
from tfx_opt.formats.graphdef.files import read_graph, read_message
from tfx_opt.formats.graphdef.importer import ImportOptions, import_graph
from tfx_opt.formats.input_file import InputFile
from tfx_opt.ir.locations import node_name

FLOAT = 'attr { key: "T" value { type: DT_FLOAT } }'
X = 'node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }\n'


def node(name, op, *inputs, rest=FLOAT):
    return f'node {{ name: "{name}" op: "{op}" input: {list(inputs)} {rest} }}\n'


def imported(text, options=None, **boundary):
    graph, origin = read_message("GraphDef", text.encode(), "g.pbtxt")
    return import_graph(graph, Boundary(**boundary), options, origin)


def names_in(module):
    return [node_name(island.location) for island in module.walk("tf_executor.island")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (X + node("y", "Neg", "z"), "g.pbtxt:2:8: error: node 'y': its input 'z' is not a node of the graph"),
        (X + node("y", "Neg", "x:1"), "node 'y': its input 'x:1' does not exist: that node has 1 output"),
        (X + node("y", "AddV2", "x"), "node 'y': it has 1 inputs, but this AddV2 takes 2"),
        (X + node("y", "Neg", "x", rest=""), "node 'y': attribute 'T' is missing"),
        (X + node("y", "LogicalNot", "x"), "node 'y': its input 'x:0' is of f32, but must be of i1"),
        (X + "\x1b[0m" + X, "g.pbtxt:2:1: error: the input holds a terminal's colour codes"),
        (X + X, "node 'x': its name is not unique"),
        (
            node("a", "Neg", "b") + node("b", "Neg", "a") + node("c", "Neg", "b"),
            "NextIteration to a Merge: a -> b -> a",
        ),
        (node("y", "NoOp", rest='device: "gpu zero"'), "node 'y': 'gpu zero' is not a device name"),
        (
            node("y", "NoOp", rest='attr { key: "_f" value { func { name: "lost" } } }'),
            "node 'y': attribute '_f': the library has no function 'lost'",
        ),
        (
            node("y", "f") + 'library { function { signature { name: "f" }\n node_def { name: "y" op: "Neg" } } }',
            "g.pbtxt:3:13: error: node 'y' of function 'f': attribute 'T' is missing",
        ),
        (X + node("y", "Conv2D", "x", "x"), "g.pbtxt:2:8: error: 'tf.Conv2D' op requires attribute"),
        (
            X + "node { nome: 1 }",
            'g.pbtxt:2:8: error: Error parsing Protobuf: Message type "tensorflow.NodeDef" has no',
        ),
    ],
)
def test_faults_name_the_file_the_node_and_the_cause(text, message):
    with pytest.raises(tfx_opt.DiagnosticError) as caught:
        imported(text)
    assert message in str(caught.value)


def test_a_misspelt_fetch_gets_a_suggestion():
    with pytest.raises(tfx_opt.DiagnosticError, match=r"Output logit was not found in graph\nhint: .* 'logits'"):
        imported(X + node("logits", "Neg", "x"), fetches=["logit"])


def test_order_follows_chains_and_stays_on_a_device():
    gpu = f'device: "/gpu:0" {FLOAT}'
    text = X + node("a", "Neg", "x", rest=gpu) + node("b", "Neg", "a") + node("c", "Neg", "a", rest=gpu)
    text += node("e", "Neg", "x") + node("d", "Neg", "x") + node("f", "Neg", "d")
    assert names_in(imported(text)) == ["x", "d", "f", "e", "a", "c", "b"]


def test_pruning_comes_before_ops_are_looked_up():
    text = node("camera", "CustomCamera") + node("x", "Identity", "camera") + node("y", "Neg", "x")
    assert names_in(imported(text, feeds=[Feed("x")], fetches=["y"], prune=True)) == ["y"]


def test_stack_traces_become_locations():
    traces = 'files: "net.py" traces { key: "x@" value { file_line_cols { line: 7 } file_line_cols { line: 30 } } }'
    module = imported(X, ImportOptions(debug_info=protos.parse_text("GraphDebugInfo", traces)))
    location = next(module.walk("tf.Placeholder")).location
    assert str(location) == 'fused["Placeholder:", callsite("x"("net.py":7:1) at "net.py":30:1)]'


def test_upgrading_names_shared_resources():
    types = 'attr { key: "key_dtype" value { type: DT_INT64 } } attr { key: "value_dtype" value { type: DT_INT64 } }'
    module = imported(node("ids", "HashTableV2", rest=types), ImportOptions(upgrade_legacy=True))
    assert next(module.walk("tf.HashTableV2")).get_str("shared_name") == "ids"


@pytest.mark.parametrize("seed", range(20))
def test_export_gives_back_the_nodes_and_edges(seed):
    rng, names, nodes = random.Random(seed), ["x"], [X]
    for index in range(30):
        op, arity = rng.choice([("Neg", 1), ("Mul", 2), ("Sub", 2)])
        inputs = [*rng.choices(names, k=arity), *[f"^{name}" for name in rng.sample(names[1:], min(index, 2))]]
        names.append(f"n{rng.randrange(99)}/{index}")
        nodes.append(node(names[-1], op, *inputs, rest=f'device: "/device:CPU:{rng.randrange(3)}" {FLOAT}'))
    rng.shuffle(nodes)
    module = imported("".join(nodes), feeds=[Feed("x")], fetches=names[-2:])

    def edges(graph):
        return {
            each.name: (each.op, each.device, [i for i in each.input if i[0] != "^"], set(each.input))
            for each in graph.node
        }

    exported = export_graph(module, ExportOptions(for_session=True))
    assert edges(exported) == edges(protos.parse_text("GraphDef", "".join(nodes)))


def test_colocation_with_a_removed_node_is_dropped():
    group = f'{FLOAT} attr {{ key: "_class" value {{ list {{ s: ["loc:@x", "loc:@gone"] }} }} }}'
    graph = export_graph(imported(X + node("y", "Neg", "x", rest=group)), ExportOptions(for_session=True))
    assert graph.node[1].attr["_class"].list.s == [b"loc:@x"]


def test_many_fetches_wait_for_many_effects_through_one_node(capsys):
    names = [f"n{index}" for index in range(9)]
    module = imported(X + "".join(node(name, "Neg", "x") for name in names), control_outputs=names)
    tfx_opt.run_pipeline(module, "strip-debuginfo")
    nodes = {each.name: each for each in export_graph(module, ExportOptions(for_session=True)).node}
    assert [nodes[name].input for name in names] == [["^effects"]] * 9
    assert [nodes[name[1:]].op for name in nodes["effects"].input] == ["Neg"] * 9
    assert "merged the control output 'n0' with the rest" in capsys.readouterr().err


def test_an_empty_file_is_not_a_graph():
    with pytest.raises(tfx_opt.DiagnosticError, match="the file is empty"):
        read_graph(b"", "cut.pb")


def test_a_deep_graph_needs_no_recursion():
    graph = protos.parse_text("GraphDef", X)
    for index in range(3000):
        graph.node.add(name=f"n{index}", op="Neg", input=[graph.node[-1].name]).attr["T"].type = "DT_FLOAT"
    assert len(export_graph(import_graph(graph, Boundary(fetches=["n2999"], prune=True))).node) == 3002


def test_feed_syntax():
    feeds = parse_feeds("a, b:1,c", "DT_HALF,,DT_RESOURCE(2,?:DT_BOOL)", "1,-1:*:")
    assert [(feed.name, str(feed.element), feed.shape) for feed in feeds] == [
        ("a", "f16", (1, -1)),
        ("b:1", "None", None),
        ("c", "!tf_type.resource<tensor<2x?xi1>>", ()),
    ]
    with pytest.raises(ValueError, match="2 input arrays, but 1 input shapes"):
        parse_feeds("a,b", None, "3")


def recognise(data, name):
    file = InputFile(data)
    file.name = name
    return input_format(file).name


def test_formats_are_told_by_content():
    binary = protos.encode(protos.parse_text("GraphDef", X))
    assert recognise(binary, "model.mlir") == "graphdef"
    assert recognise(b"# comment\n" + X.encode(), "-") == "graphdef-text"
    assert recognise(b'\n\n\n#loc = loc("node {")\n"builtin.module"() ({}) : () -> ()', "model.pb") == "mlir"
    with pytest.raises(tfx_opt.DiagnosticError, match=r"cut.pb:0:0: error: .* truncated"):
        read_message("GraphDef", binary[:-3], "cut.pb")


@pytest.mark.parametrize(
    ("start", "word"),
    [(b"PK\3\4", ".keras"), (b"\x89HDF\r\n", ".h5")],
)
def test_foreign_formats(start, word):
    with pytest.raises(tfx_opt.DiagnosticError, match=rf"{word}.*\nhint: "):
        recognise(start + bytes(20), "model")


def test_mlir_text_does_not_load_protobuf(tmp_path):
    (tmp_path / "in.mlir").write_text("module {}")
    code = "import sys; from tfx_opt.cli import loading, opt; loading.open_input(sys.argv[1], {})\n"
    code += "sys.exit('google.protobuf' in sys.modules or 'tfx_opt.formats.graphdef.importer' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code, tmp_path / "in.mlir"]).returncode == 0


def test_alike_nodes_get_the_shapes_that_their_own_constants_give():
    def reshaped(name, rows, columns):
        tensor = f"dtype: DT_INT32 tensor_shape {{ dim {{ size: 2 }} }} int_val: [{rows}, {columns}]"
        value = f'attr {{ key: "value" value {{ tensor {{ {tensor} }} }} }}'
        sizes = node(f"{name}/sizes", "Const", rest=f'attr {{ key: "dtype" value {{ type: DT_INT32 }} }} {value}')
        return sizes + node(name, "Reshape", "x", f"{name}/sizes") + node(f"{name}/negated", "Neg", name)

    module = imported(X + reshaped("a", 2, 3) + reshaped("b", 3, 2) + reshaped("c", 2, 3))
    shapes = {node_name(op.location): op.result.type.shape for op in module.walk("tf.Neg")}
    assert shapes == {"a/negated": (2, 3), "b/negated": (3, 2), "c/negated": (2, 3)}


@pytest.mark.parametrize(("fetches", "graphs"), [(["y", "z"], 0), (["y"], 1)])
def test_a_graph_is_left_out_only_if_all_its_nodes_run(fetches, graphs):
    text = X + node("y", "Neg", "x") + node("z", "Abs", "x")
    module = imported(text, ImportOptions(lift=True), feeds=[Feed("x")], fetches=fetches)
    assert len(list(module.walk("tf_executor.graph"))) == graphs
    assert len(list(module.walk("tf.Abs"))) == 1
