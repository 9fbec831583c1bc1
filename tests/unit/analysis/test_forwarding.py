import pytest

import tfx_opt
from tfx_opt.analysis.calls import functions_reached
from tfx_opt.analysis.constants import constant_ints, constant_of, constant_tensor
from tfx_opt.analysis.forwarding import forwards, origin_of, passes_through
from tfx_opt.analysis.nodes import is_optional_feed, is_placeholder, name_of
from tfx_opt.dialects.func import functions_in
from tfx_opt.dialects.tf.analysis.node_names import NodeNames
from tfx_opt.ir import SymbolTables
from tfx_opt.ir.interfaces import Likeness

T = "tensor<i32>"


def function_of(body):
    (function,) = functions_in(tfx_opt.parse(f"func.func @main(%x: T, %y: T) -> T {{\n{body}\n}}".replace("T", T)))
    return function


@pytest.mark.parametrize(
    ("op", "least"),
    [
        ('%r = "tf.Identity"(%y) : (T) -> T', Likeness.SAME_VALUE),
        ('%q, %r = "tf.IdentityN"(%x, %y) : (T, T) -> (T, T)', Likeness.SAME_VALUE),
        ("%r = tensor.cast %y : T to T", Likeness.RETYPED),
        ('%r = "tf.Cast"(%y) : (T) -> T', Likeness.SAME_RESOURCE),
        ('%r = "tf.StopGradient"(%y) : (T) -> T', None),
        ('%r = "tf.Neg"(%y) : (T) -> T', None),
    ],
)
def test_an_op_is_seen_through_by_those_who_accept_its_likeness(op, least):
    function = function_of(f"{op}\nreturn %r : T")
    (returned,) = function.returns[0].operands
    for likeness in Likeness:
        is_seen_through = least is not None and likeness >= least
        assert origin_of(returned, likeness) is (function.arguments[1] if is_seen_through else returned)


def test_regions_are_entered_on_request_and_gates_never():
    function = function_of("""
      %g = tf_executor.graph {
        %p, %c = tf_executor.island wraps "tf.Equal"(%x, %y) : (T, T) -> tensor<i1>
        %no, %yes, %d = tf_executor.Switch %x, %p : T
        %i, %e = tf_executor.island wraps "tf.Identity"(%yes) : (T) -> T
        tf_executor.fetch %i, %e : T, !tf_executor.control
      }
      return %g : T""")
    (returned,), (switch,) = function.returns[0].operands, function.walk("tf_executor.Switch")
    assert origin_of(returned) is returned
    assert origin_of(returned, into_regions=True) is switch.results[1]
    gate = forwards(switch, opaque=True)
    assert (list(gate.targets(0)), list(gate.targets(1))) == (list(switch.results[:2]), [])
    assert not passes_through(switch, opaque=True)


def test_constants_of_any_dialect():
    function = function_of("""
      %a = "tf.Const"() {value = dense<[1, 2]> : tensor<2xi32>} : () -> tensor<2xi32>
      %b = arith.constant dense<7> : tensor<1000000xi32>
      %c = arith.constant 3 : i32
      return %x : T""")
    small, large, scalar = [op.result for op in function.body.without_terminator()]
    assert constant_ints(small) == [1, 2]
    assert constant_tensor(large) is not None and constant_ints(large) is None
    assert constant_of(scalar).value == 3 and constant_tensor(scalar) is None
    assert constant_of(function.arguments[0]) is None


def test_feeds_and_their_names():
    function = function_of("""
      %a = "tf.Placeholder"() : () -> T loc(fused["Placeholder:", "a@f"])
      %b = "tf.PlaceholderWithDefault"(%a) : (T) -> T
      return %b : T""")
    ops = function.body.ops
    assert [(is_placeholder(op), is_optional_feed(op)) for op in ops] == [(True, False), (True, True), (False, False)]
    assert (name_of(ops[0]), name_of(ops[0], with_function=True), name_of(ops[1])) == ("a", "a@f", None)


def test_a_node_that_was_made_from_another_answers_to_both_names():
    function = function_of('%r = "tf.Neg"(%x) : (T) -> T loc(fused["Neg:", "original", "own"])\nreturn %r : T')
    names = NodeNames(function.parent)
    assert names.op("own") is names.op("original") is function.body.first


def test_functions_reached():
    calls = {"a": ["b", "c"], "b": ["d", "a"], "c": [], "d": [], "e": ["a"]}
    bodies = {name: " ".join(f"call @{callee}() : () -> ()" for callee in callees) for name, callees in calls.items()}
    functions = functions_in(tfx_opt.parse("\n".join(f"func.func @{n}() {{ {b} return }}" for n, b in bodies.items())))

    def reached(stop_at=None):
        return "".join(function.symbol for function in functions_reached(functions[:1], SymbolTables(), stop_at))

    assert reached() == "abcd"
    assert reached(lambda op: op.get_symbol("callee") == "b") == "ac"
