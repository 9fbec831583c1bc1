"""Keeps an island in its branch, its loop and its order when a rewrite removes the use that tied it there."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from tfx_opt.dialects.tf.analysis.prerequisites import NOTHING, Prerequisites, prerequisites_in
from tfx_opt.dialects.tf.ops.tf_executor import Graph, Island
from tfx_opt.dialects.tf.ops.tf_type import drop_ref
from tfx_opt.ir import Builder, Operation, Value
from tfx_opt.rewrite.lost_uses import edge_keeper


@edge_keeper("tf_executor")
class EdgeKeeper:
    """Good for as long as every use that an island loses is reported to `release`."""

    def __init__(self) -> None:
        self._known: dict[Graph, dict[Value, Prerequisites]] = {}

    def release(self, island: Island, values: Sequence[Value]) -> None:
        """`island` has lost uses of these outputs of other nodes. Add control inputs for those that it needs."""
        graph = island.parent
        assert isinstance(graph, Graph)
        if graph not in self._known:
            self._known[graph] = prerequisites_in(graph, {island: values})
        known = self._known[graph]
        for value in values:
            if not _is_implied(known.get(value, NOTHING), island, known):
                island.add_operands([_control_for(value, island, known)])


def _is_implied(needed: Prerequisites, island: Island, known: dict[Value, Prerequisites]) -> bool:
    met, inputs = NOTHING, _inputs(island)
    while not needed.are_met_by(met):
        if (value := next(inputs, None)) is None:
            return False
        met = met.joined(known.get(value, NOTHING))
    return True


def _inputs(island: Island) -> Iterator[Value]:
    """Lazily, because the first few usually settle the matter."""
    yield from island.operands
    op = island.body.first
    while op is not None:
        for user in op.walk() if op.regions else (op,):
            yield from user.operands
        op = op.next


def _control_for(value: Value, user: Island, known: dict[Value, Prerequisites]) -> Value:
    assert value.op is not None
    control = value.op.results[-1]
    if known[control].guards == known[value].guards:
        return control
    # A switch's control is live on both sides, so one side is named through an identity of its output.
    identity = Operation.create("tf.Identity", [value], [drop_ref(value.type)], location=user.location)
    pivot = Builder.before(user).insert(Island.build([identity], identity.results, (), user.location))
    known[pivot.control] = known[value]
    return pivot.control
