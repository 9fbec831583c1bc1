"""Follows docs/extend/pass.md, with the files and commands taken from the page itself."""

import os
import re
import subprocess
import sysconfig
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs/extend/pass.md").read_text()


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)


def shell(script, folder):
    environment = os.environ | {"PATH": sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]}
    return subprocess.run(
        ["bash", "-ec", script], cwd=folder, env=environment, capture_output=True, text=True, check=False
    )


def test_the_tutorial(tmp_path):
    plugin, configuration, _ = blocks("python")
    (tmp_path / "square_products.py").write_text(plugin)
    (tmp_path / "lit.cfg.py").write_text(configuration)
    (test := tmp_path / "square_products.mlir").write_text(blocks("mlir")[0])
    run = shell("".join(blocks("sh")), tmp_path)
    assert run.returncode == 0, run.stdout + run.stderr
    assert re.findall(r'CHECK.*"(tf\.\w+)"', test.read_text()) == ["tf.Square", "tf.Cos"]

    (tmp_path / "square_products.py").write_text(plugin.replace("tf.Square", "tf.Abs"))
    run = shell("lit -v .", tmp_path)
    assert run.returncode == 1
    assert re.search(r"error: .*'square-products'", run.stdout)


def test_the_fold(tmp_path):
    (tmp_path / "folds.py").write_text(blocks("python")[-1])
    (tmp_path / "in.mlir").write_text(blocks("mlir")[0].replace("tf.Mul", "tf.Maximum"))
    for flag, left in (("", True), ("--load-pass-plugin=folds.py", False)):
        run = shell(f"tfx-opt in.mlir {flag} -canonicalize", tmp_path)
        assert run.returncode == 0, run.stderr
        assert ("tf.Maximum" in run.stdout) is left
