"""What a session would run of an exported graph: only the nodes that its fetches lead to."""

import pytest

from tfx_opt import parse, run_pipeline
from tfx_opt.formats.graphdef.exporter import ExportOptions, export_graph
from tfx_opt.support.walks import reachable

T = "tensor<f32>"
REF = "tensor<!tf_type.f32ref>"
HANDLE = f"tensor<!tf_type.resource<{T}>>"
OPEN = f'%v = "tf.VarHandleOp"() {{container = "", shared_name = "v"}} : () -> {HANDLE}'
ADD = f'"tf.AssignAddVariableOp"(%v, %x) : ({HANDLE}, {T}) -> () loc("add")'
READ = f'%y = "tf.ReadVariableOp"(%v) : ({HANDLE}) -> {T}'
NEGATE = f'%y = "tf.Neg"(%x) : ({T}) -> {T}'
CHECK = f'%c = "tf.CheckNumerics"(%x) {{message = "x"}} : ({T}) -> {T} loc("guard")'
VARIABLE = f'%r = "tf.VariableV2"() {{container = "", shared_name = "r", shape = #tf_type.shape<>}} : () -> {REF}'
BUMP = f'%b = "tf.AssignAdd"(%r, %x) {{T = f32}} : ({REF}, {T}) -> {REF} loc("bump")'
LOWERINGS = ["tf-dialect-to-executor-v1", "tf-dialect-to-executor-v2"]
STANDARD = ["tf-standard-pipeline", "tf-standard-pipeline{enable-inliner=true}"]


def signature(name, *lines, result=f"%y : {T}"):
    type = result.partition(": ")[2]
    body = "\n".join(lines)
    return f"""
    func.func @{name}(%x: {T} {{tf_saved_model.index_path = ["x"]}}) -> ({type} {{tf_saved_model.index_path = ["y"]}})
        attributes {{tf.entry_function = {{inputs = "{name}_x:0", outputs = "{name}_y:0"}},
                     tf_saved_model.exported_names = ["{name}"]}} {{
      {body}
      return {result}
    }}"""


def exported(functions, *passes):
    module = parse(f"module attributes {{tf_saved_model.semantics}} {{{functions}\n}}")
    run_pipeline(module, f"builtin.module({','.join(passes)})")
    return export_graph(module, ExportOptions(for_session=True))


def needed(nodes, *roots):
    by_name = {node.name: node for node in nodes}

    def inputs(name):
        sources = [text.lstrip("^").partition(":")[0] for text in by_name[name].input]
        return [source for source in sources if source in by_name]

    return {name: by_name[name] for name in reachable(roots, inputs)}


def kinds_run(graph, nodes, *roots):
    """The ops that these nodes need, and those that the functions they call must run."""
    functions = {function.signature.name: function for function in graph.library.function}
    kinds = set()
    for node in needed(nodes, *roots).values():
        kinds.add(node.op)
        if "f" in node.attr:
            callee = functions[node.attr["f"].func.name]
            ends = [name.partition(":")[0] for name in [*callee.ret.values(), *callee.control_ret.values()]]
            kinds |= kinds_run(graph, callee.node_def, *{each.name for each in callee.node_def}.intersection(ends))
    return kinds


def test_a_signature_with_state_is_a_stateful_call():
    graph = exported(signature("count", OPEN, ADD, READ), "quant-insert-main-function", STANDARD[0], LOWERINGS[1])
    kinds = kinds_run(graph, graph.node, "count_y")
    assert {"StatefulPartitionedCall", "AssignAddVariableOp"} <= kinds and "PartitionedCall" not in kinds


@pytest.mark.parametrize("lowering", LOWERINGS)
@pytest.mark.parametrize("standard", STANDARD)
def test_each_signature_runs_on_its_own(standard, lowering):
    effects = {"add": {"AssignAddVariableOp"}, "get": set(), "pure": set(), "guarded": {"CheckNumerics"}}
    functions = signature("add", OPEN, ADD, READ) + signature("get", OPEN, READ)
    functions += signature("pure", NEGATE) + signature("guarded", CHECK, NEGATE)
    graph = exported(functions, "quant-insert-main-function", standard, lowering)
    for name, own in effects.items():
        feeds = [node.name for node in needed(graph.node, f"{name}_y").values() if node.op == "Placeholder"]
        assert feeds == [f"{name}_x"]
        assert kinds_run(graph, graph.node, f"{name}_y") & {"AssignAddVariableOp", "CheckNumerics"} == own


