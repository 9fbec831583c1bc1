from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.analysis.producers import unneeded_nodes
from tfx_opt.dialects.tf.ops.computed_effects import CHECK_NUMERICS
from tfx_opt.dialects.tf.ops.entry_function import ENTRY_FUNCTION
from tfx_opt.dialects.tf.ops.tf_executor import Graph
from tfx_opt.ir import Operation, erase_all
from tfx_opt.ir.spec import Effect
from tfx_opt.pipeline import function_pass

_MUST_EXECUTE = Effect("Write", "MustExecute")


@function_pass("tf-executor-graph-pruning")
def prune_graphs(function: Func, *, ops_to_preserve: tuple[str, ...] = ()) -> None:
    """Remove the nodes that no fetch depends on.

    Ops that must execute stay, as do those named in `ops-to-preserve`. A `@main` with no
    `tf.entry_function` is left alone: it was imported without feeds and fetches, so all of it would go.
    In a function that has one, a `tf.CheckNumerics` is pruned like any node, since a session would not run it.
    """
    optional = CHECK_NUMERICS if ENTRY_FUNCTION in function.attributes else None

    def must_stay(op: Operation) -> bool:
        return op.name in ops_to_preserve or (_MUST_EXECUTE in op.spec.effects and op.name != optional)

    for graph in function.walk(Graph, post_order=True):
        dead = unneeded_nodes(graph, lambda node: bool(node.regions) and any(map(must_stay, node.walk())))
        if dead and function.symbol == "main" and ENTRY_FUNCTION not in function.attributes:
            function.advise("@main is not pruned, because it has no 'tf.entry_function' attribute to name its outputs")
            return
        erase_all(dead)
