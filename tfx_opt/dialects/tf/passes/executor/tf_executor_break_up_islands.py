from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from tfx_opt.analysis.cache import analysis_of
from tfx_opt.analysis.calls import is_branch_or_loop
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import functions_in
from tfx_opt.dialects.tf.analysis.conditional_nodes import guarded_nodes
from tfx_opt.dialects.tf.analysis.side_effects import SideEffects
from tfx_opt.dialects.tf.ops.tf_executor import Graph, Island, inputs_of
from tfx_opt.dialects.tf.transforms.islands import fill_empty_island, wrap_in_island
from tfx_opt.ir import Builder, Operation, Value
from tfx_opt.pipeline import module_pass


class _Plan(NamedTuple):
    """What is worked out about an island before anything changes."""

    predecessors: dict[Operation, list[Operation]]
    """For each of its ops, those that its side effects wait for."""
    has_effects: bool
    conflicts: list[Island]
    """The islands that it waits for only by using their results, though its side effects must follow theirs."""


@module_pass("tf-executor-break-up-islands")
def break_up_islands(module: Module) -> None:
    """Give each op an island of its own, with control edges that keep its side effects in order.

    Whatever waited for an island waits for all of its ops, through a `tf.NoOp` where there are several.
    An op of an island in a v1 branch or loop stays in that branch or loop.
    """
    effects = analysis_of(module, SideEffects)
    plans: dict[Graph, dict[Island, _Plan]] = {}
    for function in functions_in(module):
        if function.is_declaration:
            continue
        graph = function.body.first  # Unlike the other passes, this one lets more blocks follow.
        if not isinstance(graph, Graph) or graph.next is not function.body.last:
            raise function.plain_error("expected function to contain only a graph_op").hint(
                "tf-functional-to-executor-conversion produces this form from a function with no graph"
            )
        islands = [node for node in graph.nodes if isinstance(node, Island) and node.wrapped is None]
        plans[graph] = {island: _plan(island, effects) for island in islands}
    for graph, island_plans in plans.items():
        if island_plans:
            _break_up_graph(graph, island_plans)
        _fetch_stateful_control_flow(graph)


def _plan(island: Island, effects: SideEffects) -> _Plan:
    predecessors = {op: effects.predecessors(op) for op in island.body.without_terminator()}
    producers = {value.op for value in inputs_of(island)} - {control.op for control in island.operands}
    earlier = [node for node in effects.predecessors(island) if isinstance(node, Island)] if producers else []
    # An island that is split hands its users a control of its own.
    conflicts = [node for node in earlier if node in producers and node.wrapped]
    return _Plan(predecessors, bool(effects.accesses(island)), conflicts)


def _break_up_graph(graph: Graph, plans: dict[Island, _Plan]) -> None:
    guarded = guarded_nodes(graph)
    awaited: dict[Operation, list[Value]] = {}
    # Consumers go first, so that each use is in its final island by the time that its producer is split.
    for island, plan in reversed(plans.items()):
        if not plan.predecessors:
            fill_empty_island(island)
            continue
        done = _split(island, plan, guarded)
        island.control.replace_uses(done)
        for output, yielded in zip(island.outputs, island.yielded):
            for user in output.users:
                awaited.setdefault(graph.body.ancestor_of(user) or user, []).append(done)
            output.replace_uses(yielded)
        island.erase()
    for node, controls in awaited.items():
        producers = {operand.op for operand in node.operands}
        node.add_operands([control for control in dict.fromkeys(reversed(controls)) if control.op not in producers])


def _fetch_stateful_control_flow(graph: Graph) -> None:
    fetched = set(graph.fetch.operands)
    islands = [node for node in graph.nodes if isinstance(node, Island) and _is_stateful_control_flow(node.body.ops[0])]
    graph.fetch.add_operands([island.control for island in islands if island.control not in fetched])


def _split(island: Island, plan: _Plan, guarded: set[Operation]) -> Value:
    """Move each op to a new island, and return the control that says that all are done."""
    sources, sinks = _sources_and_sinks(plan.predecessors)
    forwarded = [value for value in island.yielded if value.op is not None and value.block is island.block]
    guards = _guards_to_keep(island, plan, sources, guarded) if island in guarded else []
    start = [*island.operands, *[_arrival_of(value, island) for value in [*forwarded, *guards]]]
    start += [node.control for node in plan.conflicts if _may_overtake(node, sources) and node.control not in start]
    if len(start) > 1:
        start = [_join(start, island)]
    controls: dict[Operation, Value] = {}
    for op, earlier in plan.predecessors.items():
        inputs = start if op in sources else [controls[other] for other in earlier]
        controls[op] = wrap_in_island(op, island, inputs).control
    return _join([controls[op] for op in sinks], island) if len(sinks) > 1 else controls[sinks[0]]


def _guards_to_keep(island: Island, plan: _Plan, sources: set[Operation], guarded: set[Operation]) -> list[Value]:
    """The values from a branch or a loop that all the ops must wait for, if their operands do not see to that.

    A pure op needs any one of them, to be in the right loop. It may run in vain, as only a Merge would notice.
    """
    awaited = {*island.operands, *island.yielded}
    guards = [value for value in dict.fromkeys(inputs_of(island)) if value.op in guarded and value not in awaited]
    if plan.has_effects or any(user.name == "tf_executor.Merge" for user in island.users):
        return [guard for guard in guards if any(guard not in source.operands for source in sources)]
    is_anchored = any(value.op in guarded for value in awaited)
    is_adrift = any(guarded.isdisjoint([operand.op for operand in source.operands]) for source in sources)
    return guards[:1] if is_adrift and not is_anchored else []


def _may_overtake(producer: Island, sources: set[Operation]) -> bool:
    return any(all(operand.op is not producer for operand in source.operands) for source in sources)


def _arrival_of(value: Value, before: Island) -> Value:
    """A control that is live exactly when `value` is. That of a Switch would not say which result is."""
    if isinstance(value.op, Island):
        return value.op.control
    identity = Operation.create("tf.Identity", [value], [value.type], location=before.location)
    return wrap_in_island(identity, before).control


def _sources_and_sinks(predecessors: dict[Operation, list[Operation]]) -> tuple[set[Operation], list[Operation]]:
    """The ops that wait for no other op of the island, and those that no other waits for."""
    sources: set[Operation] = set()
    awaited: set[Operation] = set()
    for op, earlier in predecessors.items():
        producers = [operand.op for operand in op.operands if operand.op in predecessors]
        awaited.update(earlier, [other for other in producers if other and not _is_stateful_control_flow(other)])
        if not earlier and (not producers or _is_stateful_control_flow(op)):
            sources.add(op)
    return sources, [op for op in predecessors if op not in awaited]


def _is_stateful_control_flow(op: Operation) -> bool:
    """TensorFlow inlines such an op when it runs, and then its data edges no longer order all of its effects."""
    return not op.regions and is_branch_or_loop(op) and not op.get_flag("is_stateless")


def _join(controls: Sequence[Value], before: Island) -> Value:
    island = Builder.before(before).insert(Island.build([], (), controls, before.location))
    fill_empty_island(island)
    return island.control