@pytest.mark.parametrize("lowering", LOWERINGS)
@pytest.mark.parametrize("standard", STANDARD)
@pytest.mark.parametrize(
    ("kind", "line"),
    [
        ("CheckNumerics", CHECK),
        ("Assert", f'%p = "tf.IsFinite"(%x) : ({T}) -> tensor<i1>\n"tf.Assert"(%p, %x) : (tensor<i1>, {T}) -> ()'),
        ("Print", f'%p = "tf.Print"(%x, %x) : ({T}, {T}) -> {T}'),
    ],
)
def test_an_effect_with_no_result_in_use_runs(kind, line, standard, lowering):
    attributes = 'config = "", config_proto = "", executor_type = "", f = @effect'
    call = f'"tf.StatefulPartitionedCall"(%x) {{{attributes}}} : ({T}) -> ()'
    callee = f"func.func private @effect(%x: {T}) {{\n{line}\nreturn\n}}"
    for functions in (signature("f", line, NEGATE), signature("f", call, NEGATE) + callee):
        graph = exported(functions, standard, lowering)
        assert kind in kinds_run(graph, graph.node, "f_y")


def test_a_write_waits_for_the_check_before_it():
    graph = exported(signature("f", OPEN, CHECK, ADD, READ), STANDARD[0], LOWERINGS[1])
    assert "guard" in needed(graph.node, "add")


@pytest.mark.parametrize("lowering", LOWERINGS)
@pytest.mark.parametrize(("source", "type"), [("%r", REF), ("%snapshot", T)])
def test_reads_of_a_reference_stay_on_their_side_of_an_assignment(source, type, lowering):
    lines = [
        VARIABLE,
        f'%snapshot = "tf.Identity"(%r) : ({REF}) -> {T}',
        f'%before = "tf.Square"({source}) : ({type}) -> {T} loc("before")',
        BUMP,
        f'%after = "tf.Square"({source}) : ({type}) -> {T} loc("after")',
        f'%y = "tf.Sub"(%after, %before) : ({T}, {T}) -> {T}',
    ]
    graph = exported(signature("f", *lines), STANDARD[0], lowering)
    assert "before" in needed(graph.node, "bump")
    assert "bump" in needed(graph.node, "after")


def test_a_function_returns_the_value_of_a_reference():
    bump = signature("f", VARIABLE, BUMP, result=f"%b : {REF}")
    graph = exported(bump, "quant-insert-main-function", STANDARD[0], LOWERINGS[1])
    (function,) = graph.library.function
    assert [port.type for port in function.signature.output_arg] == [port.type for port in function.signature.input_arg]


@pytest.mark.parametrize(("shape", "source"), [("2x1", "PlaceholderWithDefault"), ("2", "Const")])
def test_the_loader_does_not_see_the_rank_of_a_dense_tables_keys(shape, source):
    keys, table = f"tensor<{shape}xi64>", "tensor<!tf_type.resource>"
    lines = [
        '%no = "tf.Const"() {value = dense<-1> : tensor<i64>} : () -> tensor<i64>',
        f'%keys = "tf.Const"() {{value = dense<1> : {keys}}} : () -> {keys}',
        f'%t = "tf.MutableDenseHashTableV2"(%no, %no) {{value_dtype = i64}} : (tensor<i64>, tensor<i64>) -> {table}',
        f'"tf.LookupTableImportV2"(%t, %keys, %keys) : ({table}, {keys}, {keys}) -> () loc("fill")',
    ]
    nodes = needed(exported(signature("f", *lines, NEGATE), LOWERINGS[1]).node, "f_y")
    given = nodes[nodes["fill"].input[1]]
    assert given.op == source
    assert source == "Const" or given.attr["shape"].shape.unknown_rank


def test_a_fetch_waits_for_its_own_call_through_another_node():
    callee = f"func.func private @f(%x: {T}) -> {T} {{ {CHECK}\nreturn %x : {T} }}"
    attributes = 'f = @f, config = "", config_proto = "", executor_type = ""'
    call = f'%y = "tf.StatefulPartitionedCall"(%x) {{{attributes}}} : ({T}) -> {T} loc("call")'
    nodes = needed(exported(signature("s", call) + callee, "tf-dialect-to-executor-v2").node, "s_y")
    assert (nodes["s_y"].input, nodes["effects"].input) == (["call", "^effects"], ["^call"])
