from __future__ import annotations

from enum import Flag
from typing import Literal

import pytest

import tfx_opt
from tfx_opt.ir import F32, Attribute, SymbolRefAttr, Type
from tfx_opt.ir.dialect import Dialect
from tfx_opt.ir.structured import Ints
from tfx_opt.text.parser import parse_attribute

KIT = Dialect("kit")
Access = Flag("Access", {"none": 0, "read": 1, "write": 2, "run": 4, "all": 7})


@KIT.type("token")
class Token:
    pass


@KIT.type("box", positional="content count")
class Box:
    content: Type
    count: int = 1
    access: Access = Access.none

    def verify(self):
        if self.count < 0:
            raise ValueError("the count is negative")


@KIT.attribute("options")
class Options:
    axes: Ints = ()
    scale: float = 0.0
    label: str | None = None
    fast: bool = False
    mode: Literal["index", "none"] = "none"
    extra: Attribute | None = None


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("!kit.token", Token()),
        ("!kit.box<f32>", Box(F32)),
        ("!kit.box<!kit.box<f32, 2>, access = read|run>", Box(Box(F32, 2), access=Access.read | Access.run)),
        ("!kit.box<f32, 0, access = all>", Box(F32, 0, Access(7))),
        ("#kit.options<>", Options()),
        ("#kit.options<scale = -0.000000e+00>", Options(scale=-0.0)),
        ("#kit.options<scale = 0x7FF8000000000000>", Options(scale=float("nan"))),
        ('#kit.options<axes = [1, -2], label = "a, >\\22">', Options([1, -2], label='a, >"')),
        (
            "#kit.options<fast = true, mode = index, extra = @f>",
            Options((), 0, None, True, "index", SymbolRefAttr("f")),
        ),
    ],
)
def test_fields_give_the_parser_the_printer_and_interning(text, value):
    parsed = parse_attribute(text)
    assert (parsed.value if text[0] == "!" else parsed) is value
    assert str(value) == text


@pytest.mark.parametrize(
    ("written", "printed"),
    [
        (
            "#kit.options< fast = true , // why, or not\n axes=[ ] ,scale=2>",
            "#kit.options<scale = 2.000000e+00, fast = true>",
        ),
        ("#kit<options<fast = false>>", "#kit.options<>"),
        ("!kit.box<(i1, i1) -> i1, count = 0x10>", "!kit.box<(i1, i1) -> i1, 16>"),
        ("#arith.fastmath<ninf, nnan>", "#arith.fastmath<nnan,ninf>"),
        ("#arith.fastmath<reassoc,nnan,ninf,nsz,arcp,contract,afn>", "#arith.fastmath<fast>"),
        ("#arith.overflow<nuw,nsw>", "#arith.overflow<nsw, nuw>"),
        (
            "#tf_type.version<producer=1,min_consumer=0,bad_consumers=[]>",
            "#tf_type.version<producer = 1, min_consumer = 0>",
        ),
    ],
)
def test_other_spellings_print_alike(written, printed):
    assert str(parse_attribute(written)) == printed


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("!kit.box", "'content' is missing"),
        ("!kit.box<f32, -1>", "the count is negative"),
        ("!kit.box<f32, 1, read>", "expected 'name = value', but found 'read'"),
        ("!kit.box<f32, access = fly>", "expected one of none, read, write, run, all"),
        ("!kit.box<3>", "expected type"),
        ("!kit.crate", "the 'kit' dialect has no type '!kit.crate'"),
        ("#kit.options<fast = 1>", "expected true or false"),
        ("#kit.options<axes = 1>", "expected a list"),
        ("#kit.options<slow = true>", "no field 'slow'"),
        ("#kit.options<fast = true, fast = true>", "given twice"),
        ("#kit.options<> : i1", "takes no type"),
        ("!kit.box<" * 200 + "f32" + ">" * 200, "nested too deeply"),
    ],
)
def test_bad_fields_are_diagnosed(text, message):
    with pytest.raises(tfx_opt.DiagnosticError, match=r"^-:1:1: error") as raised:
        parse_attribute(text)
    assert message in str(raised.value)


def test_a_symbol_in_a_field_is_a_use():
    text = """func.func private @used()
    func.func private @unused()
    func.func @main() attributes {a = #kit.options<extra = @used>} { return }"""
    module = tfx_opt.parse(text)
    tfx_opt.run_pipeline(module, "symbol-dce")
    assert [op.symbol for op in module.body.ops] == ["used", "main"]
    assert Options(extra=SymbolRefAttr("a")).with_children([SymbolRefAttr("b")]) is Options(extra=SymbolRefAttr("b"))


def test_mistakes_in_python_are_refused_at_once():
    with pytest.raises(TypeError, match="'content' must be of type Type"):
        Box("f32")
    with pytest.raises(AttributeError, match="cannot be changed"):
        Box(F32).count = 2
    with pytest.raises(TypeError, match=r"in the declaration of '#kit\.bad': 'table' cannot be a"):

        @KIT.attribute("bad")
        class Bad:
            table: dict
