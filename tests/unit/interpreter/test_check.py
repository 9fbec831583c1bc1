import runpy
from pathlib import Path

import numpy as np
import pytest
from plugin_passes import forgetting_new_passes
from random_graphs import FLAVOURS, check_on_random_graphs, random_graph

from tfx_opt import DiagnosticError, SemanticsError, check_pipeline, parse, run
from tfx_opt.dialects.tf import protos
from tfx_opt.formats.graphdef.export_check import check_export
from tfx_opt.formats.graphdef.exporter import ExportOptions, export_graph
from tfx_opt.interpreter.check import SemanticsCheck
from tfx_opt.interpreter.comparison import difference
from tfx_opt.pipeline import module_pass
from tfx_opt.pipeline.manager import PassManager
from tfx_opt.pipeline.plan import parse_pipeline

HANDLE = "tensor<!tf_type.resource<tensor<f32>>>"


@pytest.fixture(autouse=True)
def wrong_passes():
    """Register these passes for one test, so that no other finds them in the list of passes."""
    with forgetting_new_passes():
        runpy.run_path(str(Path(__file__).parents[2] / "lit/interpreter/Inputs/wrong_passes.py"))
        yield


def become(text):
    """The name of a pass that replaces the module's contents."""

    @module_pass("wrong-replace")
    def replace(module):
        for op in module.body:
            op.erase()
        for op in parse(text).body:
            module.body.append(op)

    return "wrong-replace"


def unary(name):
    return f"""func.func @main(%x: tensor<3xf32>) -> tensor<3xf32> {{
      %y = "tf.{name}"(%x) : (tensor<3xf32>) -> tensor<3xf32>
      return %y : tensor<3xf32>
    }}"""


@pytest.mark.parametrize("flavour", FLAVOURS)
@pytest.mark.parametrize("name", ["wrong-swap-operands", "wrong-drop-write"])
def test_a_wrong_pass_is_named(name, flavour):
    with pytest.raises(SemanticsError) as caught:
        check_on_random_graphs(f"strip-debuginfo,{name},symbol-dce", flavour, size=16)
    assert (caught.value.pass_name, caught.value.function) == (name, "main")
    assert {"x", "y", "u", "state"} <= set(caught.value.inputs)


@pytest.mark.parametrize("flavour", ["executor", "v1"])
def test_dropped_control_edges_are_caught(flavour):
    with pytest.raises(SemanticsError, match="the pass 'wrong-drop-control-edges'"):
        check_on_random_graphs("wrong-drop-control-edges", flavour, size=16)


def test_one_lost_edge_is_found_among_many_nodes():
    """Neither the order of the text nor its reverse turns these two writes round."""

    def text(edge):
        others = [
            f'%w{n + 1} = tf_executor.island(%w{n}) wraps "tf.AssignVariableOp"(%u, %a) : ({HANDLE}, tensor<f32>) -> ()'
            for n in range(40)
        ]
        return f"""func.func @main(%a: tensor<f32>, %b: tensor<f32>, %u: {HANDLE}, %v: {HANDLE}) {{
          tf_executor.graph {{
            %w0 = tf_executor.island {{}}
            {" ".join(others)}
            %first = tf_executor.island wraps "tf.AssignVariableOp"(%v, %a) : ({HANDLE}, tensor<f32>) -> ()
            %last = tf_executor.island(%w40{edge}) wraps "tf.AssignVariableOp"(%v, %b) : ({HANDLE}, tensor<f32>) -> ()
            tf_executor.fetch %first, %last : !tf_executor.control, !tf_executor.control
          }}
          return
        }}"""

    with pytest.raises(SemanticsError, match="it now has a race: in another order, the variable 'in3' is"):
        check_pipeline(parse(text(", %first")), become(text("")))


def test_a_merge_of_two_live_values_is_a_race():
    module = parse("""func.func @main(%x: tensor<f32>) -> tensor<f32> {
      %y = tf_executor.graph {
        %a:2 = tf_executor.island wraps "tf.Sin"(%x) : (tensor<f32>) -> tensor<f32>
        %b:2 = tf_executor.island wraps "tf.Cos"(%x) : (tensor<f32>) -> tensor<f32>
        %m:3 = tf_executor.Merge %a#0, %b#0 : tensor<f32>
        tf_executor.fetch %m#0 : tensor<f32>
      }
      return %y : tensor<f32>
    }""")
    assert "the input already has a race" in check_pipeline(module, "cse")["main"].gaps[0]


