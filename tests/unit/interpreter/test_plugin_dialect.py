"""A dialect that the package knows nothing of is run, checked and folded."""

import io
import subprocess
import sys

import numpy as np
import pytest

import tfx_opt
from tfx_opt import (
    Branch,
    Call,
    DiagnosticError,
    Dialect,
    Loop,
    SemanticsError,
    Type,
    check_pipeline,
    module_pass,
    parse,
    parse_type,
    run,
    run_pipeline,
    to_text,
)
from tfx_opt.cli.run_display import show_values
from tfx_opt.interpreter.archives import Archive, write_archive
from tfx_opt.ir import F32, Attribute, FunctionType, IntegerType, TensorType
from tfx_opt.ir.spec import CONSTANT, PURE, SIZED_OPERANDS, TERMINATOR, AttrConstraint, AttrSpec
from tfx_opt.ir.storage import Quantized
from tfx_opt.ir.types import TokenType
from tfx_opt.kernels.operands import Real

SIM = Dialect("sim", constant="sim.constant")
ANY_VALUE = AttrSpec("value", AttrConstraint("anything", lambda _: True))
SIM.op("constant", results="y", attributes=[ANY_VALUE], traits=[CONSTANT, PURE])
SIM.op("add less real_add", operands="x y", results="z", traits=[PURE])
SIM.op("affine", operands="x rest...", results="y", traits=[PURE])
SIM.op("clip", operands="x low... high...", results="y", traits=[PURE, SIZED_OPERANDS])
SIM.op("pair sum", operands="xs...", results="y", traits=[PURE])
SIM.op("swap shift", operands="x", results="y", traits=[PURE])
SIM.op("send", operands="x token", results="token2 y")
SIM.op("yield", operands="xs...", traits=[TERMINATOR, PURE])
SIM.op("reduce", operands="x start", results="y", regions="body")
SIM.op("loop", operands="xs...", results="ys...", regions="condition body")
SIM.op("if", operands="flag xs...", results="ys...", regions="then else")
SIM.op("call", operands="xs...", results="ys...", attributes={"target": tfx_opt.Attribute})
SIM.op("switch", operands="xs...", results="ys...", attributes={"cases": tfx_opt.Attribute})
SIM.implement("loop", Loop(condition=0, body=1))
SIM.implement("if", Branch())
SIM.implement("switch", Branch("cases", by_index=True))
SIM.implement("call", Call("target"))


class Vector(Type):
    def __init__(self, length):
        self.length = length

    def spell(self, show):
        return f"!sim.vector<{self.length}>"

    @property
    def stored_as(self):
        return TensorType((self.length,), F32)


class Fixed(Type):
    def __init__(self, scale, zero_point=0, axis=None):
        self.meaning = Quantized(IntegerType(8), scale, zero_point, axis)

    def spell(self, show):
        return f"!sim.fixed<{self.meaning.scale}>"

    @property
    def stored_as(self):
        return self.meaning


class Offset(Attribute):
    def __init__(self, by):
        self.by = by

    def spell(self, show):
        return f"#sim.offset<{self.by}>"


@SIM.kernel("add")
def add(x, y):
    return x + y


@SIM.kernel("less")
def less(x: np.ndarray, y: np.ndarray):
    return x < y


@SIM.kernel("real_add")
def real_add(x: Real, y: Real):
    return x + y


@SIM.kernel("affine")
def affine(x, bias: np.ndarray | None):
    return 2 * x if bias is None else 2 * x + bias


@SIM.kernel("clip")
def clip(x, low=None, high=None):
    return np.clip(x, low, high)


@SIM.kernel("pair")
def pair(*members):
    return members


@SIM.kernel("sum")
def total(xs: list):
    return sum(xs)


@SIM.kernel("swap")
def swap(members: tuple):
    return members[::-1]


@SIM.kernel("shift")
def shift(x, *, offset):
    return x + offset.by


@SIM.kernel("send")
def send(x, token):
    return x


@SIM.kernel("reduce")
def reduce(x, start, *, body):
    for element in x.flat:
        start = body(start, element)
    return start


def retype(module, change):
    for op in module.walk():
        for value in [*op.results, *[each for region in op.regions for each in region.entry.arguments]]:
            value.set_type(change(value.type))
    for function in module.walk("func.func"):
        types = [tuple(map(change, side)) for side in (function.type.inputs, function.type.results)]
        function.set_attr("function_type", FunctionType(*types))


def module_of(signature, body, own=None):
    """`own` gives the types that stand in place of some that the text has."""
    module = parse(
        f"func.func @main{signature} {{\n{body}\n}}".replace("T", "tensor<f32>").replace("V", "tensor<2xf32>")
    )
    replacements = {parse_type(text): type for text, type in (own or {}).items()}
    retype(module, lambda type: replacements.get(type, type))
    return module


def values(module, *inputs):
    return [result.tolist() for result in run(module, list(inputs)).results]


