from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.tf_executor import Island, data_operands
from tfx_opt.dialects.tf.transforms.islands import only_graph
from tfx_opt.dialects.tf.transforms.parallel_islands import split_island
from tfx_opt.pipeline import function_pass

_ADVICE = "tf-functional-to-executor-conversion produces this form from a function with no graph"


@function_pass("tf-executor-split-into-island-per-op")
def split_into_islands(function: Func) -> None:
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
    split_island(island)