def test_an_op_that_a_pass_brings_in_leaves_a_gap():
    verdict = check_pipeline(parse(unary("Sin")), become(unary("Mystery")) + ",cse")["main"]
    assert verdict.passes == 0
    assert verdict.gaps == ["@main is not checked across 'wrong-replace': 'tf.Mystery' op has no kernel"]


def test_a_mistake_for_one_sign_is_caught():
    with pytest.raises(SemanticsError, match="result #0 is"):
        check_pipeline(parse(unary("Abs")), become(unary("Identity")))


def test_a_result_that_is_always_nan_is_not_called_checked():
    module = parse("""func.func @main() -> tensor<f32> {
      %y = "tf.Const"() {value = dense<0x7FC00000> : tensor<f32>} : () -> tensor<f32>
      return %y : tensor<f32>
    }""")
    assert check_pipeline(module, "cse")["main"].gaps == ["result #0 of @main is not checked: it is always NaN"]


def test_a_function_that_stops_ending_is_wrong():
    endless = "func.func @main() { cf.br ^again\n^again: cf.br ^again }"
    with pytest.raises(SemanticsError, match="it now fails"):
        check_pipeline(parse("func.func @main() { return }"), become(endless), max_steps=50)


def test_dropped_order_is_judged_when_it_is_restored():
    split = "tf-functional-to-executor-conversion,tf-executor-split-into-island-per-op"
    check_on_random_graphs(f"{split},tf-executor-update-control-dependencies", seeds=range(3))
    with pytest.raises(SemanticsError, match="the pass 'tf-executor-split-into-island-per-op'"):
        check_on_random_graphs(split)


@pytest.mark.parametrize(
    ("expected", "actual", "message"),
    [
        (np.float32([100, 1]), np.float32([100, 1.005]), None),
        (np.float32([100, 1]), np.float32([100, 1.5]), "is 1.5 instead of 1.0 at [1]"),
        (np.float32([np.nan, np.inf, 1]), np.float32([np.nan, np.inf, 1]), None),
        (np.float32([np.inf, 1]), np.float32([np.inf, 2]), "is 2.0 instead of 1.0 at [1]"),
        (np.float32([1]), np.float32([np.nan]), "is nan instead of 1.0 at [0]"),
        (np.int64([10**9]), np.int64([10**9 + 1]), "is 1000000001 instead of 1000000000 at [0]"),
        (np.float32([1]), np.float32([[1]]), "is 'tensor<1x1xf32>' instead of 'tensor<1xf32>'"),
        (np.float32([1]), None, "is uninitialized instead of 'tensor<1xf32>'"),
    ],
)
def test_tolerance(expected, actual, message):
    assert difference(expected, actual) == message


@pytest.mark.parametrize("flavour", FLAVOURS)
def test_a_seed_decides_a_random_graph(flavour):
    assert random_graph(1, flavour) == random_graph(1, flavour) != random_graph(2, flavour)


def test_given_inputs_let_an_unranked_function_be_checked():
    text = """func.func @main(%x: tensor<*xf32>, %y: tensor<7xf32>) -> tensor<*xf32> {
      %shape = "tf.Const"() {value = dense<7> : tensor<1xi32>} : () -> tensor<1xi32>
      %row = "tf.Reshape"(%x, %shape) : (tensor<*xf32>, tensor<1xi32>) -> tensor<*xf32>
      %z = "tf.Sub"(%row, %y) : (tensor<*xf32>, tensor<7xf32>) -> tensor<*xf32>
      return %z : tensor<*xf32>
    }"""
    assert "'in0' has an unknown rank" in check_pipeline(parse(text), "wrong-swap-operands")["main"].gaps[0]
    with pytest.raises(SemanticsError):
        check_pipeline(parse(text), "wrong-swap-operands", inputs={"in0": np.ones([7, 1], np.float32)})


def test_a_write_that_starts_to_run_is_explained():
    module = parse(f"""func.func @main(%x: tensor<f32>, %v: {HANDLE}) {{
      tf_executor.graph {{
        %c = tf_executor.island wraps "tf.AssignVariableOp"(%v, %x) : ({HANDLE}, tensor<f32>) -> ()
        tf_executor.fetch
      }}
      return
    }}""")
    with pytest.raises(SemanticsError, match="did not run, as no fetch needed it: -:3:"):
        check_pipeline(module, "tf-executor-to-functional-conversion")


