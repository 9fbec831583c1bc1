"""A program that shows each hazard, with its right first result, and near misses in which the rewrite is harmless."""

import math
from typing import NamedTuple

_TYPES = {
    "$F": "tensor<f32>",
    "$V": "tensor<2xf32>",
    "$B": "tensor<i1>",
    "$I": "tensor<i32>",
    "$R": "tensor<!tf_type.resource<tensor<f32>>>",
    "$W": "tensor<!tf_type.resource<tensor<2xf32>>>",
    "$X": "tensor<1x1x1x2xf32>",
    "$Y": "tensor<1x1x1x1xf32>",
}


class Hazard(NamedTuple):
    pipeline: str
    warning: str
    right: object
    text: str


def main(body, result="$F", arguments="", rest=""):
    """A function that returns `%y`."""
    text = f"func.func @main({arguments}) -> {result} {{\n{body}\nreturn %y : {result}\n}}\n{rest}"
    for short, type in _TYPES.items():
        text = text.replace(short, type)
    return text


def constant(name, value, type="$F"):
    return f'%{name} = "tf.Const"() {{value = dense<{value}> : {type}}} : () -> {type}\n'


def opaque(name, value, type="$F"):
    """A constant that no pass folds."""
    return constant(f"{name}_0", value, type) + f'%{name} = "tf.Identity"(%{name}_0) : ({type}) -> {type}\n'


def variable(name, value, handle="$R", type="$F"):
    return f"""{constant(f"{name}_0", value, type)}
        %{name} = "tf.VarHandleOp"() {{container = "", shared_name = "{name}"}} : () -> {handle}
        "tf.AssignVariableOp"(%{name}, %{name}_0) : ({handle}, {type}) -> ()\n"""


def read(name, handle="$R", type="$F"):
    return f'%{name} = "tf.ReadVariableOp"(%v) : ({handle}) -> {type}\n'


def negated(comparison, type, x="%x"):
    return f"""%holds = "tf.{comparison}"({x}, %z) : ({type}, {type}) -> $B
        %y = "tf.LogicalNot"(%holds) : ($B) -> $B"""


def call(name, callee, kind="PartitionedCall"):
    return f'%{name} = "tf.{kind}"(%v) {{f = @{callee}}} : ($R) -> $F\n'


def with_callees(body):
    callees = f"""
        func.func private @get(%v: $R) -> $F {{
          {read("y")}
          return %y : $F
        }}
        func.func private @bump(%v: $R) -> $F {{
          {constant("one", 1.0)}
          "tf.AssignAddVariableOp"(%v, %one) : ($R, $F) -> ()
          {read("y")}
          return %y : $F
        }}
        func.func private @bump_indirectly(%v: $R) -> $F {{
          {constant("yes", "true", "$B")}
          %y = "tf.If"(%yes, %v) {{then_branch = @bump, else_branch = @get, is_stateless = false}} : ($B, $R) -> $F
          return %y : $F
        }}
        func.func private @seven(%v: $R) -> $F {{
          {constant("y", 7.0)}
          return %y : $F
        }}"""
    return main(variable("v", 5.0) + body, rest=callees)


SUM = '%y = "tf.AddV2"(%a, %b) : ($F, $F) -> $F'
ADD_ONE = constant("one", 1.0) + '"tf.AssignAddVariableOp"(%v, %one) : ($R, $F) -> ()\n'
THREE_TIMES = f"""{constant("zero", 0, "$I")}{constant("step", 1, "$I")}{constant("end", 3, "$I")}
    %loop:2 = "tf.WhileRegion"(%zero, %v_0) ({{
      ^bb0(%i: $I, %last: $F):
        %more = "tf.Less"(%i, %end) : ($I, $I) -> $B
        "tf.Yield"(%more) : ($B) -> ()
      }}, {{
      ^bb0(%i: $I, %last: $F):
        %next = "tf.AddV2"(%i, %step) : ($I, $I) -> $I
        {call("a", "bump")}
        "tf.Yield"(%next, %a) : ($I, $F) -> ()
    }}) {{is_stateless = false}} : ($I, $F) -> ($I, $F)
    %y = "tf.Identity"(%loop#1) : ($F) -> $F"""


def graph(nodes, fetch="%out : $F", before="", after='%y = "tf.Identity"(%g) : ($F) -> $F'):
    return main(f"{before}%g = tf_executor.graph {{\n{nodes}\ntf_executor.fetch {fetch}\n}}\n{after}")


