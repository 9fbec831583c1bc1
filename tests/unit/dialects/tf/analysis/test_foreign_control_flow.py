"""The analyses of variables work on any dialect's control flow, because they ask its interfaces."""

import pytest

import tfx_opt
from tfx_opt.dialects.func import functions_in
from tfx_opt.dialects.tf.analysis.aliases import ResourceAliases
from tfx_opt.dialects.tf.analysis.handle_flow import HandleFlow
from tfx_opt.dialects.tf.analysis.side_effects import SideEffects
from tfx_opt.ir.dialect import Dialect
from tfx_opt.ir.interfaces import Branch, Forwards, Loop, RunsOnce
from tfx_opt.ir.spec import PURE, TERMINATOR

TYPES = "!h = tensor<!tf_type.resource<tensor<f32>>>\n!f = tensor<f32>\n!b = tensor<i1>\n"


@pytest.fixture(autouse=True, scope="module")
def dialect():
    flow = Dialect("flow", evaluates=False)
    flow.op("repeat", operands="inputs...", results="outputs...", regions="step test")
    flow.op("choose", operands="flag inputs...", results="outputs...", regions="yes no")
    flow.op("scope", results="outputs...", regions="body")
    flow.op("same", operands="input", results="output", traits=[PURE])
    flow.op("give", operands="values...", traits=[PURE, TERMINATOR])
    flow.implement("repeat", Loop(condition=1, body=0))
    flow.implement("choose", Branch())
    flow.implement("scope", RunsOnce())
    flow.implement("same", Forwards())


def parse(body):
    module = tfx_opt.parse(f"{TYPES}func.func @main(%a: !h, %b: !h, %p: !b, %x: !f) {{\n{body}\nreturn\n}}")
    return module, functions_in(module)[0]


def loop(body="", gives="%i, %j", again=""):
    return f"""%r, %s = "flow.repeat"(%a, %b) ({{
      ^bb0(%i: !h, %j: !h):
        {body}
        "flow.give"({gives}) : (!h, !h) -> ()
      }}, {{
      ^bb0(%i: !h, %j: !h):
        "flow.give"(%p{again}) : (!b{", !h, !h" if again else ""}) -> ()
      }}) : (!h, !h) -> (!h, !h)"""


def branch(body=""):
    region = f'{{ ^bb0(%i: !h): {body} "flow.give"(%i) : (!h) -> () }}'
    return f'%r = "flow.choose"(%p, %a) ({region}, {region}) : (!b, !h) -> !h'


SCOPE = '%r = "flow.scope"() ({ %i = "flow.same"(%a) : (!h) -> !h "flow.give"(%i) : (!h) -> () }) : () -> !h'
WRITE = '"tf.AssignVariableOp"(%i, %x) : (!h, !f) -> ()'


@pytest.mark.parametrize(
    ("op", "arguments"),
    [(loop(), [0]), (loop(gives="%j, %i"), [0, 1]), (loop(again=", %i, %j"), [0]), (branch(), [0]), (SCOPE, [0])],
)
def test_aliases(op, arguments):
    module, main = parse(op)
    aliases = ResourceAliases(module)
    expected = [resource for index in arguments for resource in aliases.resources_of(main.arguments[index])]
    assert list(aliases.resources_of(main.body.first.results[0])) == expected


def test_a_condition_that_swaps_handles_loses_them():
    module, main = parse(loop(again=", %j, %i"))
    assert ResourceAliases(module).is_unknown(main.body.first.results[0])


@pytest.mark.parametrize("op", [loop(WRITE), branch(WRITE)])
def test_only_the_variable_that_is_written_waits(op):
    reads = "".join(f'\n%v{name} = "tf.ReadVariableOp"(%{name}) : (!h) -> !f' for name in "ab")
    module, main = parse(op + reads)
    holder, read_a, read_b, _ = main.body.ops
    effects = SideEffects(module)
    assert (effects.predecessors(read_a), effects.predecessors(read_b)) == ([holder], [])


@pytest.mark.parametrize("op", [loop(WRITE), branch(WRITE)])
def test_handle_flow_finds_the_writer(op):
    module, main = parse(op)
    flow = HandleFlow(module)
    assert {writer.name for writer in flow.writers(flow.reached_from(main.arguments[0]))} == {"tf.AssignVariableOp"}
    assert flow.writers(flow.reached_from(main.arguments[1])) == []


def test_a_variable_is_lifted_out_of_a_loop():
    module, main = parse(loop(WRITE))
    tfx_opt.run_pipeline(module, "tf-resource-op-lifting-for-main-function")
    read, repeat, assign, _ = main.body.ops
    assert (read.name, read.operands) == ("tf.ReadVariableOp", [main.arguments[0]])
    assert repeat.operands == [read.result]
    assert repeat.regions[0].entry.terminator.operands == [main.arguments[3]]
    assert (assign.name, assign.operands) == ("tf.AssignVariableOp", [main.arguments[0], repeat.result])