def guarded(guard):
    return parse(f"""func.func @main(%x: tensor<f32>) -> tensor<f32> {{
      %limit = "tf.Const"() {{value = dense<50.0> : tensor<f32>}} : () -> tensor<f32>
      %is_small = "tf.Less"(%x, %limit) : (tensor<f32>, tensor<f32>) -> tensor<i1>
      %is_large = "tf.LogicalNot"(%is_small) : (tensor<i1>) -> tensor<i1>
      {guard}
      return %x : tensor<f32>
    }}""")


@pytest.mark.parametrize(
    ("guard", "message"),
    [
        ('%c = "tf.CheckNumerics"(%x) {message = "x"} : (tensor<f32>) -> tensor<f32>', " when 'in0' is nan"),
        ('"tf.Assert"(%is_small, %x) : (tensor<i1>, tensor<f32>) -> ()', " when 'in0' is nan"),
        ('"tf.Assert"(%is_large, %x) : (tensor<i1>, tensor<f32>) -> ()', "\n"),
    ],
)
def test_a_lost_error_is_a_change(guard, message):
    assert check_pipeline(guarded(guard), "cse,strip-debuginfo")["main"].passes == 2
    with pytest.raises(SemanticsError, match=f"'wrong-drop-guards' changed .*: it no longer fails{message}"):
        check_pipeline(guarded(guard), "wrong-drop-guards")


def test_a_given_optional_feed_is_also_left_unfed():
    def with_default(value):
        return f"""func.func @main() -> tensor<f32> {{
          %c = "tf.Const"() {{value = dense<{value}> : tensor<f32>}} : () -> tensor<f32>
          %rate = "tf.PlaceholderWithDefault"(%c) : (tensor<f32>) -> tensor<f32> loc("rate")
          return %rate : tensor<f32>
        }}"""

    with pytest.raises(SemanticsError, match=r"computes: result #0 is 2\.0 instead of 1\.0"):
        check_pipeline(parse(with_default(1.0)), become(with_default(2.0)), inputs={"rate": 5})


COUNTER = f"""func.func @main() -> tensor<f32> {{
  %n = "tf.StatefulPartitionedCall"() {{f = @count, config = "", config_proto = "", executor_type = ""}}
      : () -> tensor<f32>
  return %n : tensor<f32>
}}
func.func private @count() -> tensor<f32> {{
  %v = "tf.VarHandleOp"() {{container = "", shared_name = "calls"}} : () -> {HANDLE}
  %one = "tf.Const"() {{value = dense<1.0> : tensor<f32>}} : () -> tensor<f32>
  "tf.AssignAddVariableOp"(%v, %one) : ({HANDLE}, tensor<f32>) -> ()
  %n = "tf.ReadVariableOp"(%v) : ({HANDLE}) -> tensor<f32>
  return %n : tensor<f32>
}}"""


def test_state_is_kept_from_call_to_call():
    with pytest.raises(SemanticsError, match=r"on call 2 in a row, result #0 is 1\.0 instead of 2\.0"):
        check_pipeline(parse(COUNTER), "wrong-add-to-assign", inputs={"calls": 0})


def test_state_is_followed_into_arguments():
    pipeline = "inline,symbol-dce,tf-device-decompose-resource-ops,tf-promote-resources-to-args"
    module = parse(COUNTER)
    assert check_pipeline(module, pipeline, strict=True)["main"].passes == 4
    assert not list(module.walk("tf.VarHandleOp"))


def exported(
    text,
    spoil=lambda graph: None,
):
    module, check = parse(text), SemanticsCheck(inputs={"calls": 0} if "calls" in text else {}, strict=True)
    PassManager(parse_pipeline("tf-dialect-to-executor-v2"), [check]).run(module)
    spoil(graph := export_graph(module, ExportOptions(for_session=True)))
    check_export(check, module, protos.encode(graph), "out.pb")
    return check.verdicts["main"]


def test_a_session_folds_a_stateless_call():
    def declare_stateless(graph):
        (call,) = [node for node in graph.node if node.op == "StatefulPartitionedCall"]
        call.op = "PartitionedCall"

    assert exported(COUNTER).is_export_checked
    with pytest.raises(SemanticsError, match=r"the export changed .* on call 2 in a row, result #0 is 1\.0 instead"):
        exported(COUNTER, declare_stateless)