def unfetched(op, nodes='%out, %c0 = tf_executor.island wraps "tf.Identity"(%v_0) : ($F) -> $F', fetch="%out : $F"):
    return graph(f"{nodes}\n{op}", fetch, variable("v", 5.0), read("y"))


UNFETCHED_WRITE = '%c1 = tf_executor.island wraps "tf.AssignAddVariableOp"(%v, %out) : ($R, $F) -> ()'
SWITCH = """%x, %c0 = tf_executor.island wraps "tf.Const"() {value = dense<3.0> : $F} : () -> $F
    %p, %c1 = tf_executor.island wraps "tf.Const"() {value = dense<false> : $B} : () -> $B
    %no, %yes, %c2 = tf_executor.Switch %x, %p : $F
    %k, %c3 = tf_executor.island wraps "tf.Const"() {value = dense<2.0> : $F} : () -> $F
    %then, %c4 = tf_executor.island wraps "tf.Mul"(%yes, %k) : ($F, $F) -> $F
"""


def branches(otherwise):
    return f"""{SWITCH}%else, %c5 = tf_executor.island wraps "tf.AddV2"(%no, {otherwise}) : ($F, $F) -> $F
        %out, %which, %c6 = tf_executor.Merge %then, %else : $F"""


def momentum(accumulator):
    return f"""{constant("half", 0.5)}{constant("grad", 1.0)}
        "tf.ResourceApplyMomentum"(%v, {accumulator}, %half, %grad, %half) : ($R, $R, $F, $F, $F) -> ()\n"""


def ftrl(l2):
    return f"""{variable("v", 5.0)}{variable("accum", 0.0)}{variable("linear", 0.0)}
        {constant("zero", 0.0)}{constant("rate", 0.1)}{constant("l2", l2)}{constant("power", -0.5)}
        "tf.ResourceApplyFtrl"(%v, %accum, %linear, %zero, %rate, %zero, %l2, %power)
          : ($R, $R, $R, $F, $F, $F, $F, $F) -> ()
        {read("y")}"""


def scatter(type):
    return f"""{variable("v", [1.0, 2.0], "$W", "$V")}{constant("rows", [1, 1], "tensor<2xi32>")}
        {constant("update", 5.0, type)}
        "tf.ResourceScatterAdd"(%v, %rows, %update) : ($W, tensor<2xi32>, {type}) -> ()
        {read("y", "$W", "$V")}"""


def scaled_convolution(scale):
    return f"""{opaque("x", [[[[3.0, 1.0]]]], "$X")}
        %w = arith.constant dense<[[[[1.0], [-1.0]]]]> : tensor<1x1x2x1xf32>
        %s = arith.constant dense<{scale}> : tensor<1xf32>
        %c = "tf.Conv2D"(%x, %w) {{padding = "VALID", strides = [1, 1, 1, 1]}} : ($X, tensor<1x1x2x1xf32>) -> $Y
        %y = "tf.Mul"(%c, %s) : ($Y, tensor<1xf32>) -> $Y"""


def twice(inner, outer, type):
    return f'%t = "tf.{inner}"(%x) : ({type}) -> {type}\n%y = "tf.{outer}"(%t) : ({type}) -> {type}'


TRUNCATED = """%root = "tf.Sqrt"(%z) : ($F) -> $F
    %y = "tf.TruncateDiv"(%x, %root) : ($F, $F) -> $F"""
SPECTRUM = "tensor<?xcomplex<f32>>"
FFT = f"""%z = "tf.Cast"(%x) : (tensor<4xf32>) -> tensor<4xcomplex<f32>>
    %y = "tf.FFT"(%z) : (tensor<4xcomplex<f32>>) -> {SPECTRUM}"""
ONLY_ISLAND = """%c = tf_executor.island wraps "tf.AssignAddVariableOp"(%v, %v_0) : ($R, $F) -> ()"""
PASS_TWICE = "func.call @step(%v, %v) : ($R, $R) -> ()\n"
STEP = f"func.func private @step(%v: $R, %w: $R) {{\n{momentum('%w')}return\n}}"
COARSEN, LIFT = "tf-executor-island-coarsening", "tf-executor-to-functional-conversion"
DECOMPOSE = "tf-device-decompose-resource-ops"

