"""The passes that add control edges keep results under every schedule that the edges allow."""

import pytest
from random_graphs import check_on_random_graphs


@pytest.mark.parametrize("flavour", ["functional", "region", "replicated", "clustered"])
@pytest.mark.parametrize("version", ["v1", "v2"])
def test_lowering_pipelines(version, flavour):
    check_on_random_graphs(f"tf-dialect-to-executor-{version}", flavour, seeds=range(4))


@pytest.mark.parametrize("flavour", ["functional", "region", "clustered"])
def test_break_up_one_island(flavour):
    check_on_random_graphs("tf-executor-break-up-islands", flavour, before="tf-functional-to-executor-conversion")


@pytest.mark.parametrize("flavour", ["executor", "v1"])
def test_break_up_coarsened_islands(flavour):
    check_on_random_graphs("tf-executor-break-up-islands", flavour, before="tf-executor-island-coarsening")


def test_update_replaces_hand_written_edges():
    check_on_random_graphs("tf-executor-update-control-dependencies", "executor")


def test_update_keeps_v1_control_flow_working():
    check_on_random_graphs("tf-executor-update-control-dependencies", "v1", must_change=False)


@pytest.mark.parametrize("version", ["v1", "v2"])
def test_loop_tokens(version):
    before = f"tf-dialect-to-executor-{version}"
    check_on_random_graphs("tf-executor-convert-control-to-data-outputs", before=before)