def test_a_session_runs_only_what_the_fetches_need():
    def drop_control_inputs(graph):
        for node in graph.node:
            node.input[:] = [name for name in node.input if not name.startswith("^")]

    text = COUNTER.split("func.func private")[1].replace("@count", "func.func @main")
    text = text.replace("return %n", "return %one")
    assert exported(text).is_export_checked
    with pytest.raises(SemanticsError, match=r"the export changed .* the variable 'calls' is 0\.0 instead of 1\.0"):
        exported(text, drop_control_inputs)


def test_an_export_must_keep_the_names_of_its_fetches():
    def rename(graph):
        graph.node[-1].name = "other"

    with pytest.raises(DiagnosticError, match=r"the exported graph cannot be run(.|\n)*output_0 was not found"):
        exported(COUNTER, rename)


def test_a_strict_check_fails_on_a_gap():
    assert check_pipeline(parse(unary("Sin")), "cse", strict=True)["main"].is_complete
    with pytest.raises(DiagnosticError, match=r"strict.*\n  @main is not checked across 'wrong-replace'"):
        check_pipeline(parse(unary("Sin")), become(unary("Mystery")), strict=True)
    with pytest.raises(DiagnosticError, match=r"strict.*\n  nothing is checked"):
        check_pipeline(parse("module {}"), "cse", strict=True)


def test_a_table_keeps_its_entries_from_call_to_call():
    def remembering(insert):
        table, number = "tensor<!tf_type.resource>", "tensor<i64>"
        return f"""func.func @main() -> {number} {{
          %t = "tf.MutableHashTableV2"() {{shared_name = "t", key_dtype = i64, value_dtype = i64}} : () -> {table}
          %c = "tf.Const"() {{value = dense<0> : {number}}} : () -> {number}
          %d = "tf.Const"() {{value = dense<7> : {number}}} : () -> {number}
          %old = "tf.LookupTableFindV2"(%t, %c, %c) : ({table}, {number}, {number}) -> {number}
          "tf.LookupTableInsertV2"(%t, %c, {insert}) : ({table}, {number}, {number}) -> ()
          return %old : {number}
        }}"""

    with pytest.raises(SemanticsError, match="on call 2 in a row, result #0 is 0 instead of 7"):
        check_pipeline(parse(remembering("%d")), become(remembering("%c")))


def test_the_default_of_a_signatures_input_must_reach_the_export():
    def require_feed(graph):
        (feed,) = [node for node in graph.node if node.name == "gain"]
        feed.op = "Placeholder"
        del feed.input[:]

    text = """module attributes {tf_saved_model.semantics, tf.feed_defaults = {main = {gain = dense<2.0> : F}}} {
      func.func @main(%x: F {tf_saved_model.index_path = ["gain"]}) -> (F {tf_saved_model.index_path = ["y"]})
          attributes {tf_saved_model.exported_names = ["main"],
                      tf.entry_function = {inputs = "gain:0", outputs = "y"}} {
        %y = "tf.Neg"(%x) : (F) -> F
        return %y : F
      }
    }""".replace("F", "tensor<f32>")
    assert run(parse(text), {}).results == [-2]
    assert exported(text).trials == 4
    with pytest.raises(SemanticsError, match=r"the export changed .* 'gain' has lost its default"):
        exported(text, require_feed)


def test_made_up_strings_include_the_keys_of_a_table():
    def looking_up(ids):
        table, words, numbers = "tensor<!tf_type.resource>", "tensor<2x!tf_type.string>", "tensor<2xi64>"
        return f"""func.func @main(%x: {words}) -> {numbers} {{
          %t = "tf.HashTableV2"() {{shared_name = "t", key_dtype = !tf_type.string, value_dtype = i64}} : () -> {table}
          %keys = "tf.Const"() {{value = dense<["tea", "milk"]> : {words}}} : () -> {words}
          %ids = "tf.Const"() {{value = dense<{ids}> : {numbers}}} : () -> {numbers}
          %none = "tf.Const"() {{value = dense<-1> : tensor<i64>}} : () -> tensor<i64>
          "tf.LookupTableImportV2"(%t, %keys, %ids) : ({table}, {words}, {numbers}) -> ()
          %y = "tf.LookupTableFindV2"(%t, %x, %none) : ({table}, {words}, tensor<i64>) -> {numbers}
          return %y : {numbers}
        }}"""

    with pytest.raises(SemanticsError, match=r"result #0 is (4 instead of 7|7 instead of 4)"):
        check_pipeline(parse(looking_up([4, 7])), become(looking_up([7, 4])))
