"""The dialect in examples/toy, loaded as its users would load it."""

import ast
import re
import subprocess

import numpy as np
import pytest
from commands import ENVIRONMENT
from manual import ROOT

import tfx_opt

TOY = ROOT / "examples/toy"
INPUTS = {"in0": [1, 2], "in1": [1, -1]}
END = [-11, -6]  # Four strides of -(1 + [2, 1]). After three, the vector is only 8.9 long.


def command(name, *flags, model="grow.mlir", plugin="toy.py"):
    words = [name, model, f"--load-pass-plugin={plugin}", *map(str, flags)]
    return subprocess.run(words, cwd=TOY, env=ENVIRONMENT, capture_output=True, text=True, check=False)


def ops_of_main(*passes):
    run = command("tfx-opt", *passes, "--check-strict")
    assert run.returncode == 0, run.stderr
    return " ".join(re.findall(r"(?:toy\.(?!vector)|tf\.|func\.(?=call))(\w+)", run.stdout.partition("@main")[2]))


def test_it_imports_only_public_names():
    imports = [node for node in ast.walk(ast.parse((TOY / "toy.py").read_text())) if isinstance(node, ast.ImportFrom)]
    assert [node.module for node in imports] == ["tfx_opt"]
    assert {alias.name for alias in imports[0].names} <= set(tfx_opt.__all__)


def test_its_syntax_reads_back(tmp_path):
    custom = command("tfx-opt").stdout
    assert "toy.while(%arg2 = %1) : !toy.vector<2> {" in custom
    assert command("tfx-opt", "--mlir-print-op-generic", "-o", tmp_path / "generic.mlir").returncode == 0
    assert command("tfx-opt", model=tmp_path / "generic.mlir").stdout == custom


@pytest.mark.parametrize(
    ("passes", "ops"),
    [
        (["-cse"], "negate negate while shorter yield call add yield"),
        (["-canonicalize"], "while shorter yield call add yield"),
        (["-inline"], "constant while shorter yield multiply add subtract yield"),
        (["-inline", "-loop-invariant-code-motion"], "constant multiply add while shorter yield subtract yield"),
        (["-inline", "-toy-to-tf"], "Const WhileRegion Square Const Sum Sqrt Const Less Yield Mul AddV2 Sub Yield"),
    ],
)
def test_passes_work_on_it_and_keep_its_results(passes, ops):
    assert ops_of_main(*passes) == ops


def test_it_runs(tmp_path):
    np.savez(tmp_path / "in.npz", **INPUTS)
    assert command("tfx-run", "--inputs", tmp_path / "in.npz", "-o", tmp_path / "out.npz").returncode == 0
    assert np.load(tmp_path / "out.npz")["out0"].tolist() == END


def test_it_becomes_a_graph_with_the_same_result(tmp_path):
    run = command("tfx-opt", "-inline", "-toy-to-tf", "-tf-dialect-to-executor-v2", "-o", tmp_path / "grow.pb")
    assert run.returncode == 0, run.stderr
    graph = tfx_opt.load(tmp_path / "grow.pb", outputs=["output_0"])
    assert tfx_opt.run(graph, list(INPUTS.values())).results[0].tolist() == END


def test_the_check_names_a_wrong_conversion(tmp_path):
    (wrong := tmp_path / "wrong.py").write_text((TOY / "toy.py").read_text().replace("tf.Mul", "tf.AddV2"))
    run = command("tfx-opt", "-inline", "-toy-to-tf", "--check-semantics", plugin=wrong)
    assert run.returncode == 1
    assert "the pass 'toy-to-tf' changed what @main computes" in run.stderr


@pytest.mark.parametrize(
    ("left_out", "flag", "warning"),
    [
        (', constant="toy.constant"', "-canonicalize", "names no `constant` op"),
        (", inlinable=True", "-inline", "@stride is not inlined"),
    ],
)
def test_a_dialect_that_says_too_little_is_told(tmp_path, left_out, flag, warning):
    (plugin := tmp_path / "terse.py").write_text((TOY / "toy.py").read_text().replace(left_out, ""))
    assert warning in command("tfx-opt", flag, plugin=plugin).stderr
