from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.tf_executor import Graph, Island, data_operands
from tfx_opt.dialects.tf.transforms.unfetched import may_start, unfetched_nodes
from tfx_opt.ir import DiagnosticError, Operation, erase_all
from tfx_opt.pipeline import function_pass


@function_pass("tf-executor-to-functional-conversion")
def lift_graphs(function: Func) -> None:
    """Replace each graph with its islands' ops, in order.

    The graph may hold only islands, so it can have no v1 control flow. As in TensorFlow, an island
    that no fetch depends on then runs too, with a warning if it changes state. `--safe` erases it.
    """
    for graph in function.walk(Graph, post_order=True):
        _lift(graph)


@function_pass("tf-lift-island-only-graphs")
def lift_island_only_graphs(function: Func) -> None:
    """Do as `tf-executor-to-functional-conversion`, but leave a graph that has v1 control flow as it is."""
    for graph in function.walk(Graph, post_order=True):
        if all(isinstance(node, Island) for node in graph.nodes):
            _lift(graph)


def _lift(graph: Graph) -> None:
    if not may_start(unfetched := unfetched_nodes(graph)):
        erase_all(unfetched)
    for node in graph.nodes:
        if not isinstance(node, Island):
            raise _unsupported(node)
        for op in node.body.without_terminator():
            op.move_before(graph)
        for output, yielded in zip(node.results, node.yielded):
            output.replace_uses(yielded)
    graph.replace_with(data_operands(graph.fetch))


def _unsupported(node: Operation) -> DiagnosticError:
    error = node.error("is not supported for lifting out of tf_executor.graph, expected tf_executor.island")
    return error.hint("this is TensorFlow v1 control flow; tf-functionalize-control-flow turns it into If and While")
