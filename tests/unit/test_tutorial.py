"""Follows docs/extend/pass.md, with the files and commands taken from the page itself."""

import re

from commands import posix_only, shell
from manual import ROOT, blocks

PAGE = ROOT / "docs/extend/pass.md"
pytestmark = posix_only


def test_the_tutorial(tmp_path):
    plugin, configuration, _ = blocks(PAGE, "python")
    (tmp_path / "square_products.py").write_text(plugin)
    (tmp_path / "lit.cfg.py").write_text(configuration)
    (test := tmp_path / "square_products.mlir").write_text(blocks(PAGE, "mlir")[0])
    run = shell("set -e\n" + "".join(blocks(PAGE, "sh")), tmp_path)
    assert run.returncode == 0, run.stdout + run.stderr
    assert re.findall(r'CHECK.*"(tf\.\w+)"', test.read_text()) == ["tf.Square", "tf.Cos"]

    (tmp_path / "square_products.py").write_text(plugin.replace("tf.Square", "tf.Abs"))
    run = shell("lit -v .", tmp_path)
    assert run.returncode == 1
    assert re.search(r"error: .*'square-products'", run.stdout)


def test_the_fold(tmp_path):
    (tmp_path / "folds.py").write_text(blocks(PAGE, "python")[-1])
    (tmp_path / "in.mlir").write_text(blocks(PAGE, "mlir")[0].replace("tf.Mul", "tf.Maximum"))
    for flag, left in (("", True), ("--load-pass-plugin=folds.py", False)):
        run = shell(f"tfx-opt in.mlir {flag} -canonicalize", tmp_path)
        assert run.returncode == 0, run.stderr
        assert ("tf.Maximum" in run.stdout) is left
