import numpy as np
import pytest
from random_graphs import check_on_random_graphs

from tfx_opt import DiagnosticError, parse, run, to_text
from tfx_opt.ir.diagnostics import handling_diagnostics
from tfx_opt.ir.verifier import verify

COUNT = """
func.func @main(%n: i32) -> (i32, i32) {
  %one = arith.constant 1 : i32
  %r:2 = scf.while (%i = %one) : (i32) -> (i32, i32) {
    %go = arith.cmpi slt, %i, %n : i32
    %square = arith.muli %i, %i : i32
    scf.condition(%go) %square, %i : i32, i32
  } do {
  ^bb0(%square: i32, %i: i32):
    %next = arith.addi %i, %one : i32
    scf.yield %next : i32
  }
  return %r#0, %r#1 : i32, i32
}"""


def function(body):
    return f"func.func @main(%flag: i1, %x: f32) {{\n{body}\nreturn\n}}"


def test_a_condition_may_pass_on_other_values_than_it_takes():
    assert list(run(parse(COUNT), [np.int32(4)]).results) == [16, 4]


def test_a_condition_may_pass_on_nothing():
    loop = """%yes = arith.constant true
    %no = arith.constant false
    scf.while (%go = %yes) : (i1) -> () { scf.condition(%go) } do { scf.yield %no : i1 }"""
    assert list(run(parse(function(loop)), [np.bool_(True), np.float32(1)]).results) == []


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("%y = scf.if %flag -> f32 { scf.yield %x : f32 }", "must have an else block"),
        ("scf.if %flag { scf.yield %x : f32 }", r"'then' region to give \(\), but it gives \(f32\)"),
        ("scf.if %flag { } else { scf.condition(%flag) }", "'else' region to terminate with 'scf.yield'"),
        ("scf.if %flag { ^a: scf.yield ^b: scf.yield }", "at most one block each"),
        ("scf.while : () -> () { } do { }", "'before' region to terminate with 'scf.condition'"),
        ("scf.while : () -> () { scf.condition(%flag) } do { ^a(%i: f32): scf.yield }", "'after' region to take"),
        ("scf.while (%a = %x) : () -> () { } do { }", "as many input types as operands"),
    ],
)
def test_a_faulty_op_is_refused(body, message):
    with pytest.raises(DiagnosticError, match=message):
        parse(function(body))


def test_a_faulty_op_in_generic_form_still_opens():
    said = []
    with handling_diagnostics(said.append):
        module = parse(function('"scf.if"(%x) ({ "scf.yield"() : () -> () }) : (f32) -> ()'))
        verify(module)
    assert [diagnostic.severity for diagnostic in said] == ["warning"]
    assert '"scf.if"(%arg1)' in to_text(module)


def test_an_op_that_becomes_faulty_is_refused():
    module = parse(to_text(parse(COUNT), generic=True))
    next(module.walk("scf.yield")).set_operands([])
    with pytest.raises(DiagnosticError, match="'after' region to give"):
        verify(module)


def test_the_conversion_keeps_the_results_of_random_graphs():
    check_on_random_graphs("convert-tf-control-flow-to-scf,canonicalize", "region")
