"""The generic, loop and cluster passes keep the results of random programs."""

import random

import numpy as np
import pytest
from random_graphs import FLAVOURS, check_on_random_graphs, random_graph

from tfx_opt import parse, run_pipeline, to_text
from tfx_opt.dialects.tf.analysis.dependencies import Dependencies
from tfx_opt.dialects.tf.analysis.side_effects import SideEffects
from tfx_opt.interpreter.check import check_pipeline
from tfx_opt.interpreter.running import run
from tfx_opt.ir import Builder, SymbolTable

SEEDS = range(6)


@pytest.mark.parametrize("flavour", FLAVOURS)
def test_cse_and_sccp(flavour):
    check_on_random_graphs("cse,sccp,cse", flavour, seeds=SEEDS)


@pytest.mark.parametrize(
    ("pipeline", "flavour"),
    [
        ("inline", "functional"),
        ("inline{default-pipeline=cse}", "region"),
        ("inline", "clustered"),
        ("tf-functional-control-flow-to-cfg,inline,sccp,cse", "functional"),
        ("tf-functional-control-flow-to-regions,inline,tf-guarantee-all-funcs-one-use", "functional"),
        ("loop-invariant-code-motion", "region"),
        ("tf-remove-unused-while-results", "region"),
        ("tf-tpu-identity-pruning,tf-tpu-cleanup-cluster-attributes,tf-device-cluster-outlining", "clustered"),
        ("canonicalize,tf-device-constant-sinking,tf-device-launch-outlining", "clustered"),
    ],
)
@pytest.mark.parametrize("unranked", [False, True])
def test_keeps_results(pipeline, flavour, unranked):
    check_on_random_graphs(pipeline, flavour, seeds=SEEDS, unranked=unranked)


@pytest.mark.parametrize("unranked", [False, True])
def test_hoisting_keeps_results(unranked):
    # The generator passes variables as arguments, and the pass skips a function that takes one.
    check_on_random_graphs("tf-hoist-loop-invariant", "region", seeds=SEEDS, unranked=unranked, variables=False)


def main_of(module):
    return SymbolTable(module).get("main")


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("flavour", ["functional", "region"])
def test_launches_on_random_devices(seed, flavour):
    module, choose = parse(random_graph(seed, flavour, size=20)), random.Random(seed).choice
    for op in main_of(module).body.without_terminator():
        op.set_attr("device", choose(["", "/cpu:0", "/gpu:0", "/gpu:1"]))
    placed = sum(bool(op.get_str("device")) for op in main_of(module).body)
    assert check_pipeline(module, "tf-device-cluster-formation")["main"].is_complete
    assert 0 < len(list(module.walk("tf_device.launch"))) < placed


def convex_subset(module, choose):
    """Random ops of `@main`, such that no path between two of them leaves the set."""
    dependencies = Dependencies(main_of(module).body, SideEffects(module))
    inside, downstream = {}, set()
    for op in dependencies.block.without_terminator():
        awaited = dependencies.of(op)
        if op.name != "tf.Const" and downstream.isdisjoint(awaited) and choose([True, True, True, False]):
            inside[op] = None
        elif any(earlier in inside or earlier in downstream for earlier in awaited):
            downstream.add(op)
    return inside


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("flavour", ["functional", "region"])
def test_tpu_cluster_of_random_ops(seed, flavour, capsys):
    module = parse(random_graph(seed, flavour, size=20))
    expected = run(module)
    markers = {"_replication_info": "step", "_xla_compile_device_type": "TPU"}
    members = convex_subset(module, random.Random(seed).choice)
    for op in members:
        op.set_attrs({**op.attributes, **markers})
    Builder.before(main_of(module).body.first).op("tf.TPUReplicateMetadata", attributes={**markers, "num_replicas": 1})
    run_pipeline(module, "tf-tpu-cluster-formation")
    (cluster,) = module.walk("tf_device.cluster")
    assert cluster.body.without_terminator() == list(members)
    assert not capsys.readouterr().err
    actual = run(module)
    np.testing.assert_equal((actual.results, actual.variables), (expected.results, expected.variables))


def test_a_long_chain_of_calls_is_inlined_without_recursion():
    links = [f"func.func private @f{i}() {{ call @f{i + 1}() : () -> () return }}" for i in range(1500)]
    ends = [
        "func.func @main() { call @f0() : () -> () return }",
        'func.func private @f1500() { "tf.Work"() : () -> () return }',
    ]
    module = parse("\n".join(links + ends))
    run_pipeline(module, "inline")
    assert to_text(module) == to_text(parse('func.func @main() { "tf.Work"() : () -> () return }'))
