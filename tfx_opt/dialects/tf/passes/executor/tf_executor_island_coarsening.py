from __future__ import annotations

from collections import deque
from collections.abc import Callable, Hashable

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.tf_executor import Graph, Island, control_operands, data_operands, inputs_of
from tfx_opt.dialects.tf.transforms.run_conditions import RunConditions
from tfx_opt.ir import Builder, Value, erase_all
from tfx_opt.pipeline import function_pass

Groups = dict[int, deque[Island]]
"""Islands to merge, in order, by the position in the graph where the merged island will stand."""
Edges = set[tuple[int, int]]
"""The positions of a producer and a consumer."""


@function_pass("tf-executor-island-coarsening")
def coarsen_islands(function: Func) -> None:
    """Merge islands into as few as the graph's other nodes allow.

    An island joins its nearest producer, or its nearest consumer, if that is an island too. As in
    TensorFlow, this can put a live op into an island that a Switch makes dead, or an op that no fetch
    depends on into one that runs. Either gets a warning. `--safe` keeps the first apart, and erases
    the second.
    """
    for graph in function.walk(Graph, post_order=True):
        conditions = RunConditions(graph)
        _gather_fetches(graph, conditions)
        plan = _plan_merges(graph)
        if not conditions.allow_merging([islands for _, islands in plan]):
            conditions.erase_unfetched()
            plan = _plan_merges(graph, conditions.guards)
        for place, islands in plan:
            if len(islands) > 1:
                _merge(graph, islands, place)


def _gather_fetches(graph: Graph, conditions: RunConditions) -> None:
    """Route what is fetched through one empty island, which ties independent islands together."""
    fetch, apart = graph.fetch, conditions.controls_to_fetch_apart()
    controls = [control for control in control_operands(fetch) if control not in apart]
    island = Builder.before(fetch).insert(Island.build([], data_operands(fetch), controls, fetch.location))
    fetch.set_operands([*(island.results if controls else island.outputs), *apart])
    conditions.add(island)


def _plan_merges(
    graph: Graph, kind_of: Callable[[Island], Hashable] | None = None
) -> list[tuple[Island, deque[Island]]]:
    """Only islands of one kind are merged."""
    nodes = graph.body.ops
    positions = {node: position for position, node in enumerate(nodes)}
    islands = {position: node for position, node in enumerate(nodes) if isinstance(node, Island)}
    groups = {position: deque([island]) for position, island in islands.items()}
    kinds = {position: kind_of(island) if kind_of else None for position, island in islands.items()}
    edges = {
        (positions[value.op], consumer)
        for consumer, node in enumerate(nodes)
        for value in inputs_of(node)
        if value.op in positions
    }
    count = 0
    while count != len(groups):
        count = len(groups)
        edges = _sweep(groups, edges, kinds, towards_producers=False)
        edges = _sweep(groups, edges, kinds, towards_producers=True)
    return [(islands[position], group) for position, group in groups.items()]


def _sweep(groups: Groups, edges: Edges, kinds: dict[int, Hashable], towards_producers: bool) -> Edges:
    """Let each group join its nearest neighbour on one side; return the edges that remain."""
    neighbours: dict[int, list[int]] = {}
    for producer, consumer in edges:
        own, other = (consumer, producer) if towards_producers else (producer, consumer)
        neighbours.setdefault(own, []).append(other)
    nearest = max if towards_producers else min
    joined: dict[int, int] = {}
    # Starting from that side, a group's neighbours have all moved by the time it chooses.
    for position in sorted(groups.keys() & neighbours, reverse=not towards_producers):
        target = nearest([joined.get(other, other) for other in neighbours[position]])
        if target in groups and kinds[target] == kinds[position]:
            joined[position] = target
            ours, theirs = groups.pop(position), groups[target]
            groups[target] = _concatenate(theirs, ours) if towards_producers else _concatenate(ours, theirs)
    moved = {(joined.get(producer, producer), joined.get(consumer, consumer)) for producer, consumer in edges}
    return {(producer, consumer) for producer, consumer in moved if producer != consumer}


def _concatenate(first: deque[Island], second: deque[Island]) -> deque[Island]:
    if len(first) >= len(second):
        first.extend(second)
        return first
    second.extendleft(reversed(first))
    return second


def _merge(graph: Graph, islands: deque[Island], place: Island) -> None:
    members, body = set(islands), graph.body
    controls = {control: None for island in islands for control in island.operands if control.op not in members}
    exported: dict[Value, Value] = {}
    for island in islands:
        for inner, output in zip(island.yielded, island.results):
            for user, index in output.uses:
                if body.ancestor_of(user) in members:
                    user.set_operand(index, inner)
                else:
                    exported[output] = inner
    ops = [op for island in islands for op in island.body.without_terminator()]
    merged = Builder.before(place).insert(Island.build(ops, list(exported.values()), controls, place.location))
    for old, new in zip(exported, merged.outputs):
        old.replace_uses(new)
    erase_all(islands)
    for island in islands:
        if island.control.is_used:
            island.control.replace_uses(merged.control)
