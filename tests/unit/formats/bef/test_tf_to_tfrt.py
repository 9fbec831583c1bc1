"""Lowered graphs give the interpreter's results and leave its variables, in whatever order ready kernels run."""

import random
from collections import defaultdict
from operator import neg

import numpy as np
import pytest
from random_bef import to_program
from random_graphs import random_graph

from tfx_opt import parse, run, run_pipeline, to_text
from tfx_opt.dialects.tf.ops.tf_type import is_resource
from tfx_opt.dialects.tfrt.execution.executor import Executor
from tfx_opt.dialects.tfrt.execution.state import READY
from tfx_opt.kernels.values import Variable
from tfx_opt.numerics.dtypes import dtype_of

PIPELINE = "tf-executor-to-tfrt-pipeline"
STATE_READER = """func.func @state() -> tensor<2x2xf32> {
  %v = "tf.VarHandleOp"() {container = "", shared_name = "state"} : () -> tensor<!tf_type.resource<tensor<2x2xf32>>>
  %x = "tf.ReadVariableOp"(%v) : (tensor<!tf_type.resource<tensor<2x2xf32>>>) -> tensor<2x2xf32>
  return %x : tensor<2x2xf32>
}
func.func @set_state(%x: tensor<2x2xf32>) {
  %v = "tf.VarHandleOp"() {container = "", shared_name = "state"} : () -> tensor<!tf_type.resource<tensor<2x2xf32>>>
  "tf.AssignVariableOp"(%v, %x) : (tensor<!tf_type.resource<tensor<2x2xf32>>>, tensor<2x2xf32>) -> ()
  return
}"""


def draw(rng, type):
    if is_resource(type) or type.shape:
        return rng.integers(-4, 5, (2, 2)).astype(np.float32) / 2
    return np.array(rng.integers(0, 3)).astype(dtype_of(type))


def by_rank(rank):
    return {"pick": lambda ready: ready.pop(ready.index(min(ready, key=rank)))}


def orders(seed):
    """The usual one, its opposite, and some by lasting random ranks, which make a kernel wait as long as it can."""
    rng = random.Random(seed)
    return [{}, by_rank(neg), *[by_rank(defaultdict(rng.random).__getitem__) for _ in range(6)]]


def executed(program, types, inputs, state, order):
    """The results, and then the final values of the variables."""
    executor, named = Executor(program, **order), program.named
    arguments = [Variable(array) if is_resource(type) else array for type, array in zip(types, inputs)]
    executor.call(named["_tfrt_fallback_init"], [READY])
    executor.call(named["set_state"], [READY, state])
    chain, *results = executor.call(named["main"], [READY, *arguments])
    assert chain is READY
    variables = [each.value for each in arguments if isinstance(each, Variable)]
    return [*results, *variables, executor.call(named["state"], [READY])[1]]


def disagreements(flavour, pipeline, seed, damage=lambda module: None):
    head, _, tail = random_graph(seed, flavour, size=16).rpartition("}")
    module = parse(f"{head}{STATE_READER}}}{tail}")
    types = module.body.symbols["main"].type.inputs
    rng = np.random.default_rng(seed)
    inputs, state = [draw(rng, type) for type in types], draw(rng, types[0])
    outcome = run(module, {**{f"in{index}": array for index, array in enumerate(inputs)}, "state": state}, entry="main")
    variables = [outcome.variables[f"in{index}"] for index, type in enumerate(types) if is_resource(type)]
    expected = [*outcome.results, *variables, outcome.variables.get("state", state)]
    run_pipeline(module, pipeline)
    damage(module)
    program = to_program(to_text(module), strip=seed % 2)
    runs = [executed(program, types, inputs, state, order) for order in orders(seed)]
    pairs = [pair for actual in runs for pair in zip(actual, expected, strict=True)]
    return [pair for pair in pairs if not np.allclose(*pair, rtol=1e-4, atol=1e-5, equal_nan=True)]


@pytest.mark.parametrize("seed", range(8))
def test_the_lowering_alone(seed):
    assert not disagreements("functional", "tf-to-tfrt", seed)


@pytest.mark.parametrize("flavour", ["functional", "region", "executor", "v1"])
@pytest.mark.parametrize(("seed", "options"), [(10, ""), (11, "enable-optimizer decompose-resource-ops")])
def test_the_pipeline(flavour, seed, options):
    assert not disagreements(flavour, f"{PIPELINE}{{{options}}}", seed)


def test_the_orders_expose_a_missing_chain():
    def cut_chains(module):
        for op in module.walk("tfrt_fallback_async.executeop.seq"):
            op.set_operand(0, op.block.arguments[0])

    assert any(disagreements("functional", "tf-to-tfrt", seed, cut_chains) for seed in range(8))
