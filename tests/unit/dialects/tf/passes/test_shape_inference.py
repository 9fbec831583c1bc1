"""The types that tf-shape-inference gives, against the values that the interpreter then sees."""

import subprocess
import sys

import numpy as np
import pytest
from random_graphs import FLAVOURS, random_graph

from tfx_opt import parse, run_pipeline
from tfx_opt.interpreter.check import check_pipeline
from tfx_opt.interpreter.running import run
from tfx_opt.ir import I32, IntegerAttr
from tfx_opt.ir.types import shapes_are_compatible

VERSIONS = "module attributes {tf.versions = {producer = 1882 : i32}}"


def unranked_graph(seed, flavour):
    module = parse(random_graph(seed, flavour, unranked=True))
    module.set_attr("tf.versions", {"producer": IntegerAttr(1882, I32)})
    return module


def count_static(module):
    return sum(result.type.has_static_shape for op in module.walk() for result in op.results)


@pytest.mark.parametrize("flavour", FLAVOURS)
def test_an_inferred_shape_is_the_shape_at_run_time(flavour):
    gained = 0
    for seed in range(12):
        module = unranked_graph(seed, flavour)
        # The run comes first, so that what it sees cannot depend on the inferred types.
        seen = []
        run(module, seed=seed, observe=lambda value, array, seen=seen: seen.append((value, array)))
        before = count_static(module)
        run_pipeline(module, "tf-shape-inference")
        gained += count_static(module) - before
        for value, array in seen:
            if isinstance(array, np.ndarray):
                assert shapes_are_compatible(value.type.shape, array.shape), (seed, value, array.shape)
    assert gained > 50


@pytest.mark.parametrize("flavour", FLAVOURS)
def test_keeps_results(flavour):
    for seed in range(3):
        assert check_pipeline(unranked_graph(seed, flavour), "tf-shape-inference")["main"].is_complete


def test_a_long_chain_of_constants_needs_no_deep_stack():
    lines = ['%v0 = "tf.Const"() {value = dense<[3, 2]> : tensor<2xi32>} : () -> tensor<2xi32>']
    lines += [f'%v{n + 1} = "tf.Identity"(%v{n}) : (tensor<2xi32>) -> tensor<2xi32>' for n in range(3000)]
    lines += ['%y = "tf.Reshape"(%x, %v3000) : (tensor<6xf32>, tensor<2xi32>) -> tensor<*xf32>']
    body = "\n".join([*lines, "return %y : tensor<*xf32>"])
    module = parse(f"{VERSIONS} {{ func.func @main(%x: tensor<6xf32>) -> tensor<*xf32> {{ {body} }} }}")
    run_pipeline(module, "tf-shape-inference")
    assert module.body.first.type.results[0].shape == (3, 2)


def test_a_long_chain_of_calls_needs_no_deep_stack():
    def function(name, type, callee):
        attributes = f'{{f = @{callee}, config = "", config_proto = "", executor_type = ""}}'
        call = f'"tf.PartitionedCall"(%x) {attributes}' if callee else '"tf.Neg"(%x)'
        body = f"%y = {call} : ({type}) -> tensor<*xf32>\nreturn %y : tensor<*xf32>"
        return f"func.func @{name}(%x: {type}) -> tensor<*xf32> {{ {body} }}"

    functions = [function(f"f{n}", "tensor<*xf32>", f"f{n + 1}" if n < 300 else "") for n in range(301)]
    module = parse(f"{VERSIONS} {{ {function('main', 'tensor<7xf32>', 'f0')} {' '.join(functions)} }}")
    run_pipeline(module, "tf-shape-inference")
    assert {function.type.results[0].shape for function in module.body.ops} == {(7,)}


def test_loads_no_numpy_unless_it_folds():
    text = f"""{VERSIONS} {{ func.func @main(%x: tensor<2x3xf32>, %fill: tensor<f32>) -> tensor<*xf32> {{
      %sizes = "tf.Shape"(%x) : (tensor<2x3xf32>) -> tensor<*xi32>
      %y = "tf.Fill"(%sizes, %fill) : (tensor<*xi32>, tensor<f32>) -> tensor<*xf32>
      return %y : tensor<*xf32>
    }} }}"""
    script = (
        "import sys, tfx_opt; module = tfx_opt.parse(sys.stdin.read());"
        "tfx_opt.run_pipeline(module, 'tf-shape-inference');"
        "print(module.body.first.type.results[0], 'numpy' in sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", script], input=text, capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["tensor<2x3xf32>", "False"]
