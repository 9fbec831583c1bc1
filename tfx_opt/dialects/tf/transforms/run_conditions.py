"""When each node of a graph runs, and the hazard of merging islands that differ in that."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from typing import TYPE_CHECKING

from tfx_opt.dialects.tf.analysis.producers import needed_by
from tfx_opt.dialects.tf.ops.tf_executor import Graph, Island, control_operands, data_operands, inputs_of
from tfx_opt.dialects.tf.transforms.unfetched import may_start, unfetched_nodes
from tfx_opt.ir import Operation, Value, erase_all
from tfx_opt.ir.hazards import take_hazard

if TYPE_CHECKING:
    from tfx_opt.dialects.tf.analysis.prerequisites import Guard

    Guards = frozenset[Guard]


class RunConditions:
    """A node runs if a fetch depends on it and its guards hold."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._unfetched = dict.fromkeys(unfetched_nodes(graph))
        self._known = _guards_in(graph) if graph.has_gates else {}
        self._certain = self._guards_of(data_operands(graph.fetch), frozenset())
        """A fetched value may not be dead, so its guards hold in every run that succeeds."""

    def add(self, island: Island) -> None:
        """Take in a new island that the fetch uses."""
        if self._known:
            self._known[island.control] = self._guards_of(inputs_of(island), frozenset())

    def guards(self, node: Operation) -> Guards:
        """Equal for fetched nodes that run at the same times."""
        return self._guards_of(node.results[-1:], self._certain)

    def controls_to_fetch_apart(self) -> dict[Value, None]:
        """Ask before passing all fetches through one island. A fetched control may be dead, but a value may not."""
        fetch = self._graph.fetch
        controls = control_operands(fetch) if self._known else []
        risky = [control for control in controls if self._guards_of([control], self._certain)]
        change = "the fetched values now wait for a control that a Switch can make dead"
        return dict.fromkeys(risky) if risky and data_operands(fetch) and not take_hazard(fetch, change) else {}

    def allow_merging(self, groups: Sequence[Collection[Island]]) -> bool:
        """Ask before merging each of these groups into one island."""
        for group in groups if self._known else ():
            if starved := self._starved(group):
                op = starved[0].body.ops[0]
                if not take_hazard(op, f"this {op.name} joins an island that a Switch can make dead"):
                    return False
        return may_start(self._started(groups))

    def erase_unfetched(self) -> None:
        erase_all(self._unfetched)
        self._unfetched.clear()

    def _guards_of(self, values: Iterable[Value], given: Guards) -> Guards:
        return frozenset([guard for value in values for guard in self._known.get(value, ())]) - given

    def _starved(self, group: Collection[Island]) -> list[Island]:
        """The members that would run less often, and would be missed."""
        from tfx_opt.analysis.callee_effects import state_change_in

        members, body = set(group), self._graph.body
        merged = frozenset([guard for island in group for guard in self.guards(island)])

        def is_missed(island: Island) -> bool:
            users = [body.ancestor_of(user) or user for user in island.users]
            outside = [user for user in users if user not in members and user not in self._unfetched]
            return any(not merged <= self.guards(user) for user in outside) or state_change_in(island) is not None

        fetched = [island for island in group if island not in self._unfetched]
        return [island for island in fetched if self.guards(island) != merged and is_missed(island)]

    def _started(self, groups: Sequence[Collection[Island]]) -> list[Operation]:
        """The unfetched nodes that would join a fetched island, and those that they depend on."""
        if not self._unfetched:
            return []
        mixed = [group for group in groups if any(island not in self._unfetched for island in group)]
        joining = [island for group in mixed for island in group if island in self._unfetched]
        return [node for node in needed_by(joining) if node in self._unfetched]


def _guards_in(graph: Graph) -> dict[Value, Guards]:
    from tfx_opt.dialects.tf.analysis.prerequisites import prerequisites_in  # Few graphs have gates.

    return {value: known.guards for value, known in prerequisites_in(graph, {}, with_effects=False).items()}
