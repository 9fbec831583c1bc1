"""Turns TensorFlow v1 control flow into `tf.If`, `tf.Case` and `tf.While`.

`frames` splits a graph into its loops. Within one frame, `liveness` works out under which conditions each node is
live, and `branches` gathers the nodes that share a condition into functions. `loops` does both for a loop's frame,
and leaves a single node in the frame around it.
"""

from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.tf_executor import CONTROL, Graph, Island
from tfx_opt.dialects.tf.transforms.functionalize.conditionals import Structurer
from tfx_opt.dialects.tf.transforms.functionalize.frames import prune_control_flow, split_into_frames
from tfx_opt.dialects.tf.transforms.functionalize.liveness import Liveness
from tfx_opt.dialects.tf.transforms.functionalize.loops import collapse_loop
from tfx_opt.dialects.tf.transforms.functionalize.nodes import Library
from tfx_opt.ir import Builder, Operation, SymbolTables, Value, erase_all


def functionalize_control_flow(module: Operation) -> None:
    """Leave only islands in each graph. A graph that has no such form is a `DiagnosticError`."""
    symbols = SymbolTables()
    libraries: dict[Operation, Library] = {}
    for graph in module.walk(Graph, post_order=True):
        function = graph.enclosing(Func)
        if not all(isinstance(node, Island) for node in graph.nodes):
            owner = (function and function.parent) or module
            _functionalize(graph, libraries.setdefault(owner, Library(symbols.of(owner))))


def _functionalize(graph: Graph, library: Library) -> None:
    prune_control_flow(graph)
    fetch = graph.fetch
    root, *loops = split_into_frames(graph)
    for frame in reversed(loops):
        collapse_loop(frame, library)
    liveness = Liveness(root)
    build = Builder(graph.body)
    scope: dict[Value, Value] = {}
    Structurer(liveness, library).emit(liveness.nodes, fetch.operands, build, scope)
    fetched = [scope.get(value, value) for value in fetch.operands if value.type is not CONTROL]
    fetch.set_operands([*fetched, *dict.fromkeys(scope[value] for value in fetch.operands[len(fetched) :])])
    build.insert(fetch)
    for frame in (root, *loops):
        erase_all(frame.block)
