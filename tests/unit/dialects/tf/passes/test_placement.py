"""The passes that reorder or outline ops, on random graphs whose ops are spread over hosts and dialects."""

import random
from itertools import groupby

import pytest
from random_graphs import FLAVOURS, check_on_random_graphs, random_graph

from tfx_opt import Builder, module_pass, parse
from tfx_opt.dialects.tf.analysis.side_effects import SideEffects
from tfx_opt.dialects.tf.transforms.partitions import sequential_blocks
from tfx_opt.dialects.tf.transforms.policy_clustering import Constraint, find_clusters, form_cluster
from tfx_opt.dialects.tf.transforms.wrapping import CLUSTER, wrap_ops
from tfx_opt.interpreter.check import check_pipeline

SEEDS = range(4)
DEVICES = ["", "/job:worker/task:1/device:CPU:0", "/job:worker/task:2/device:CPU:0"]


def some_tf_ops(module, seed, share):
    chance = random.Random(seed)
    ops = [op for op in module.walk() if op.spec.dialect == "tf" and op.next and op.parent.name != "tf_device.launch"]
    return [(op, chance.choice(DEVICES)) for op in ops if chance.random() < share]


def spread_over_hosts(module, seed):
    for op, device in some_tf_ops(module, seed, 1):
        op.set_attr("device", device)


def spread_over_dialects(module, seed):
    for op, _ in some_tf_ops(module, seed, 0.4):
        wrap_ops(Builder.after(op), CLUSTER, [op])


def checked(pipeline, flavour, spread):
    modules = []
    for seed in SEEDS:
        spread(module := parse(random_graph(seed, flavour)), seed)
        verdict = check_pipeline(module, pipeline)["main"]
        assert verdict.is_complete, verdict.gaps
        modules.append(module)
    return modules


def count_runs(module):
    blocks = [block for op in module.walk() for block in sequential_blocks(op)]
    return sum(len(list(groupby(block.ops, lambda op: op.spec.dialect))) for block in blocks)


@pytest.mark.parametrize("flavour", FLAVOURS)
def test_clustering_by_host_keeps_results_and_leaves_no_op_on_a_foreign_host(flavour):
    pipeline = "constant-op-device-assignment,tf-tensor-device-copy,cluster-tf-ops-by-host"
    for module in checked(pipeline, flavour, spread_over_hosts):
        assert list(module.walk("tf_device.remote_run"))
        for op in module.walk():
            if op.get_str("device") in DEVICES[1:]:
                assert op.get_str("device").startswith(op.enclosing("func.func").get_str("host"))


@pytest.mark.parametrize("flavour", ["functional", "region", "replicated", "clustered"])
def test_ordering_by_dialect_keeps_results_and_makes_fewer_runs(flavour):
    before = sum(map(count_runs, checked("symbol-dce", flavour, spread_over_dialects)))
    assert sum(map(count_runs, checked("symbol-dce,tf-order-by-dialect", flavour, spread_over_dialects))) < before


@pytest.mark.parametrize("flavour", FLAVOURS)
def test_grouping_by_dialect_keeps_results(flavour):
    for module in checked("tf-order-by-dialect,tf-group-by-dialect", flavour, spread_over_dialects):
        assert {op.spec.dialect for op in module.body.symbols["main"].body.ops} == {"func"}


def test_launches_that_become_calls_keep_their_effects():
    pipeline = "tf-device-convert-launch-func-to-tf-call,canonicalize"
    check_on_random_graphs(pipeline, "clustered", before="tf-device-launch-outlining")


def clusters_in(module, policy):
    effects = SideEffects(module)
    blocks = [block for function in module.body.ops for op in function.walk() for block in sequential_blocks(op)]
    return [cluster for block in blocks for cluster in find_clusters(block, policy, effects)]


@pytest.mark.parametrize("flavour", ["functional", "region", "clustered"])
def test_clustering_by_a_random_policy_keeps_results(flavour, own_passes):
    sizes = []

    @module_pass("test-random-policy")
    def cluster_at_random(module):
        """Cluster most ops, whatever their effects."""
        taken = {op for op, _ in some_tf_ops(module, len(sizes), 0.8)}
        for cluster in clusters_in(module, lambda op, _: {} if op in taken else None):
            sizes.append(len(form_cluster(cluster, "random").body.ops) - 1)

    check_on_random_graphs("test-random-policy", flavour)
    assert max(sizes) > 2


def test_an_op_that_cannot_meet_a_constraint_becomes_a_constrained_input():
    module = parse("""
        func.func @main(%x: tensor<?x?xf32>, %p: tensor<2xi32>) -> tensor<?x?xf32> {
          %sin = "tf.Sin"(%x) : (tensor<?x?xf32>) -> tensor<?x?xf32>
          %order = "tf.Abs"(%p) : (tensor<2xi32>) -> tensor<2xi32>
          %y = "tf.Transpose"(%sin, %order) : (tensor<?x?xf32>, tensor<2xi32>) -> tensor<?x?xf32>
          return %y : tensor<?x?xf32>
        }""")
    sine, order, transpose, _ = module.body.ops[0].body.ops

    def policy(op, results):
        if op is transpose:
            return dict(zip(op.operands, [Constraint.SHAPE, Constraint.VALUE]))
        return None if Constraint.VALUE in results.values() else dict(zip(op.operands, results.values()))

    first, second = clusters_in(module, policy)
    assert (first.ops, first.constraints) == ([order], {})
    assert second.ops == [sine, transpose]
    assert second.constraints == {sine.operands[0]: Constraint.SHAPE, order.result: Constraint.VALUE}
