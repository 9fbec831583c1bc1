"""Follows docs/writing-a-pass.md, with the files and commands taken from the page itself."""

import os
import re
import subprocess
import sysconfig
from pathlib import Path

import tfx_opt

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs/writing-a-pass.md").read_text()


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


def test_the_library_example(monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    exec(blocks("python")[-1], {})
    assert re.findall(r'"(tf\.\w+)"', capsys.readouterr().out) == ["tf.Const", "tf.MatMul", "tf.Relu"]


def test_the_page_lists_the_whole_api():
    assert [name for name in tfx_opt.__all__ if f"`{name}`" not in PAGE or not getattr(tfx_opt, name)] == []
