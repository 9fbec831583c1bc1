import glob
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tfx_opt import DiagnosticError
from tfx_opt.ir.locations import Source
from tfx_opt.tools.check_lint import lint
from tfx_opt.tools.check_update import updated

LIT = Path(__file__).parents[2] / "lit"
LLVM_FILECHECK = shutil.which("FileCheck") or max(glob.glob("/usr/lib/llvm-*/bin/FileCheck"), default=None)
CHECKERS = [[sys.executable, "-c", "from filecheck.main import main; raise SystemExit(main())"], [LLVM_FILECHECK]]
AWKWARD = """\
module attributes {tf.note = [[1]]} {}
func.func @f(%x: tensor<1xf32>, %i: index) -> f32 {
  %m = "tf.Const"() {value = dense<[[1, 2]]> : tensor<1x2xi32>, s = "%x {{ RUN: CHECK: }}"} : () -> tensor<1x2xi32>
  %c = arith.constant -1 : index
  %e = tensor.extract %x[%c] : tensor<1xf32>
  return %e : f32
}
"""


def update(path):
    path.write_text(updated(Source(path.read_text(), str(path)), timeout=60))
    return path.read_text()


def passes(checker, path, output, *flags):
    return subprocess.run([*checker, path, *flags], input=output, capture_output=True, check=False).returncode == 0


def opt(*arguments):
    command = [sys.executable, "-c", "from tfx_opt.cli.opt import main; main()", *arguments]
    return subprocess.run(command, capture_output=True, check=True).stdout


@pytest.mark.parametrize("checker", CHECKERS if LLVM_FILECHECK else CHECKERS[:1])
@pytest.mark.parametrize("name", ["", "dialects/custom-syntax.mlir", "dialects/tf/ops/tf_executor-syntax.mlir"])
def test_written_checks_pass_are_stable_and_can_fail(tmp_path, checker, name):
    body = (LIT / name).read_text() if name else AWKWARD.replace("RUN:", "RUN\\3A")
    lines = [line for line in body.splitlines(keepends=True) if not line.startswith("//")]
    (path := tmp_path / "it's $(a) test.mlir").write_text("// RUN: tfx-opt %s | FileCheck %s\n" + "".join(lines))
    path.write_text(path.read_text().replace("CHECK:", "CHECK\\3A"))
    assert update(path) == update(path)
    output = opt(path)
    assert passes(checker, path, output)
    assert not passes(checker, path, output.replace(b"%arg0:", b"%other:"))
    assert lint(Source(path.read_text())) == []


TWO_RUNS = """\
// RUN: tfx-opt %s | FileCheck %s --check-prefixes=CHECK,PLAIN
// RUN: tfx-opt %s -symbol-privatize=exclude=a -o %t
// RUN: FileCheck %s {} < %t
func.func @a() {{ return }}
// CHECK: stale
func.func @b() {{ return }}
"""


def test_runs_share_a_prefix_where_they_agree(tmp_path):
    (path := tmp_path / "test.mlir").write_text(TWO_RUNS.format("--check-prefixes=CHECK,HIDDEN"))
    labels = [line for line in update(path).splitlines() if "LABEL" in line or "stale" in line]
    assert labels == [
        "// CHECK-LABEL: func.func @a(",
        "// PLAIN-LABEL: func.func @b(",
        "// HIDDEN-LABEL: func.func private @b(",
    ]


def test_runs_that_cannot_share_their_only_prefix_are_refused(tmp_path):
    (path := tmp_path / "test.mlir").write_text(TWO_RUNS.format(""))
    with pytest.raises(DiagnosticError, match=r"test\.mlir:3:1: error: this RUN line prints something else"):
        update(path)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("// CHECK-NXT: a", "did you mean 'CHECK-NEXT'"),
        ("// CHEKC: a", "did you mean 'CHECK'"),
        ("// CHECK_NEXT: a", "did you mean 'CHECK-NEXT'"),
        ("// CHECK NEXT: a", "did you mean 'CHECK-NEXT'"),
        ("// CHECK-next: a", "did you mean 'CHECK-NEXT'"),
        ("// CHECK-LABEL func", "needs a colon"),
        ("// CHECK : a", "needs a colon"),
        ("// FOLD-NEXT: a", "no RUN line uses the prefix 'FOLD'"),
        ("// RUN: true | FileCheck %s -check-prefix LOST", "no directive has the prefix 'LOST'"),
    ],
)
def test_lint_finds(line, message):
    (problem,) = lint(Source(f"// RUN: tfx-opt %s | FileCheck %s\n// CHECK: module\n{line}\n"))
    assert (problem.position.line, message in problem.message) == (3, True)


def test_lint_leaves_prose_alone():
    text = "// RUN: a | FileCheck %s\n// Check that: it works.\n// Checks: none\n// TODO: more\n// CHECK-COUNT-12: a\n"
    assert lint(Source(text)) == []
