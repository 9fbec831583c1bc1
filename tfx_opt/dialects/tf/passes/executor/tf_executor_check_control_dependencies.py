from __future__ import annotations

from collections.abc import Iterator

from tfx_opt.analysis.cache import analysis_of
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.analysis.side_effects import SideEffects
from tfx_opt.dialects.tf.ops.tf_executor import Graph, Island
from tfx_opt.dialects.tf.transforms.islands import require_exportable
from tfx_opt.ir import DiagnosticError, Operation
from tfx_opt.ir.diagnostics import emit
from tfx_opt.pipeline import module_pass


@module_pass("tf-executor-check-control-dependencies")
def check_control_dependencies(module: Module) -> None:
    """Warn about each path of control edges between two ops that no side effect orders.

    A path may lead through `tf.NoOp`s and `tf.Identity`s, which only group edges. Each island must wrap one op.
    """
    try:
        graphs = [require_exportable(function) for function in module.walk(Func)]
    except DiagnosticError as cause:
        # As a check that changes nothing, this lets the rest of the pipeline run.
        summary = module.error("not suitable for checking control dependencies")
        for diagnostic in [*cause.diagnostics, *summary.diagnostics]:
            emit(diagnostic)
        return
    effects = analysis_of(module, SideEffects)
    for graph in graphs:
        for number, path in enumerate(_unexpected_paths(graph, effects)):
            for index, island in enumerate(path):
                role = "source" if index == 0 else "target" if island is path[-1] else "intermediate"
                island.warn(f"unexpected control dependency path: path {number}, node {index} ({role})")


def _unexpected_paths(graph: Graph, effects: SideEffects) -> Iterator[list[Island]]:
    position = {node: index for index, node in enumerate(graph.nodes)}
    ancestors: dict[Operation, int] = {}  # A bit for the position of each node that has to come earlier.
    for node in position:
        ancestors[node] = 0
        for earlier in effects.predecessors(node):
            ancestors[node] |= ancestors[earlier] | 1 << position[earlier]
    for source in position:
        if isinstance(source, Island) and not _only_groups_edges(source):
            reached_from = _follow_controls(source, position)
            for target in reached_from:
                if not _only_groups_edges(target) and not ancestors[target] >> position[source] & 1:
                    path = [target]
                    while path[-1] is not source:
                        path.append(reached_from[path[-1]])
                    yield path[::-1]


def _follow_controls(source: Island, position: dict[Operation, int]) -> dict[Island, Island]:
    """Each island that waits for `source` directly or through groups, nearest first, with the one before it."""
    reached_from: dict[Island, Island] = {}
    queue = [source]
    for island in queue:
        for user in island.control.users:
            if isinstance(user, Island) and user in position and user not in reached_from:
                reached_from[user] = island
                if _only_groups_edges(user):
                    queue.append(user)
    return reached_from


def _only_groups_edges(island: Island) -> bool:
    return island.body.ops[0].name in ("tf.NoOp", "tf.Identity")
