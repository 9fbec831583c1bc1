from __future__ import annotations

import re

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.analysis.side_effects import Branches, SideEffects
from tfx_opt.dialects.tf.ops.markers import PARALLEL_IDS
from tfx_opt.dialects.tf.ops.tf_executor import Graph, Island, data_operands
from tfx_opt.dialects.tf.transforms.islands import require_exportable
from tfx_opt.ir import Operation
from tfx_opt.pipeline import module_pass


@module_pass("tf-executor-update-control-dependencies")
def update_control_dependencies(module: Module) -> None:
    """Replace the control edges of each graph with those that its side effects need.

    The order of the islands is taken as the order of the program, and each must wrap one op. Ops whose
    `_parallel_execution_ids` put them in different replicas or parallel regions are left unordered.
    A graph with Switch, Merge or other v1 control flow is left alone.
    """
    graphs = [require_exportable(function) for function in module.walk(Func)]
    islands = [node for graph in graphs for node in graph.nodes if isinstance(node, Island)]
    branches: dict[Operation, Branches] = {island: found for island in islands if (found := _branches_of(island))}
    effects = SideEffects(module, branches)
    for graph in graphs:
        if flow := _control_flow_at_risk(graph, effects):
            flow.advise(f"the graph keeps its control edges, because with a {flow.name} they also decide what runs")
            continue
        for node in graph.body.ops:
            if isinstance(node, Island) or node is graph.fetch:
                controls = [other.control for other in effects.predecessors(node) if isinstance(other, Island)]
                if (operands := data_operands(node) + controls) != node.operands:
                    node.set_operands(operands)


def _control_flow_at_risk(graph: Graph, effects: SideEffects) -> Operation | None:
    """With v1 control flow, a control edge also says in which branch or loop an island runs."""
    flow = next((node for node in graph.nodes if not isinstance(node, Island)), None)
    islands = (node for node in graph.nodes if isinstance(node, Island))
    return flow if flow and any(island.operands or effects.accesses(island) for island in islands) else None


def _branches_of(island: Island) -> Branches:
    op = island.body.ops[0]
    if PARALLEL_IDS not in op.attributes:
        return {}
    pairs = [re.fullmatch(r"([pr][^:]*):([^:]+)", pair) for pair in (op.get_str(PARALLEL_IDS) or "").split(",")]
    if not all(pairs):
        raise op.plain_error(f"Malformed {PARALLEL_IDS} attribute").hint(
            'expected pairs of a group and a branch, such as "r0:1,p0:0", as tf-replicate-to-island '
            "and tf-parallel-execute-to-islands write them"
        )
    return {pair[1]: pair[2] for pair in pairs if pair}
