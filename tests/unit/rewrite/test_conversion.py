import numpy as np
import pytest

import tfx_opt
from tfx_opt import DiagnosticError, parse, to_text
from tfx_opt.ir import F32, F64, I1, I32, TensorType
from tfx_opt.ir.constraints import F32_ATTR
from tfx_opt.ir.dialect import Dialect
from tfx_opt.ir.interfaces import Loop
from tfx_opt.ir.spec import CONSTANT, PURE, SAME_TYPE, TERMINATOR, AttrSpec
from tfx_opt.ir.types import OpaqueType
from tfx_opt.ir.verifier import verify
from tfx_opt.rewrite.conversion import Conversion
from tfx_opt.rewrite.expressions import Attrs, Constant, Decline, Ops
from tfx_opt.rewrite.patterns import pattern

CALC = Dialect("calc", evaluates=False)
CALC.op("constant", results="z", attributes=[AttrSpec("value", F32_ATTR)], traits=[PURE, CONSTANT])
CALC.op("add mul power", operands="x y", results="z", traits=[PURE, SAME_TYPE])
CALC.op("twice log exp", operands="x", results="z", traits=[PURE, SAME_TYPE])
CALC.op("scale", operands="x", results="z", attributes=[AttrSpec("by", F32_ATTR)], traits=[PURE])
CALC.op("less", operands="x y", results="z", traits=[PURE])
CALC.op("while", operands="inputs...", results="outputs...", regions="condition body")
CALC.op("yield", operands="values...", traits=[PURE, TERMINATOR])
CALC.implement("while", Loop(condition=0, body=1))
calc, tf = Ops(CALC), Ops("tf")
TYPES = {OpaqueType("!other.number"): TensorType((), F32), I1: TensorType((), I1)}


def to_tf(**options):
    conversion = Conversion(**{"legal": ["tf"], "types": TYPES, **options})
    conversion.rename({"calc.add": "tf.AddV2", "calc.mul": "tf.Mul", "calc.less": "tf.Less", "calc.yield": "tf.Yield"})
    conversion.rename({"calc.while": tf.WhileRegion(is_stateless=False)})
    conversion.op("calc.constant")(lambda *, value: value)
    conversion.op("calc.scale")(lambda x, *, by: tf.Mul(x, by))
    conversion.op("calc.twice")(lambda x: calc.add(x, x))
    return conversion


def converted(conversion, text):
    module = parse("!n = !other.number\n" + text, allow_unregistered_dialect=True)
    conversion.apply(module)
    verify(module)
    return module


def batched(a, b, rest: Attrs):
    return tf.MatMul(a, b, **rest), tf.BatchMatMulV2(a, b, **rest)


def chain(*names):
    lines = [f'%{i + 1} = "calc.{name}"(%{i}) : (!n) -> !n loc("node{i}")' for i, name in enumerate(names)]
    return "func.func @main(%0: !n) -> !n {\n" + "\n".join(lines) + f"\nreturn %{len(names)} : !n\n}}"


def names(module):
    return [op.name for op in module.body.first.body.without_terminator()]


LOOP = """func.func @main(%x: !n) -> !n {
  %limit = "calc.constant"() {value = 100.0 : f32} : () -> !n
  %r = "calc.while"(%x) ({
  ^bb0(%a: !n):
    %more = "calc.less"(%a, %limit) : (!n, !n) -> i1
    "calc.yield"(%more) : (i1) -> ()
  }, {
  ^bb0(%a: !n):
    %b = func.call @step(%a) : (!n) -> !n
    "calc.yield"(%b) : (!n) -> ()
  }) : (!n) -> !n
  return %r : !n
}
func.func private @step(%x: !n) -> !n {
  %y = "calc.twice"(%x) : (!n) -> !n
  cf.br ^next(%y : !n)
^next(%z: !n):
  %r = "calc.scale"(%z) {by = 1.5 : f32} : (!n) -> !n
  return %r : !n
}"""


def test_loops_calls_jumps_and_signatures_convert_with_no_cast_left():
    module = converted(to_tf(legal=["tf", "cf"]), LOOP)
    assert not any(word in to_text(module) for word in ("calc.", "other.", "cast"))
    assert tfx_opt.run(module, [np.float32(2)]).results[0] == 162


