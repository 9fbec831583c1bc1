import pytest
from random_graphs import FLAVOURS, check_on_random_graphs

GRAPHS = ["executor", "v1"]


@pytest.mark.parametrize("flavour", GRAPHS)
@pytest.mark.parametrize("name", ["tf-executor-graph-pruning", "tf-executor-island-coarsening"])
def test_graph_passes(name, flavour):
    check_on_random_graphs(name, flavour, seeds=range(4))


def test_lifting_out_of_a_graph():
    check_on_random_graphs("tf-executor-to-functional-conversion", "executor")


@pytest.mark.parametrize("flavour", [flavour for flavour in FLAVOURS if flavour not in GRAPHS])
def test_into_a_graph_and_back(flavour):
    there_and_back = "tf-functional-to-executor-conversion,tf-executor-to-functional-conversion"
    check_on_random_graphs(f"{there_and_back},strip-debuginfo", flavour, seeds=range(3), must_change=False)


def test_symbol_passes():
    check_on_random_graphs("symbol-privatize{exclude=main},symbol-dce", before="canonicalize")
