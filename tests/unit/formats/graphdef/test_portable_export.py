"""What old runtimes and other readers need of a graph that is written for a session."""

import pytest
from saved_models import node, shape_text

import tfx_opt
from tfx_opt.api import run_pipeline
from tfx_opt.dialects.tf import protos
from tfx_opt.formats.graphdef.boundary import Boundary, Feed
from tfx_opt.formats.graphdef.exporter import ExportOptions, export_graph
from tfx_opt.formats.graphdef.importer import import_graph

FLOAT, FALSE = "type: DT_FLOAT", "b: false"
FOR_SESSION = ExportOptions(for_session=True)
X = node("x", "Placeholder", dtype=FLOAT, shape=f"shape {{ {shape_text([2, 2])} }}")


def imported(text):
    graph = protos.parse_text("GraphDef", X + text + "versions { producer: 27 }")
    return import_graph(graph, Boundary([Feed("x")], ["y"]))


def attributes(nodes, op):
    return [sorted(each.attr) for each in nodes if each.op == op]


@pytest.mark.parametrize("pipeline", ["symbol-dce", "tf-standard-pipeline,tf-dialect-to-executor-v2"])
def test_each_node_keeps_the_defaults_that_it_had(pipeline):
    module = imported(
        node("a", "MatMul", "x", "x", T=FLOAT, transpose_a=FALSE)
        + node("b", "MatMul", "a", "x", T=FLOAT, transpose_b="b: true")
        + node("y", "Cast", "b", SrcT=FLOAT, DstT="type: DT_INT32")
    )
    run_pipeline(module, pipeline)
    nodes = export_graph(module, FOR_SESSION).node
    assert attributes(nodes, "MatMul") == [["T", "transpose_a"], ["T", "transpose_b"]]
    assert attributes(nodes, "Cast") == [["DstT", "SrcT"]]
    assert "Truncate" in attributes(export_graph(module).node, "Cast")[0]


def test_a_library_function_gains_no_default():
    body = node("m", "MatMul", "a", "a", T=FLOAT, transpose_b=FALSE, field="node_def")
    ports = "input_arg { name: 'a' type: DT_FLOAT } output_arg { name: 'r' type: DT_FLOAT }"
    function = f"function {{ signature {{ name: 'f' {ports} }} {body} ret {{ key: 'r' value: 'm:product:0' }} }}"
    graph = export_graph(imported(node("y", "f", "x") + f"library {{ {function} }}"), FOR_SESSION)
    assert attributes(graph.library.function[0].node_def, "MatMul") == [["T", "transpose_b"]]


def test_an_op_that_a_pass_makes_has_no_default():
    module = imported(node("y", "BatchMatMulV2", "x", "x", T=FLOAT, adj_y="b: true"))
    run_pipeline(module, "tf-standard-pipeline,tf-dialect-to-executor-v2")
    assert attributes(export_graph(module, FOR_SESSION).node, "MatMul") == [["T", "transpose_b"]]


def test_an_old_graph_that_went_through_text_loses_the_newer_defaults():
    module = tfx_opt.parse(tfx_opt.to_text(imported(node("y", "MatMul", "x", "x", T=FLOAT))))
    assert attributes(export_graph(module, FOR_SESSION).node, "MatMul") == [["T", "transpose_a", "transpose_b"]]


def exported_constant(value, type):
    module = tfx_opt.parse(f"""func.func @main() -> {type} {{
        %0 = "tf.Const"() {{value = dense<{value}> : {type}}} : () -> {type}
        return %0 : {type}
    }}""")
    run_pipeline(module, "tf-dialect-to-executor-v2")
    (tensor,) = [each.attr["value"].tensor for each in export_graph(module, FOR_SESSION).node if each.op == "Const"]
    return {field.name: value for field, value in tensor.ListFields() if field.name not in ("dtype", "tensor_shape")}


@pytest.mark.parametrize(
    ("value", "type", "fields"),
    [
        ("0.0", "3xf32", {"tensor_content": bytes(12)}),
        ("7", "2x2xi32", {"tensor_content": b"\7\0\0\0" * 4}),
        ("0", "i32", {"int_val": [0]}),
        ("0.0", "1xf32", {"float_val": [0]}),
        ("1.0", "2xf16", {"half_val": [0x3C00] * 2}),
        ("false", "3xi1", {"bool_val": [False] * 3}),
        ('"a"', "3x!tf_type.string", {"string_val": [b"a"] * 3}),
        ("0.0", "0xf32", {}),
        ("0.0", "262144xf32", {"tensor_content": bytes(1 << 20)}),
        ("2.0", "262145xf32", {"float_val": [2]}),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_splat_of_up_to_a_megabyte_is_written_in_full(value, type, fields):
    assert exported_constant(value, f"tensor<{type}>") == fields
