from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.pipeline import function_pass
from tfx_opt.rewrite.branches import branch_island, islands_wrapping, replace_with_branches
from tfx_opt.rewrite.regions import PARALLEL_EXECUTE


@function_pass("tf-parallel-execute-to-islands")
def expand_parallel_executes(function: Func, *, legacy_graph_export: bool = True) -> None:
    """Replace each island that wraps a `tf_device.parallel_execute` with an island for each region.

    With `legacy-graph-export=false`, each op gets its own island, and
    `tf-executor-update-control-dependencies` must follow.
    """
    for number, (island, parallel_execute) in enumerate(islands_wrapping(function, PARALLEL_EXECUTE)):
        branches = [branch_island(island, region.entry) for region in parallel_execute.regions]
        outputs = [output for branch in branches for output in branch.outputs]
        replace_with_branches(island, branches, outputs, None if legacy_graph_export else f"p{number}")