HAZARDS = {
    "negate_comparison": Hazard(
        "canonicalize", "NaN", True, main(opaque("x", "0x7FC00000") + opaque("z", 1.0) + negated("Less", "$F"), "$B")
    ),
    "log_of_softmax": Hazard(
        "canonicalize",
        "-inf",
        [0, -math.inf],
        main(opaque("x", [0.0, -200.0], "$V") + twice("Softmax", "Log", "$V"), "$V"),
    ),
    "truncate_division_by_root": Hazard(
        "canonicalize", "truncated", 3, main(opaque("x", 7.0) + opaque("z", 4.0) + TRUNCATED)
    ),
    "cancel_integer_reciprocals": Hazard(
        "canonicalize", "reciprocals", None, main(opaque("x", 5, "$I") + twice("Reciprocal", "Reciprocal", "$I"), "$I")
    ),
    "real FFT": Hazard("tf-optimize", "RFFT", [4, 0, 0, 0], main(opaque("x", 1.0, "tensor<4xf32>") + FFT, SPECTRUM)),
    "infinite scale": Hazard("tf-optimize", "infinite", math.inf, main(scaled_convolution("0x7F800000"), "$Y")),
    "call erased": Hazard("canonicalize", "erased", 6, with_callees(call("a", "bump") + read("y"))),
    "call erased by cse": Hazard(
        "cse", "erased", 6, with_callees(call("a", "bump_indirectly", "LegacyCall") + read("y"))
    ),
    "calls merged": Hazard("cse", "merged", 13, with_callees(call("a", "bump") + call("b", "bump") + SUM)),
    "reading calls merged": Hazard(
        "cse", "merged", 11, with_callees(call("a", "get") + ADD_ONE + call("b", "get") + SUM)
    ),
    "reads merged across a call": Hazard(
        "cse",
        "across",
        12,
        with_callees(
            read("first") + call("a", "bump") + read("b") + '"tf.Print"(%first, %first) : ($F, $F) -> $F\n' + SUM
        ),
    ),
    "call hoisted": Hazard("loop-invariant-code-motion", "loop", 8, with_callees(THREE_TIMES)),
    "call hoisted with reads": Hazard("tf-hoist-loop-invariant", "loop", 8, with_callees(THREE_TIMES)),
    "call left unordered": Hazard(
        "tf-dialect-to-executor-v2", "control edge", 6, with_callees(call("a", "bump") + read("y"))
    ),
    "live op in a dead island": Hazard(COARSEN, "Switch", 5, graph(branches("%k"))),
    "dead fetched control": Hazard(COARSEN, "Switch", 3, graph(SWITCH, "%x, %c4 : $F, !tf_executor.control")),
    "unfetched node merged": Hazard(COARSEN, "no fetch", 5, unfetched(UNFETCHED_WRITE)),
    "unfetched node lifted": Hazard(LIFT, "no fetch", 5, unfetched(UNFETCHED_WRITE)),
    "unfetched island unwrapped": Hazard("canonicalize", "no fetch", 5, unfetched(ONLY_ISLAND, "", "%v_0 : $F")),
    "shared slots": Hazard(DECOMPOSE, "two slots", 1.5, main(variable("v", 1.0) + momentum("%v") + read("y"))),
    "slots shared by a caller": Hazard(
        DECOMPOSE, "two slots", 1.5, main(variable("v", 1.0) + PASS_TWICE + read("y"), rest=STEP)
    ),
    "empty accumulator": Hazard(DECOMPOSE, "NaN", 0, main(ftrl(0.0))),
    "scalar scatter": Hazard(DECOMPOSE, "XLA", [1, 12], main(scatter("$F"), "$V")),
}

FROM_INTEGER = '%x = "tf.Cast"(%i) : ($I) -> $F\n' + constant("z", 1.0)
HARMLESS = {
    "integers compared": ("canonicalize", main(negated("Less", "$I"), "$B", "%x: $I, %z: $I")),
    "floats tested for equality": ("canonicalize", main(negated("Equal", "$F"), "$B", "%x: $F, %z: $F")),
    "floats that are not NaN": ("canonicalize", main(FROM_INTEGER + negated("Less", "$F"), "$B", "%i: $I")),
    "finite scale": ("tf-optimize", main(scaled_convolution(2.0), "$Y")),
    "pure calls": ("cse", with_callees(call("a", "seven") + call("b", "seven") + call("unused", "seven") + SUM)),
    "constant of one branch": (COARSEN, graph(branches("%no"))),
    "separate slots": (DECOMPOSE, main(variable("v", 1.0) + variable("w", 1.0) + momentum("%w") + read("y"))),
    "positive l2": (DECOMPOSE, main(ftrl(0.5))),
    "whole rows scattered": (DECOMPOSE, main(scatter("$V"), "$V")),
}
