from __future__ import annotations

import re

from tfx_opt.analysis.side_effects import Branches, SideEffects
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf_executor import Island, data_operands
from tfx_opt.ir import Operation
from tfx_opt.pipeline import module_pass
from tfx_opt.rewrite.islands import require_exportable

_PARALLEL_IDS = "_parallel_execution_ids"


@module_pass("tf-executor-update-control-dependencies")
def update_control_dependencies(module: Module) -> None:
    """Replace the control edges of each graph with those that its side effects need.

    The order of the islands is taken as the order of the program, and each must wrap one op. Ops whose
    `_parallel_execution_ids` put them in different replicas or parallel regions are left unordered.
    """
    graphs = [require_exportable(function) for function in module.walk(Func)]
    islands = [node for graph in graphs for node in graph.nodes if isinstance(node, Island)]
    branches: dict[Operation, Branches] = {island: found for island in islands if (found := _branches_of(island))}
    effects = SideEffects(module, branches)
    for node in [*islands, *[graph.fetch for graph in graphs]]:
        controls = [other.control for other in effects.predecessors(node) if isinstance(other, Island)]
        operands = data_operands(node) + controls
        if operands != node.operands:
            node.set_operands(operands)


def _branches_of(island: Island) -> Branches:
    op = island.body.ops[0]
    if _PARALLEL_IDS not in op.attributes:
        return {}
    pairs = [re.fullmatch(r"([pr][^:]*):([^:]+)", pair) for pair in (op.get_str(_PARALLEL_IDS) or "").split(",")]
    if not all(pairs):
        raise op.plain_error(f"Malformed {_PARALLEL_IDS} attribute").hint(
            'expected pairs of a group and a branch, such as "r0:1,p0:0", as tf-replicate-to-island '
            "and tf-parallel-execute-to-islands write them"
        )
    return {pair[1]: pair[2] for pair in pairs if pair}
