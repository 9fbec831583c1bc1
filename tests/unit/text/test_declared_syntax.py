import re
import subprocess
import sys
from enum import Enum
from typing import Literal

import pytest
from manual import ROOT

import tfx_opt
from tfx_opt.ir import F32, I1, Attribute, ElementsAttr, SymbolRefAttr
from tfx_opt.ir.attributes import UnitAttr
from tfx_opt.ir.dialect import Dialect
from tfx_opt.ir.spec import SIZED_OPERANDS, TERMINATOR, RegionSpec
from tfx_opt.ir.structured import Ints
from tfx_opt.text.hooks import declared_syntax

DEMO = Dialect("demo")
Direction = Enum("Direction", "LT GT")


@DEMO.attribute("direction", positional="value", brackets=False)
class DirectionAttr:
    value: Direction


@DEMO.attribute("window")
class Window:
    sizes: Ints


DEMO.op("add mul", operands="lhs rhs", results="result")
DEMO.op("constant", results="result", attributes={"value": ElementsAttr})
DEMO.op("compare", operands="lhs rhs", results="result", attributes={"direction": DirectionAttr})
DEMO.op("concat", operands="inputs...", results="result", attributes={"dim": int})
DEMO.op(
    "pool",
    operands="input",
    results="result",
    attributes={
        "window": Window,
        "strides": Ints | None,
        "scale": float | None,
        "padding": Literal["same", "valid"] | None,
        "exact": UnitAttr | None,
    },
)
DEMO.op("note", attributes={"text": str, "callee": SymbolRefAttr, "on": bool, "any": Attribute})
DEMO.op("mode", attributes={"mode": Literal["up", "down"] | None})
DEMO.op("pair", operands="left... right...", attributes={"operandSegmentSizes": Attribute}, traits=[SIZED_OPERANDS])
DEMO.op("zip", operands="left... right...")
DEMO.op("yield", operands="values...", traits=[TERMINATOR])
DEMO.op("while", operands="inputs...", results="outputs...", regions="condition body", terminator="demo.yield")
DEMO.op("if", operands="test", regions=[RegionSpec("yes"), RegionSpec("no", False)], terminator="demo.yield")

DEMO.syntax("add mul", "$lhs `,` $rhs attr-dict `:` same-type")
DEMO.syntax("constant", "attr-dict $value", types={"result": "value"})
DEMO.syntax("compare", "$direction `,` $lhs `,` $rhs `:` type($lhs)", types={"rhs": "lhs", "result": I1})
DEMO.syntax("concat", "$inputs `,` `dim` `=` $dim attr-dict `:` functional-type(operands, results)")
DEMO.syntax(
    "pool",
    """$input `,` `window` `=` $window (`,` `strides` `=` $strides^)? (`,` `scale` `=` $scale^)?
    (`,` `padding` $padding^)? (`exact` $exact^)? attr-dict `:` type($input)""",
    types={"result": lambda input, window: input.with_shape(window.sizes)},
)
DEMO.syntax("note", "$text $callee $on `[` $any `]`")
DEMO.syntax("mode", "($mode^)?")
DEMO.syntax("pair zip", "`(` $left `)` `with` ` ` `(` $right `)` attr-dict", types={"left": F32, "right": F32})
DEMO.syntax("yield", "attr-dict ($values^ `:` type($values))?")
DEMO.syntax(
    "while",
    """`(` entry-arguments($inputs, $condition, $body) `)` `:` type($inputs) attr-dict-with-keyword
    $condition `do` $body""",
    types={"outputs": "inputs"},
)
DEMO.syntax("if", "$test $yes (`else` $no^)?", types={"test": I1})


def function(body):
    lines = "".join(f"    {line}\n" for line in body.strip("\n").split("\n"))
    return f"module {{\n  func.func @f(%arg0: f32, %arg1: i1, %arg2: tensor<4xf32>) {{\n{lines}    return\n  }}\n}}"


def reprint(text, **options):
    return tfx_opt.to_text(tfx_opt.parse(text), **options).strip()


