from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.tf_executor import Graph, Island, control_operands, data_operands, inputs_of
from tfx_opt.dialects.tf.transforms.run_conditions import RunConditions
from tfx_opt.ir import Builder, Value, erase_all
from tfx_opt.pipeline import function_pass

Edges = list[tuple[int, int]]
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
) -> list[tuple[Island, list[Island]]]:
    """Only islands of one kind are merged."""
    nodes = graph.body.ops
    positions = {node: position for position, node in enumerate(nodes)}
    islands = {position: node for position, node in enumerate(nodes) if isinstance(node, Island)}
    groups = _Groups({position: kind_of(island) if kind_of else None for position, island in islands.items()})
    edges = [
        (positions[value.op], consumer)
        for consumer, node in enumerate(nodes)
        for value in inputs_of(node)
        if value.op in positions
    ]
    count = 0
    while count != len(groups.ends):
        count = len(groups.ends)
        edges = _sweep(groups, edges, towards_producers=False)
        edges = _sweep(groups, edges, towards_producers=True)
    return [(islands[position], [islands[member] for member in groups.members(position)]) for position in groups.ends]


class _Groups:
    """Islands to merge, by their positions. A group goes by the position where the merged island will stand."""

    def __init__(self, kinds: dict[int, Hashable]) -> None:
        self.kinds = kinds
        self.ends = {position: (position, position) for position in kinds}
        """The first and the last member of each group."""
        self._following: dict[int, int] = {}

    def join(self, group: int, target: int, *, at_end: bool) -> None:
        ours, theirs = self.ends.pop(group), self.ends[target]
        front, back = (theirs, ours) if at_end else (ours, theirs)
        self._following[front[1]] = back[0]
        self.ends[target] = front[0], back[1]

    def members(self, group: int) -> Iterator[int]:
        member: int | None = self.ends[group][0]
        while member is not None:
            yield member
            member = self._following.get(member)


def _sweep(groups: _Groups, edges: Edges, towards_producers: bool) -> Edges:
    """Let each group join its nearest neighbour on one side; return the edges that remain."""
    neighbours: defaultdict[int, list[int]] = defaultdict(list)
    for producer, consumer in edges:
        if towards_producers:
            neighbours[consumer].append(producer)
        else:
            neighbours[producer].append(consumer)
    nearest = max if towards_producers else min
    joined: dict[int, int] = {}
    # Starting from that side, a group's neighbours have all moved by the time it chooses.
    for position in sorted(groups.ends.keys() & neighbours, reverse=not towards_producers):
        others = neighbours[position]
        target = nearest(map(joined.get, others, others))
        if target in groups.ends and groups.kinds[target] == groups.kinds[position]:
            joined[position] = target
            groups.join(position, target, at_end=towards_producers)
    moved = {(joined.get(producer, producer), joined.get(consumer, consumer)) for producer, consumer in edges}
    return [(producer, consumer) for producer, consumer in moved if producer != consumer]


def _merge(graph: Graph, islands: list[Island], place: Island) -> None:
    members, body = set(islands), graph.body
    blocks = [island.body for island in islands]
    inside = set(blocks)
    controls = {control: None for island in islands for control in island.operands if control.op not in members}
    exported: dict[Value, Value] = {}
    for island, block in zip(islands, blocks):
        for inner, output in zip(block.terminator.operands, island.results):
            for user, index in output.uses:
                if user.block in inside or body.ancestor_of(user) in members:
                    user.set_operand(index, inner)
                else:
                    exported[output] = inner
    ops = [op for block in blocks for op in block.without_terminator()]
    merged = Builder.before(place).insert(Island.build(ops, list(exported.values()), controls, place.location))
    for old, new in zip(exported, merged.outputs):
        old.replace_uses(new)
    erase_all(islands)
    for island in islands:
        if island.results[-1].is_used:
            island.control.replace_uses(merged.control)
