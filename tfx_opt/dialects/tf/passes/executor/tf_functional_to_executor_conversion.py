from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.tf_executor import Graph, Island
from tfx_opt.dialects.tf.transforms.islands import only_graph
from tfx_opt.ir import Block, Builder
from tfx_opt.pipeline import function_pass


@function_pass("tf-functional-to-executor-conversion")
def wrap_in_graph(function: Func) -> None:
    """Put the function's ops into a graph with a single island.

    A function that already is a graph, or that has several blocks, is left alone.
    """
    if only_graph(function) is not None:
        return
    end = function.body.terminator
    if len(function.regions[0].blocks) > 1 or end.name != "func.return":
        function.advise(f"@{function.symbol} stays functional: a graph needs one block that ends in a return")
        return
    for op in function.body.without_terminator():
        if op.spec.parents:
            raise op.error("cannot go into an island: it must be directly in a function")
    build = Builder(Block(), location=function.location)
    island = build.insert(Island.build(function.body.without_terminator(), end.operands, (), function.location))
    build.op("tf_executor.fetch", island.outputs or [island.control])
    end.set_operands(Builder.before(end).insert(Graph.around(build.block, function.location)).results)