LOOP = """
%0:2 = demo.while(%arg3 = %arg0, %arg4 = %arg1) : f32, i1 attributes {a} {
  demo.yield %arg4 : i1
} do {
  %1 = demo.add %arg3, %arg3 : f32
  demo.yield %1, %arg4 : f32, i1
}
"""


@pytest.mark.parametrize(
    ("body", "generic"),
    [
        ("%0 = demo.mul %arg0, %arg0 {a} : f32", '"demo.mul"(%arg0, %arg0) {a} : (f32, f32) -> f32'),
        ("%0 = demo.add %arg0, %arg1 : (f32, i1) -> f32", '"demo.add"(%arg0, %arg1) : (f32, i1) -> f32'),
        ("%0 = demo.constant dense<1> : tensor<i8>", "<{value = dense<1> : tensor<i8>}> : () -> tensor<i8>"),
        ("%0 = demo.compare GT, %arg0, %arg0 : f32", "<{direction = #demo<direction GT>}> : (f32, f32) -> i1"),
        ("%0 = demo.concat %arg0, %arg1, dim = -1 : (f32, i1) -> f32", "(%arg0, %arg1) <{dim = -1 : i64}>"),
        ("%0 = demo.pool %arg2, window = <sizes = [2]> : tensor<4xf32>", "(tensor<4xf32>) -> tensor<2xf32>"),
        (
            "%0 = demo.pool %arg2, window = <sizes = []>, strides = [1, 2], scale = 5.000000e-01, padding same exact"
            " : tensor<4xf32>",
            '<{exact, padding = "same", scale = 5.000000e-01 : f32, strides = array<i64: 1, 2>, window = #demo.window<',
        ),
        ('demo.note "a\\0A" @f::@g true[1 : i8]', '<{any = 1 : i8, callee = @f::@g, on = true, text = "a\\0A"}>'),
        ("demo.mode\ndemo.mode up\ndemo.mode", '"demo.mode"() : () -> ()\n    "demo.mode"() <{mode = "up"}>'),
        ("demo.pair() with (%arg0, %arg0)", "<{operandSegmentSizes = array<i32: 0, 2>}>"),
        ("demo.zip(%arg0) with (%arg0)", '"demo.zip"(%arg0, %arg0)'),
        ("demo.if %arg1 {\n}", '"demo.yield"() : () -> ()\n    }, {\n    })'),
        ("demo.if %arg1 {\n} else {\n^bb0(%arg3: i8):\n  demo.yield %arg3 : i8\n}", "^bb0(%arg3: i8):"),
        (LOOP, "}, {\n    ^bb0(%arg3: f32, %arg4: i1):"),
    ],
)
def test_a_format_reads_what_it_prints(body, generic):
    text = function(body)
    assert reprint(text) == text
    assert generic in reprint(text, generic=True)
    assert reprint(reprint(text, generic=True)) == text
    assert reprint(text + "\n// " + "long enough for the shortcuts " * 300) == text


