from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf_executor import Island, data_operands
from tfx_opt.pipeline import function_pass
from tfx_opt.rewrite.islands import fill_empty_island, only_graph, wrap_in_island

_ADVICE = "tf-functional-to-executor-conversion produces this form from a function with no graph"


@function_pass("tf-executor-split-into-island-per-op")
def split_island(function: Func) -> None:
    """Give each op of a graph's single island an island of its own.

    This drops all order but that of data. Follow it with `tf-executor-update-control-dependencies`,
    which adds the control edges that side effects need.
    """
    graph = only_graph(function)
    if graph is None:
        raise function.plain_error("expected function to contain only a graph_op").hint(_ADVICE)
    island = graph.body.first
    if not isinstance(island, Island) or island.next is not graph.fetch:
        message = "expected graph op to contain only a single island_op and a single fetch_op"
        raise graph.plain_error(message).hint(_ADVICE)
    graph.fetch.set_operands(data_operands(graph.fetch))
    ops = island.body.without_terminator()
    if not ops:
        fill_empty_island(island)
    elif island.wrapped is None:
        for op in ops:
            wrap_in_island(op, before=island)
        for output, yielded in zip(island.outputs, island.yielded):
            output.replace_uses(yielded)
        island.erase()
