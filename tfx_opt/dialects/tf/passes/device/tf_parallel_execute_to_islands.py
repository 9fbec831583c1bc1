from __future__ import annotations

from collections import Counter

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.markers import PARALLEL_IDS
from tfx_opt.dialects.tf.transforms.parallel_islands import branch_island, islands_wrapping, replace_with_branches
from tfx_opt.dialects.tf.transforms.wrapping import PARALLEL_EXECUTE
from tfx_opt.pipeline import function_pass


@function_pass("tf-parallel-execute-to-islands")
def expand_parallel_executes(function: Func, *, legacy_graph_export: bool = True) -> None:
    """Replace each island that wraps a `tf_device.parallel_execute` with an island for each region.

    With `legacy-graph-export=false`, each op gets its own island, and
    `tf-executor-update-control-dependencies` must follow.
    """
    groups = _GroupNames()
    for island, parallel_execute in islands_wrapping(function, PARALLEL_EXECUTE):
        group = None if legacy_graph_export else groups.next_in(parallel_execute.get_str(PARALLEL_IDS) or "")
        branches = [branch_island(island, region.entry) for region in parallel_execute.regions]
        outputs = [output for branch in branches for output in branch.outputs]
        replace_with_branches(island, branches, outputs, group)


class _GroupNames:
    """Names the parallel_executes `p0`, `p1` and so on.

    TensorFlow calls them all `p0`, so that one's first branch does not wait for an earlier one's second.
    Here only those in different branches of one group, such as replicas, share a name: they never wait anyway.
    """

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._names: dict[tuple[tuple[str, ...], int], str] = {}

    def next_in(self, branches: str) -> str:
        """The name of the next one whose `_parallel_execution_ids` are `branches`."""
        self._counts[branches] += 1
        groups = tuple([branch.partition(":")[0] for branch in branches.split(",")])
        return self._names.setdefault((groups, self._counts[branches]), f"p{len(self._names)}")