def test_casts_stand_only_where_converted_meets_unconverted():
    cast = "builtin.unrealized_conversion_cast"
    module = converted(to_tf(legal=["tf", "calc.log"]), chain("twice", "twice", "log", "log", "twice"))
    assert names(module) == ["tf.AddV2", "tf.AddV2", cast, "calc.log", "calc.log", cast, "tf.AddV2"]


def test_a_cast_is_spelled_as_the_conversion_says_and_is_shared():
    narrowing = Conversion(
        illegal=["tf.Mul"],
        types=lambda type: type.with_element(F32) if type.element is F64 else None,
        cast=lambda value, type: tf.Cast(value),
    )
    narrowing.legal_if("tf.Mul")(lambda op: op.result.type.element is not F64)
    narrowing.rename({"tf.Mul": "tf.Mul"})
    module = converted(
        narrowing,
        """func.func @main(%x: tensor<f64>) -> tensor<f64> {
          %a = "tf.Sqrt"(%x) : (tensor<f64>) -> tensor<f64>
          %b = "tf.Mul"(%a, %a) : (tensor<f64>, tensor<f64>) -> tensor<f64>
          %c = "tf.Mul"(%b, %a) : (tensor<f64>, tensor<f64>) -> tensor<f64>
          return %c : tensor<f64>
        }""",
    )
    assert names(module) == ["tf.Cast", "tf.Sqrt", "tf.Cast", "tf.Mul", "tf.Mul"]
    assert tfx_opt.run(module, [np.float32(4)]).results[0] == 8


def test_a_pattern_sees_unconverted_producers_which_then_need_no_rule():
    conversion = to_tf()
    pattern(conversion)(lambda x: (calc.log(calc.exp(x).used_once()), tf.Identity(x)))
    module = converted(conversion, chain("twice", "exp", "log", "twice"))
    assert names(module) == ["tf.AddV2", "tf.Identity", "tf.AddV2"]


def test_a_rule_may_ask_for_a_constant_and_the_next_rule_gets_what_it_declines():
    conversion = to_tf()

    @conversion.op("calc.power")
    def square(x, exponent: Constant):
        return tf.Square(x) if exponent == 2 else None

    conversion.rename({"calc.power": "tf.Pow"})
    module = converted(
        conversion,
        """func.func @main(%x: !n) -> !n {
          %two = "calc.constant"() {value = 2.0 : f32} : () -> !n
          %a = "calc.power"(%x, %two) : (!n, !n) -> !n
          %b = "calc.power"(%a, %x) : (!n, !n) -> !n
          return %b : !n
        }""",
    )
    assert names(module) == ["tf.Square", "tf.Pow"]


def test_one_error_lists_all_that_is_left():
    conversion = Conversion(legal=["tf"], types=TYPES)
    conversion.op("calc.twice")(lambda x: calc.add(x, x))
    conversion.rename({"calc.mul": "tf.LogicalAnd"})

    @conversion.op("calc.log")
    def logarithm(x):
        raise Decline("its base is unknown")

    with pytest.raises(DiagnosticError) as raised:
        converted(conversion, chain("log", "exp", "twice"))
    assert [diagnostic.message for diagnostic in raised.value.diagnostics] == [
        "3 ops cannot be converted:\n"
        "  calc.log 'node0' (line 3): logarithm: its base is unknown\n"
        "  calc.exp 'node1' (line 4): there is no rule for it\n"
        "  calc.add 'node2', made from calc.twice: there is no rule for it"
    ]


def test_an_op_that_would_be_invalid_is_not_made():
    conversion = Conversion(legal=["tf"], types={OpaqueType("!other.number"): TensorType((), I32)})
    conversion.rename({"calc.log": "tf.Log"})
    with pytest.raises(DiagnosticError, match=r"rename: the new 'tf\.Log' op operand #0 must be tensor of"):
        converted(conversion, chain("log"))