@pytest.mark.parametrize(
    "body",
    [
        '%0 = "demo.constant"() <{value = dense<1> : tensor<i8>}> : () -> tensor<*xi8>',
        '%0 = "demo.compare"(%arg0, %arg1) <{direction = #demo<direction LT>}> : (f32, i1) -> i1',
        '%0 = "demo.compare"(%arg0, %arg0) <{direction = #demo<direction LT>}> {a} : (f32, f32) -> i1',
        '%0 = "demo.pool"(%arg0) <{window = #demo.window<sizes = [2]>}> : (f32) -> f32',
        '"demo.note"() <{any, callee = @f, on = true, text = "a" : i8}> : () -> ()',
        '%0 = "demo.while"(%arg0) ({\n^bb0(%arg3: i8):\n  demo.yield\n}, {\n  demo.yield\n}) : (f32) -> f32',
    ],
)
def test_an_op_that_its_format_cannot_express_prints_generically(body):
    assert reprint(function(body)) == function(body)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("%0 = demo.compare EQ, %arg0, %arg0 : f32", "custom op 'demo.compare' expected one of LT, GT, but found 'EQ'"),
        ("%0 = demo.add %arg0 : f32", "expected ',', but found ':'"),
        ("%0 = demo.add %arg0, %arg0 : (f32) -> f32", "2 operands present, but expected 1"),
        ("%0 = demo.pool %arg0, window = <sizes = []> : f32", "cannot derive the type of 'result' from 'f32'"),
        ("%0 = demo.concat dim = 1 {dim = 2} : () -> f32", "attribute 'dim' occurs more than once"),
        ("demo.zip() with (%arg0, %arg0)", "equally many"),
        ("%0 = demo.while(%a = %arg0) : f32, f32 {} do {}", "expected 1 operand type but had 2"),
    ],
)
def test_bad_text_is_an_error_at_the_op(body, message):
    with pytest.raises(tfx_opt.DiagnosticError, match=r"^-:3:\d+: error") as raised:
        tfx_opt.parse(function(body))
    assert message in str(raised.value)


@pytest.fixture
def faulty():
    dialect = Dialect("faulty")
    attributes = {"a": Attribute, "s": str | None, "k": Literal["or"] | None}
    dialect.op("op", operands="x rest...", results="y", attributes=attributes)
    return dialect


@pytest.mark.parametrize(
    ("format", "types", "message"),
    [
        ("$x `(` $rest `)` `:` type(operands)", {}, "the type of 'y' is unknown"),
        ("$x `(` $rest `)` `:` type($rest)", {"x": "y", "y": "x"}, "the type of 'x' is unknown"),
        ("$x `(` $rest `)` `:` type(operands) (`to` type($y)^)?", {}, "the type of 'y' is unknown"),
        ("$x `:` same-type", {}, "'rest'"),
        ("operands $x same-type", {}, "the operand 'x' is written twice"),
        ("operands $z", {}, "'$z' is no operand"),
        ("operands to same-type", {}, "'to' is no directive"),
        ("operands `i32` same-type", {}, "`i32` cannot be a literal"),
        ("($x^)? $rest same-type", {}, "only variadic operands"),
        ("operands same-type (`a` $a)?", {}, "marked with '^'"),
        ("operands same-type (`call` $a^)?", {}, "may begin the next op"),
        ("operands same-type ($k^)? attr-dict", {}, "cannot begin with 'or'"),
        ("operands same-type", {"y": lambda z: z}, "'z', which the op does not have"),
        ("operands type(", {}, "but found the end"),
    ],
)
def test_a_faulty_format_is_refused_when_declared(faulty, format, types, message):
    with pytest.raises(ValueError, match=r"in the syntax of 'faulty\.op'") as raised:
        faulty.syntax("op", format, types=types)
    assert message in str(raised.value)


@pytest.mark.parametrize("format", ["operands `:` same-type ($s^)?", "operands `with` $a `:` same-type"])
def test_an_ambiguous_format_is_an_error_at_its_declaration(faulty, format):
    faulty.syntax("op", format)
    expected = r"test_declared_syntax\.py:\d+:1: error: the syntax of 'faulty\.op' is ambiguous: .* may continue"
    with pytest.raises(tfx_opt.DiagnosticError, match=expected):
        tfx_opt.parse("")
    assert reprint(function(LOOP)) == function(LOOP)
    with pytest.raises(tfx_opt.DiagnosticError, match=expected):
        tfx_opt.parse("faulty.op")


def test_ops_with_one_format_share_a_rule_with_ours():
    assert len({declared_syntax(name).extension.rules for name in ("demo.add", "demo.mul", "arith.andi")}) == 1


def test_the_manuals_examples_run():
    examples = re.findall(r"```python\n(.*?)\n```", (ROOT / "docs/extend/syntax.md").read_text(), re.DOTALL)
    assert len(examples) > 1
    subprocess.run([sys.executable, "-c", "\n".join(examples)], check=True)
