"""The device and control flow passes keep what random graphs compute."""

import pytest
from random_graphs import check_on_random_graphs, random_graph

from tfx_opt import parse, to_text
from tfx_opt.dialects.tf.ops.tf_executor import Island
from tfx_opt.dialects.tf.transforms.wrapping import CLUSTER, PARALLEL_EXECUTE, wrap_ops
from tfx_opt.interpreter.check import check_pipeline
from tfx_opt.ir import Builder

ISLAND_PER_OP = "tf-functional-to-executor-conversion,tf-executor-break-up-islands"


@pytest.mark.parametrize(
    ("pipeline", "flavour", "before"),
    [
        ("tf-functional-control-flow-to-regions", "functional", ""),
        ("tf-functional-control-flow-to-regions{allow-passthrough-args}", "functional", ""),
        ("tf-region-control-flow-to-functional", "region", ""),
        ("tf-region-control-flow-to-functional", "functional", "tf-functional-control-flow-to-regions"),
        ("tf-replicate-invariant-op-hoisting", "replicated", ""),
        ("tf-replicate-to-island", "replicated", ISLAND_PER_OP),
        ("tf-parallel-execute-to-islands", "clustered", ISLAND_PER_OP),
        ("tf-launch-to-device-attribute,tf-device-attribute-to-launch", "clustered", ""),
        ("tf-remove-unused-arguments", "functional", "tf-functional-control-flow-to-regions"),
    ],
)
def test_results_are_kept(pipeline, flavour, before):
    check_on_random_graphs(pipeline, flavour, before=before)


def changed_on_prepared_graphs(pipeline, flavour, prepare, seeds=range(8), **options):
    """Check `pipeline` on graphs whose `@main` has been edited by `prepare`, and count those that it changes."""
    changed = 0
    for seed in seeds:
        module = parse(random_graph(seed, flavour, **options))
        prepare(next(op for op in module.body if op.get_str("sym_name") == "main"))
        text = to_text(module)
        assert check_pipeline(module, pipeline)["main"].is_complete
        changed += to_text(module) != text
    return changed


def test_merged_ifs_keep_results():
    def one_cluster_and_predicate(main):
        ifs = [op for op in main.body if op.name == "tf.IfRegion"]
        for op in ifs:
            op.set_operand(0, ifs[0].operands[0])
        wrap_ops(Builder.before(main.body.terminator), CLUSTER, main.body.without_terminator())

    assert changed_on_prepared_graphs("tf-merge-control-flow", "region", one_cluster_and_predicate, size=25) > 1


def test_tpu_islands_keep_results():
    def first_half_on_the_tpu(main):
        islands = list(main.walk(Island))
        for island in islands[: len(islands) // 2]:
            island.body.first.set_attr("_xla_compile_device_type", "TPU")

    pipeline = ",".join(f"tf-executor-tpu-v1-island-{step}" for step in ("coarsening", "outlining", "inlining"))
    assert changed_on_prepared_graphs(pipeline, "executor", first_half_on_the_tpu) > 1


def test_sunk_writes_keep_results():
    def assign_from_parallel_executes(main):
        for assign in main.walk("tf.AssignVariableOp"):
            if (producer := assign.operands[1].op) and producer.block is assign.block:
                build = Builder.after(producer)
                copy = build("tf.Identity", assign.operands[1])
                assign.set_operand(1, copy)
                wrap_ops(build, PARALLEL_EXECUTE, [copy.op])

    pipeline = "tf-tpu-parallel-execute-sink-resource-write"
    assert changed_on_prepared_graphs(pipeline, "region", assign_from_parallel_executes, size=25) > 1
