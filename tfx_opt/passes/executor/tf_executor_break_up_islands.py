from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.analysis.cache import analysis_of
from tfx_opt.analysis.side_effects import SideEffects
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import functions_in
from tfx_opt.dialects.tf_executor import Graph, Island
from tfx_opt.ir import Builder, Operation, Value
from tfx_opt.pipeline import module_pass
from tfx_opt.rewrite.islands import fill_empty_island, only_graph, wrap_in_island

Predecessors = dict[Operation, list[Operation]]
"""For each op of an island, those that its side effects wait for."""


@module_pass("tf-executor-break-up-islands")
def break_up_islands(module: Module) -> None:
    """Give each op an island of its own, with control edges that keep its side effects in order.

    Whatever waited for an island waits for all of its ops, through a `tf.NoOp` where there are several.
    """
    effects = analysis_of(module, SideEffects)
    plans: dict[Graph, dict[Island, Predecessors]] = {}
    for function in functions_in(module):
        if function.is_declaration:
            continue
        graph = only_graph(function)
        if graph is None:
            raise function.plain_error("expected function to contain only a graph_op").hint(
                "tf-functional-to-executor-conversion produces this form from a function with no graph"
            )
        plans[graph] = {
            node: {op: effects.predecessors(op) for op in node.body.without_terminator()}
            for node in graph.nodes
            if isinstance(node, Island) and node.wrapped is None
        }
    for graph, islands in plans.items():
        _break_up_graph(graph, islands)


def _break_up_graph(graph: Graph, islands: dict[Island, Predecessors]) -> None:
    awaited: dict[Operation, list[Value]] = {}
    # Consumers go first, so that each use is in its final island by the time that its producer is split.
    for island, predecessors in reversed(islands.items()):
        if not predecessors:
            fill_empty_island(island)
            continue
        done = _split(island, predecessors)
        island.control.replace_uses(done)
        for output, yielded in zip(island.outputs, island.yielded):
            for user in output.users:
                awaited.setdefault(graph.body.ancestor_of(user) or user, []).append(done)
            output.replace_uses(yielded)
        island.erase()
    for node, controls in awaited.items():
        producers = {operand.op for operand in node.operands}
        node.add_operands([control for control in dict.fromkeys(reversed(controls)) if control.op not in producers])
    _fetch_stateful_control_flow(graph)


def _fetch_stateful_control_flow(graph: Graph) -> None:
    fetched = set(graph.fetch.operands)
    islands = [node for node in graph.nodes if isinstance(node, Island) and _is_stateful_control_flow(node.body.ops[0])]
    graph.fetch.add_operands([island.control for island in islands if island.control not in fetched])


def _split(island: Island, predecessors: Predecessors) -> Value:
    """Move each op to a new island, and return the control that says that all are done."""
    start = [*island.operands, *_controls_of_forwarded_values(island)]
    if len(start) > 1:
        start = [_join(start, island)]
    sources, sinks = _sources_and_sinks(predecessors)
    controls: dict[Operation, Value] = {}
    for op, earlier in predecessors.items():
        inputs = start if op in sources else [controls[other] for other in earlier]
        controls[op] = wrap_in_island(op, island, inputs).control
    return _join([controls[op] for op in sinks], island) if len(sinks) > 1 else controls[sinks[0]]


def _controls_of_forwarded_values(island: Island) -> list[Value]:
    """An island that only passes a value on still waits for it."""
    controls = []
    for value in island.yielded:
        if value.op is None or value.block is island.body:
            continue
        if not isinstance(value.op, Island):
            raise value.op.plain_error("fetching non-island as dependency").hint(
                "an island with several ops yields this node's result unchanged: pass it through a tf.Identity"
            )
        controls.append(value.op.control)
    return controls


def _sources_and_sinks(predecessors: Predecessors) -> tuple[set[Operation], list[Operation]]:
    """The ops that wait for no other op of the island, and those that no other waits for."""
    sources, awaited = set(), set()
    for op, earlier in predecessors.items():
        producers = [operand.op for operand in op.operands if operand.op in predecessors]
        awaited.update(earlier, [other for other in producers if other and not _is_stateful_control_flow(other)])
        if not earlier and (not producers or _is_stateful_control_flow(op)):
            sources.add(op)
    return sources, [op for op in predecessors if op not in awaited]


def _is_stateful_control_flow(op: Operation) -> bool:
    """TensorFlow inlines such an op when it runs, and then its data edges no longer order all of its effects."""
    return op.name in ("tf.If", "tf.Case", "tf.While") and not op.get_flag("is_stateless")


def _join(controls: Sequence[Value], before: Island) -> Value:
    island = Builder.before(before).insert(Island.build([], (), controls, before.location))
    fill_empty_island(island)
    return island.control
