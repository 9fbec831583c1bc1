import glob
import shutil
import subprocess
from pathlib import Path

import pytest
from random_ir import RandomIR, structure

import tfx_opt
from tfx_opt.ir.locations import Source
from tfx_opt.text.parser import parse_module
from tfx_opt.text.sources import split

ROOT = Path(__file__).parents[3]
MLIR_OPT = shutil.which("mlir-opt") or next(iter(sorted(glob.glob("/usr/lib/llvm-2?/bin/mlir-opt"))), None)


@pytest.mark.parametrize("generic", [False, True])
@pytest.mark.parametrize("seed", range(60))
def test_parsing_undoes_printing(seed, generic):
    module = RandomIR(seed).module()
    text = tfx_opt.to_text(module, generic=generic, debug_info=True)
    assert structure(tfx_opt.parse(text)) == structure(module)


@pytest.mark.skipif(MLIR_OPT is None, reason="mlir-opt is not installed")
def test_mlir_opt_prints_our_generic_form_back_unchanged():
    ours = [tfx_opt.to_text(RandomIR(seed).module(), generic=True) for seed in range(60)]
    command = [MLIR_OPT, "--allow-unregistered-dialect", "--split-input-file", "--mlir-print-op-generic"]
    run = subprocess.run(command, input="// -----\n".join(ours), capture_output=True, text=True, check=True)
    assert [chunk.strip() for chunk in run.stdout.split("// -----\n")] == [text.strip() for text in ours]


def outcome(source, shortcuts):
    try:
        module = parse_module(source, allow_unregistered=True, shortcuts=shortcuts)
    except tfx_opt.DiagnosticError as error:
        return [(diagnostic.place, diagnostic.message) for diagnostic in error.diagnostics]
    return tfx_opt.to_text(module, generic=True, debug_info=True)


def test_shortcuts_change_nothing():
    paths = [path for path in sorted(ROOT.glob("tests/lit/**/*.mlir")) if "Output" not in path.parts]
    sources = [chunk for path in paths for chunk in split(Source(path.read_text(), path.name))]
    sources += [Source(tfx_opt.to_text(RandomIR(seed).module(), debug_info=True)) for seed in range(30)]
    sources += [Source(tfx_opt.to_text(RandomIR(seed).module(), generic=True)) for seed in range(30)]
    assert len(sources) > 100
    for source in sources:
        assert outcome(source, shortcuts=True) == outcome(source, shortcuts=False), source.name


@pytest.mark.parametrize(
    "spelling",
    [
        '%a, %b = "tf.Op"() {s = " loc("} : () -> (i1, i1)\n',
        '%a,%b="tf.Op"(){s=" loc("}:()->(i1,i1)',
        '%a, // first, %c\n %b = "tf.Op"() {s = " loc("} // why\n : () -> (i1,\n i1)\n',
        '%a:2 = "tf.\\4Fp"() {"s" = " loc("} : ()\n -> (i1, i1) // %d = \n',
    ],
)
def test_layout_does_not_matter(spelling):
    assert '%0:2 = "tf.Op"() {s = " loc("} : () -> (i1, i1)' in tfx_opt.to_text(tfx_opt.parse(spelling))


@pytest.mark.parametrize(
    "line",
    [
        '%a:2, %b = "tf.Op"(%x#0) : (i1) -> (i1, i1, i1) loc("here")',
        '%a = "tf.Op"(%x) : (i1) -> i1 // not loc("here")',
        '%a = "tf.Op"(%x) : (i1)\n -> i1',
        '%a, %c = tf_executor.island() wraps "tf.Op"(%x) : (i1) -> i1 loc("inner") loc("outer")',
        '%a, %c = tf_executor.island(%x) wraps "tf.Op"(%x) : (i1) -> i1',
        '%a = "tf.Op"(%x) ({\n "tf.In"() : () -> ()\n}, {\n}) : (i1) -> i1',
        '%a = "tf.Op"(%x) ({\n "tf.In"(%a) : (i1) -> ()\n}) {b} : (i1)\n -> i1',
        '"tf.Op"() <{b}> ({\n "tf.In"() : () -> ()\n}) : () -> ()',
        '%a = "tf.Op"(%x) ({\n}) : (i8) -> i1',
        '%x = "tf.Op"() ({\n}) : () -> i1',
        '%a:0, %b = "tf.Op"() : () -> i1',
        '%a:999999999 = "tf.Op"() : () -> i1',
        '%a = "tf.Op"(%x#1) : (i1) -> i1\nunknown.op',
        '%a = "tf.Op"(%x%x) : (i1, i1) -> i1',
        f'%a:19 = "tf.Op"() : () -> ({"tensor<i1>, " * 9}i8, {"tensor<2xi1>, " * 8}tensor<i8>)',
        f'%a:19 = "tf.Op"() : () -> ({"tensor<i1>, " * 9}tensor<i>, {"tensor<2xi1>, " * 8}tensor<i8>)',
        f'%a:8 = "tf.Op"() : () -> ({"tensor<i1>, " * 8}t)',
    ],
)
def test_whole_lines_read_as_their_tokens_do(line):
    body = f"tf_executor.graph {{\n{line}\n}}" if "wraps" in line else line
    source = Source(f"func.func @f(%x: i1) {{\n{body}\nreturn\n}}\n")
    assert outcome(source, shortcuts=True) == outcome(source, shortcuts=False)