@pytest.mark.parametrize(
    "declare",
    [
        lambda conversion: conversion.rename({"tf.MatMul": "tf.BatchMatMulV2"}),
        lambda conversion: conversion.op("tf.MatMul")(lambda a, b: tf.BatchMatMulV2(a, b)),
        lambda conversion: pattern(conversion)(batched),
    ],
)
def test_an_attribute_is_never_lost_unless_it_has_its_default(declare):
    conversion = Conversion(illegal=["tf.MatMul"])
    declare(conversion)
    text = """!t = tensor<2x2xf32>
    func.func @main(%x: !t) -> !t {
      %r = "tf.MatMul"(%x, %x) {transpose_a = false} : (!t, !t) -> !t
      return %r : !t
    }"""
    assert "transpose" not in to_text(converted(conversion, text))
    with pytest.raises(DiagnosticError, match="has transpose_a = true"):
        converted(conversion, text.replace("false", "true"))


def test_an_unlisted_op_may_stay():
    assert "calc.log" in names(converted(to_tf(illegal=["calc.twice"]), chain("twice", "log")))


def test_a_converted_type_must_stay():
    with pytest.raises(ValueError, match="into 'f64', and changes that too"):
        converted(to_tf(types={OpaqueType("!other.number"): F64, F64: F32}), chain("twice"))


def test_a_rule_must_decide_before_it_builds():
    conversion = to_tf()

    @conversion.op("calc.log")
    def hasty(x, *, build):
        build("tf.Log", x)
        raise Decline("second thoughts")

    with pytest.raises(DiagnosticError, match=r"'hasty' \(.*test_conversion.py:\d+\) changed the IR and then declined"):
        converted(conversion, chain("log"))


def test_rules_that_go_round_are_an_error():
    conversion = to_tf()
    conversion.rename({"calc.log": "calc.exp"})
    conversion.op("calc.exp")(lambda x: calc.log(calc.log(x)))
    with pytest.raises(DiagnosticError, match=r"is converted without end, through calc\.log, calc\.exp"):
        converted(conversion, chain("log"))


@pytest.mark.parametrize(
    ("declare", "message"),
    [
        (lambda: Conversion(legal="tf"), "each a list"),
        (lambda: Conversion(legal=["tf"], illegal=["tf"]), "both legal and illegal"),
        (lambda: to_tf().rename({"calc.log": "tf.Logg"}), "'tf.Logg' is no known op"),
        (lambda: to_tf().op("calc.scale")(lambda x, by: x), "must take the 1 operands of 'calc.scale'"),
    ],
)
def test_a_mistake_is_refused_at_the_declaration(declare, message):
    with pytest.raises((TypeError, ValueError), match=message):
        declare()


TWICE_AND_EXP = """func.func @main(%x: f32) -> f32 {
  %twice = "calc.twice"(%x) : (f32) -> f32
  %y = "calc.exp"(%twice) : (f32) -> f32
  return %y : f32
}"""


def test_a_partial_conversion_makes_nothing_that_it_cannot_finish():
    conversion = Conversion(legal=["calc.add"], partial=True)
    conversion.op("calc.twice")(lambda x, *, draft: calc.add(draft(calc.add(x, x)), x))
    conversion.op("calc.exp")(lambda x: calc.twice(calc.log(x)))
    module = converted(conversion, TWICE_AND_EXP)
    *additions, left, _ = module.body.ops[0].body.ops
    assert [op.name for op in (*additions, left)] == ["calc.add", "calc.add", "calc.exp"]
    assert conversion.why_not(left) == ["there is no rule for 'calc.log'"]


def test_a_check_can_refuse_a_legal_op():
    def refuse(op):
        raise Decline(f"{op.name} is too slow")

    conversion = Conversion(legal=["calc.add"], partial=True)
    conversion.op("calc.twice")(lambda x: calc.add(x, x))
    module = parse(TWICE_AND_EXP)
    before, twice = to_text(module), module.body.ops[0].body.first
    conversion.apply(module, check=refuse)
    assert conversion.why_not(twice, refuse) == ["calc.add is too slow"]
    assert conversion.why_not(twice) is None
    assert to_text(module) == before
