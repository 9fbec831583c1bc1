"""The code on the pages about patterns and conversions does what they say."""

import subprocess

import pytest
from commands import ENVIRONMENT
from manual import ROOT, blocks

IMPORTS = "from tfx_opt import *\n"
TOY = """toy = Dialect("toy", closed=False)
toy.op("yield", operands="values...", traits=["IsTerminator"])
"""


@pytest.mark.parametrize(
    ("name", "prelude", "flags", "present", "absent"),
    [
        ("patterns", "", ["-fuse-scales", "--check-semantics"], "[[2.000000e+00, 1.600000e+01], [6.0", "tf.Mul"),
        ("conversion", TOY, ["-toy-to-tf"], '"tf.AddV2"(%arg2, %arg2) : (tensor<f32>, tensor<f32>)', "toy."),
    ],
)
def test_the_page_runs(tmp_path, name, prelude, flags, present, absent):
    page = ROOT / f"docs/extend/{name}.md"
    (tmp_path / "plugin.py").write_text("\n".join([IMPORTS, prelude, *blocks(page, "python")]))
    command = ["tfx-opt", "--load-pass-plugin", "plugin.py", *flags]
    done = subprocess.run(
        command, cwd=tmp_path, env=ENVIRONMENT, input=blocks(page, "mlir")[0], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert present in done.stdout and absent not in done.stdout
