import subprocess
import sys

import numpy as np
import pytest
from random_graphs import FLAVOURS, check_on_random_graphs
from rule_graphs import RuleGraph

from tfx_opt import parse, run_pipeline, to_text
from tfx_opt.interpreter.running import run


@pytest.mark.parametrize("vague", [0.0, 0.3])
@pytest.mark.parametrize("pipeline", ["canonicalize{test-convergence}", "tf-broadcast-fold,tf-optimize"])
def test_rules_keep_values_and_shapes(pipeline, vague):
    changed = 0
    for seed in range(100):
        graph = RuleGraph(seed, vague=vague)
        module = parse(graph.text)
        text, expected = to_text(module), run(module, graph.inputs()).results
        run_pipeline(module, pipeline)
        changed += to_text(module) != text
        for actual, wanted in zip(run(module, graph.inputs()).results, expected, strict=True):
            assert actual.shape == wanted.shape, graph.text
            np.testing.assert_allclose(actual, wanted, rtol=1e-4, atol=1e-5, err_msg=graph.text)
    assert changed > 80


@pytest.mark.parametrize("flavour", FLAVOURS)
@pytest.mark.parametrize("pipeline", ["canonicalize", "tf-standard-pipeline{enable-inliner=true}"])
def test_random_programs_keep_their_results(pipeline, flavour):
    check_on_random_graphs(pipeline, flavour, seeds=range(3, 7))


@pytest.mark.parametrize("pipeline", ["tf-optimize", "tf-broadcast-fold", "tf-standard-pipeline{form-clusters=true}"])
def test_other_passes_keep_results(pipeline):
    check_on_random_graphs(pipeline, "region", seeds=range(4))


def test_a_run_that_evaluates_nothing_loads_neither_numpy_nor_other_families():
    text = """
    module attributes {tf.versions = {producer = 2474 : i32}} {
      func.func @f(%x: tensor<2xf32>) -> (tensor<*xf32>, tensor<1xi32>) {
        %two = "tf.Const"() {value = dense<2.0> : tensor<f32>} : () -> tensor<f32>
        %y = "tf.Mul"(%two, %x) : (tensor<f32>, tensor<2xf32>) -> tensor<*xf32>
        %shape = "tf.Shape"(%y) : (tensor<*xf32>) -> tensor<1xi32>
        return %y, %shape : tensor<*xf32>, tensor<1xi32>
      }
    }"""
    program = f"import sys, tfx_opt; tfx_opt.run_pipeline(tfx_opt.parse({text!r}), 'tf-standard-pipeline')"
    output = subprocess.check_output([sys.executable, "-c", f"{program}; print(*sys.modules)"], text=True).split()
    assert "tfx_opt.dialects.tf.rules.arithmetic" in output
    assert not {"numpy", "tfx_opt.dialects.tf.rules.upgrades", "tfx_opt.dialects.arith.rules"} & set(output)