def test_a_loop_and_a_branch_run_by_their_interfaces():
    module = module_of(
        "(%x: T, %end: T) -> T",
        """%y = "sim.loop"(%x) ({
        ^bb0(%a: T):
          %more = "sim.less"(%a, %end) : (T, T) -> tensor<i1>
          "sim.yield"(%more) : (tensor<i1>) -> ()
        }, {
        ^bb0(%a: T):
          %b = "sim.add"(%a, %a) : (T, T) -> T
          "sim.yield"(%b) : (T) -> ()
        }) : (T) -> T
        %grew = "sim.less"(%x, %y) : (T, T) -> tensor<i1>
        %z = "sim.if"(%grew, %y) ({
        ^bb0(%a: T):
          "sim.yield"(%a) : (T) -> ()
        }, {
        ^bb0(%a: T):
          "sim.yield"(%end) : (T) -> ()
        }) : (tensor<i1>, T) -> T
        return %z : T""",
    )
    assert values(module, 3, 20) == [24]
    assert values(module, 30, 20) == [20]


def test_functions_are_called_by_the_interfaces():
    module = parse("""
      func.func @main(%i: i32, %x: f32) -> f32 {
        %y = "sim.switch"(%i, %x) {cases = [@same, @twice]} : (i32, f32) -> f32
        %z = "sim.call"(%y) {target = @twice} : (f32) -> f32
        return %z : f32
      }
      func.func private @same(%x: f32) -> f32 { return %x : f32 }
      func.func private @twice(%x: f32) -> f32 {
        %y = "sim.sum"(%x, %x) : (f32, f32) -> f32
        return %y : f32
      }""")
    assert [values(module, index, 1) for index in (0, 1, 7)] == [[2], [4], [4]]


def test_a_condition_has_one_element_unless_its_dialect_says_otherwise():
    body = """"sim.if"(%p) ({ "sim.yield"() : () -> () }, { "sim.yield"() : () -> () }) : (tensor<2xi1>) -> ()"""
    with pytest.raises(DiagnosticError, match="needs a condition with one element, but got 'tensor<2xi1>'"):
        run(module_of("(%p: tensor<2xi1>)", body + "\nreturn"))


OPTIONAL = """%none = "sim.constant"() {value} : () -> none
    %a = "sim.affine"(%x) : (T) -> T
    %b = "sim.affine"(%x, %none) : (T, none) -> T
    %c = "sim.affine"(%x, %k) : (T, T) -> T
    %d = "sim.clip"(%x, %k) {operandSegmentSizes = array<i32: 1, 0, 1>} : (T, T) -> T
    %e = "sim.clip"(%x, %k) {operandSegmentSizes = array<i32: 1, 1, 0>} : (T, T) -> T
    return %a, %b, %c, %d, %e : T, T, T, T, T"""


def test_an_optional_operand_may_be_absent_or_none_or_an_empty_segment():
    assert values(module_of("(%x: T, %k: T) -> (T, T, T, T, T)", OPTIONAL), 5, 1) == [10, 10, 11, 1, 5]


def test_ops_on_constants_fold_by_their_kernels():
    constants = """%x = "sim.constant"() {value = dense<5.0> : T} : () -> T
        %k = "sim.constant"() {value = dense<1.0> : T} : () -> T\n"""
    module = module_of("() -> (T, T, T, T, T)", constants + OPTIONAL)
    run_pipeline(module, "canonicalize")
    assert {op.name for op in module.walk()} - {"builtin.module", "func.func", "func.return"} == {"sim.constant"}
    assert values(module) == [10, 10, 11, 1, 5]


@pytest.mark.parametrize(
    ("type", "value", "folded"),
    [("i8", "100", "-56 : i8"), ("bf16", "1.5", "3.000000e+00 : bf16"), ("V", "dense<[1.0, 2.0]>", "4.000000e+00]>")],
)
def test_scalars_and_own_types_fold(type, value, folded):
    body = f"""%x = "sim.constant"() {{value = {value} : {type}}} : () -> {type}
        %y = "sim.add"(%x, %x) : ({type}, {type}) -> {type}
        return %y : {type}"""
    module = module_of(f"() -> {type}", body, {"tensor<2xf32>": Vector(2)})
    assert check_pipeline(module, "canonicalize", strict=True)["main"].passes == 1
    assert folded in to_text(module) and "sim.add" not in to_text(module)


def test_a_region_is_a_function_that_sees_the_values_around_it():
    body = """%y = "sim.reduce"(%x, %k) ({
        ^bb0(%a: T, %b: T):
          %c = "sim.sum"(%a, %b, %k) : (T, T, T) -> T
          "sim.yield"(%c) : (T) -> ()
        }) : (V, T) -> T
        return %y : T"""
    assert values(module_of("(%x: V, %k: T) -> T", body), [1, 2], 10) == [33]