WRAPPER = """\
%a = "tf.Out"(%x) ({
  %b = "tf.In"(%x) : (i1) -> i1
  "tf.End"(%b) : (i1) -> ()
}) : (i1) -> i1
"tf.Next"(%a) : (i1) -> ()
"""


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("", ""),
        ("%b", "%a"),
        ("%b", "%x"),
        ("%b =", "%b:2 ="),
        ("%b = ", ""),
        ('In"(%x)', 'In"(%b)'),
        ('In"(%x)', 'In"(%a)'),
        ('Out"(%x)', 'Out"(%b)'),
        ('Next"(%a)', 'Next"(%b)'),
        ("(%b) : (i1)", "(%b) : (i8)"),
        ("(%b) : (i1)", "(%b) : (i)"),
        ("(%b) : (i1) -> ()", "(%b) : (i1) -> ()\n}, {"),
        ("(%b) : (i1) -> ()", '(%b) : (i1) -> () loc("end")'),
        ('i1\n  "', 'i1 loc("inner")\n  "'),
        ('i1\n"', 'i1 loc("outer")\n"'),
        ("}) : (i1) ->", "}) {c} : (i1)\n ->"),
        ("}) : (i1)", "}) : (i8)"),
        ("}) :", "}) <{c}> :"),
        ('"tf.', '"func.'),
    ],
)
def test_an_op_around_two_lines_reads_as_its_tokens_do(old, new):
    source = Source(f"func.func @f(%x: i1) {{\n{WRAPPER.replace(old, new)}return\n}}\n")
    assert outcome(source, shortcuts=True) == outcome(source, shortcuts=False)


@pytest.mark.parametrize("opening", ['"tf.Op"() {a = ' + "[" * 5000, '"tf.Op"() ({' * 5000, "!t = " + "tuple<" * 5000])
def test_endless_nesting_is_refused(opening):
    with pytest.raises(tfx_opt.DiagnosticError, match="nested too deeply"):
        tfx_opt.parse(opening)


def test_colour_codes_are_named_as_the_cause():
    with pytest.raises(tfx_opt.DiagnosticError, match="colour codes"):
        tfx_opt.parse("\x1b[1mmodule\x1b[0m {}")


def test_aliases_that_double_and_double_are_refused():
    text = "#a0 = 1\n" + "".join(f"#a{i + 1} = [#a{i}, #a{i}]\n" for i in range(60))
    with pytest.raises(tfx_opt.DiagnosticError, match=r"^-:2\d:1: error: the alias '#a\d+' stands for over 16 MB"):
        tfx_opt.parse(text)


def test_a_huge_splat_stays_small():
    constant = "dense<1.000000e+00> : tensor<1000000x1000000xf32>"
    assert constant in tfx_opt.to_text(tfx_opt.parse(f'"tf.Op"() {{a = {constant}}} : () -> ()'))


def test_an_op_that_shares_a_verified_form_may_not_have_a_region():
    negation = '"tf.Neg"(%x) {}: (tensor<f32>) -> tensor<f32>\n'
    body = negation.format("") + negation.format('({\n"tf.NoOp"() : () -> ()\n}) ')
    [(_, message)] = outcome(Source(f"func.func @f(%x: tensor<f32>) {{\n{body}return\n}}\n"), shortcuts=True)
    assert message == "'tf.Neg' op requires zero regions"
