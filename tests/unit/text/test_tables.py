import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tfx_opt.text.tables import builtin_tables

ROOT = Path(__file__).parents[3]
GRAPH = """
func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = tf_executor.graph {
    %one, %c0 = tf_executor.island wraps "tf.Const"() {value = dense<1.0> : tensor<2xf32>} : () -> tensor<2xf32>
    %sum, %c1 = tf_executor.island wraps "tf.AddV2"(%x, %one) : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
    %v, %c2 = tf_executor.island wraps "tf.VarHandleOp"() : () -> tensor<!tf_type.resource<tensor<2xf32>>>
    tf_executor.fetch %sum : tensor<2xf32>
  }
  return %0 : tensor<2xf32>
}
"""
PLUGIN = """
from tfx_opt.ir.dialect import Dialect

TOY = Dialect("toy")
TOY.op("show", operands="x")
TOY.syntax("show", "`<` $x `as` type($x) `>`")
"""
TOY_TEXT = "func.func @f(%x: i1) {\n toy.show<%x as i1>\n return\n}"
COMMAND = "from tfx_opt.cli.opt import main; main()"


def run(text, *flags, folder=ROOT, **environment):
    """What tfx-opt prints, and the modules that it imported."""
    command = [sys.executable, "-v", "-c", COMMAND, *flags]
    done = subprocess.run(command, input=text, capture_output=True, text=True, cwd=folder, env=os.environ | environment)
    assert done.returncode == 0, done.stderr
    return done.stdout, set(re.findall(r"^import '([\w.]+)'", done.stderr, re.MULTILINE))


def test_the_grammar_has_only_these_conflicts():
    """Lark settles each by shifting, so the first location after a wrapped op is that op's own."""
    assert builtin_tables().conflicts == [
        "'loc' may continue or follow `op: 'tf_executor.island' 'wraps' generic_op`",
        "'loc' may continue or follow `op: 'tf_executor.island' control_inputs 'wraps' generic_op`",
        "'loc' may continue or follow `op: 'tfl.control_node' 'controls' generic_op`",
        "'loc' may continue or follow `op: 'tfl.control_node' control_inputs 'controls' generic_op`",
        "'loc' may continue or follow `placed_op: wrapper_line`",
    ]


@pytest.mark.parametrize("op", ["stablehlo.constant dense<1> : tensor<i8>", "stablehlo.iota dim = 0 : tensor<2xi8>"])
def test_the_rules_that_tf_files_do_without_are_added_when_needed(op):
    assert len(builtin_tables(whole=False).formats) < len(builtin_tables().formats) / 2
    printed, _ = run(f"%0 = arith.constant 1 : i8\n%1 = {op}")
    assert op in printed


def test_a_small_tf_file_imports_no_other_dialect():
    printed, modules = run(GRAPH)
    assert '"tf.AddV2"' in printed
    assert {name.split(".")[2] for name in modules if name.startswith("tfx_opt.dialects.")} == {"builtin", "func", "tf"}


def test_a_plugins_tables_are_compiled_once(tmp_path):
    (tmp_path / "toy.py").write_text(PLUGIN)
    runs = [run(TOY_TEXT, f"--load-pass-plugin={tmp_path / 'toy.py'}", XDG_CACHE_HOME=str(tmp_path)) for _ in range(2)]
    assert all("toy.show<%arg0 as i1>" in printed for printed, _ in runs)
    assert ["lark" in modules for _, modules in runs] == [True, False]


def test_an_installed_plugins_syntax_is_read(tmp_path):
    (tmp_path / "toy.py").write_text(PLUGIN)
    (info := tmp_path / "toy-1.0.dist-info").mkdir()
    (info / "METADATA").write_text("Name: toy\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("[tfx_opt.passes]\ntoy = toy\n")
    assert "toy.show<%arg0 as i1>" in run(TOY_TEXT, PYTHONPATH=str(tmp_path))[0]


def test_a_wheel_needs_neither_lark_nor_a_cache(tmp_path):
    pytest.importorskip("hatchling")
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    (wheel,) = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "site")
    (cache := tmp_path / "cache").mkdir(mode=0o500)
    text = GRAPH + "func.func @g() {\n %0 = arith.constant 1 : i8\n return\n}"
    printed, modules = run(text, folder=tmp_path / "site", XDG_CACHE_HOME=str(cache))
    assert printed == run(text)[0]
    assert "tfx_opt.text.tables" in modules and "lark" not in modules
    assert not list(cache.iterdir())
