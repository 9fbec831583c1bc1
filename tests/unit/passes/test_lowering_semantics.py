"""The device and control flow passes keep what random graphs compute."""

import pytest
from random_graphs import check_on_random_graphs

ISLAND_PER_OP = "tf-functional-to-executor-conversion,tf-executor-break-up-islands"
ONE_ISLAND = "tf-functional-to-executor-conversion,tf-executor-split-into-island-per-op"
ORDERED = "tf-executor-update-control-dependencies"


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