def test_tuples_are_given_made_up_saved_and_given_again():
    body = """%s = "sim.swap"(%t) : (tuple<T, V>) -> tuple<V, T>
        %p = "sim.pair"(%s, %x) : (tuple<V, T>, T) -> tuple<tuple<V, T>, T>
        return %p : tuple<tuple<V, T>, T>"""
    module = module_of("(%t: tuple<T, V>, %x: T) -> tuple<tuple<V, T>, T>", body)
    write_archive(file := io.BytesIO(), {"in0": (np.array(1.0), np.array([2.0, 3.0])), "in1": np.array(4.0)})
    for inputs in ([(1, [2, 3]), 4], Archive(file.getvalue(), "in.npz")):
        (((vector, first), last),) = run(module, inputs).results
        assert (vector.tolist(), first, last) == ([2, 3], 1, 4)
    assert check_pipeline(module, "cse", strict=True)["main"].trials == 3
    with pytest.raises(DiagnosticError, match="takes a tuple of 2"):
        run(module, [(1,), 4])


def test_a_token_needs_no_input_and_no_result():
    body = """%u, %y = "sim.send"(%x, %t) : (T, i7) -> (i7, T)
        return %y, %u : T, i7"""
    module = module_of("(%x: T, %t: i7) -> (T, i7)", body, {"i7": TokenType("!sim.token")})
    assert run(module, [2.0]).results[0] == 2
    assert check_pipeline(module, "cse", strict=True)["main"].trials == 3


def test_a_structured_attribute_arrives_as_it_is():
    module = module_of("(%x: T) -> T", '%y = "sim.shift"(%x) : (T) -> T\nreturn %y : T')
    next(iter(module.walk("sim.shift"))).set_attr("offset", Offset(3))
    assert values(module, 1) == [4]


def doubling(op, type):
    return module_of("(%x: V) -> V", f'%y = "sim.{op}"(%x, %x) : (V, V) -> V\nreturn %y : V', {"tensor<2xf32>": type})


def test_a_quantized_value_is_taken_as_stored_or_as_it_is_meant(capsys):
    type = TensorType((2,), Fixed(0.5, 10))
    assert values(doubling("add", type), [12, 30]) == [[24, 60]]
    assert values(doubling("real_add", type), [12, 100]) == [[14, 127]]
    assert values(doubling("real_add", type), [1.0, -0.25]) == [[14, 8]]
    assert values(doubling("real_add", TensorType((2,), Fixed((0.5, 2.0), (0, 1), 0))), [4.0, 4.0]) == [[16, 5]]
    show_values({"out0": np.array([14, 8], np.int8)}, {"out0": type})
    assert capsys.readouterr().out.split()[-5:] == ["tensor<2x!sim.fixed<0.5>>", "-1", "2", "2", "-1"]


def to_floats(module):
    """Gives every value of one of the dialect's types a plain one."""
    retype(module, lambda type: TensorType((2,), F32))


def forget_an_operand(module):
    """Makes each sum its first operand."""
    for op in module.walk("func.return"):
        op.set_operand(0, op.parent.arguments[0])


@pytest.fixture(autouse=True)
def passes(own_passes):
    module_pass("sim-to-floats")(to_floats)
    module_pass("sim-forget-an-operand")(forget_an_operand)


def test_an_own_type_is_seeded_and_compared_with_the_tensor_that_it_becomes():
    assert run(doubling("add", Vector(2))).results[0].shape == (2,)
    with pytest.raises(DiagnosticError, match=r"is 'tensor<3xf32>', but must be '!sim\.vector<2>'"):
        run(doubling("add", Vector(2)), [[1, 2, 3]])
    assert check_pipeline(doubling("add", Vector(2)), "sim-to-floats", strict=True)["main"].passes == 1
    with pytest.raises(SemanticsError, match="'sim-forget-an-operand' changed"):
        check_pipeline(doubling("add", Vector(2)), "sim-to-floats,sim-forget-an-operand")


def test_quantized_results_are_compared_by_what_they_mean():
    type, inputs = TensorType((2,), Fixed(0.5, 10)), {"in0": [12, 30]}
    assert check_pipeline(doubling("real_add", type), "sim-to-floats", inputs=inputs, strict=True)["main"].passes == 1
    with pytest.raises(SemanticsError, match=r"result #0 is 2\.0 instead of 7\.0"):
        check_pipeline(doubling("add", type), "sim-to-floats", inputs=inputs)
    with pytest.raises(SemanticsError):
        check_pipeline(doubling("real_add", type), "sim-forget-an-operand")


def test_a_mistake_in_a_kernel_is_refused_where_it_is_declared():
    with pytest.raises(TypeError, match=r"in the kernel of 'sim\.other': 'axis=0' cannot be an operand; attributes"):
        SIM.kernel("other")(lambda x, axis=0: x)


def test_a_run_without_tensorflow_ops_loads_none_of_its_execution():
    program = """if True:
        import sys, tfx_opt
        module = tfx_opt.parse("func.func @main(%x: f32) -> f32 { %y = arith.addf %x, %x : f32  return %y : f32 }")
        assert tfx_opt.run(module, [2]).results[0] == 4
        print(*[name for name in sys.modules if "tf.execution" in name or "tf.kernels" in name])
    """
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout == "\n"
