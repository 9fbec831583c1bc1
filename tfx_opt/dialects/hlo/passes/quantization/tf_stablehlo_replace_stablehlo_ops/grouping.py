"""Splits the StableHLO of a block into groups, each of which can run as a whole where its last op stands."""

from __future__ import annotations

import heapq

from tfx_opt.analysis.effects import is_effect_free
from tfx_opt.ir import Block, IntegerType, Operation, Value
from tfx_opt.rewrite.regions import used_values

_FARTHEST_USER = 5
"""An op joins a later group only if all that it feeds on the way lies within so many steps."""
_SIZE = "stablehlo.get_dimension_size"
_SMALL = 16
"""Elements. Each group gets its own copy of a smaller constant, since XLA may need it to work out a shape."""


def is_stablehlo(op: Operation) -> bool:
    """Whether the op, and all inside it, can be part of a module for XLA."""
    return all(inner.spec.dialect == "stablehlo" for inner in op.walk())


class Grouping:
    """Gives the groups from the last to the first. Each must be replaced before the next is asked for."""

    def __init__(self, block: Block) -> None:
        self._block = block
        self._waiting = block.without_terminator()
        self._places = {op: place for place, op in enumerate(self._waiting)}
        self._free = set(filter(is_stablehlo, self._waiting))

    def next_group(self) -> list[Operation]:
        """In an order in which they can run. Empty at the end."""
        while self._waiting and self._waiting[-1] not in self._free:
            self._places.pop(self._waiting.pop(), None)
        backwards = []
        while self._waiting and (self._waiting[-1] in self._free or self._waiting[-1] not in self._places):
            if (op := self._waiting.pop()) in self._free:
                backwards.append(self._take(op))
        self._add_producers(backwards)
        return backwards[::-1]

    def _take(self, op: Operation) -> Operation:
        self._free.remove(op)
        del self._places[op]
        return op

    def _add_producers(self, backwards: list[Operation]) -> None:
        latest_first: list[int] = []
        seen = 0
        while True:
            for op in backwards[seen:]:
                for value in used_values(op):
                    if value.op in self._free:
                        heapq.heappush(latest_first, -self._places[value.op])
            seen = len(backwards)
            if not latest_first:
                return
            if (producer := self._waiting[-heapq.heappop(latest_first)]) in self._free:
                backwards += map(self._take, self._with_users(producer))

    def _with_users(self, producer: Operation) -> list[Operation]:
        """The op and what it feeds before the group, latest first. Empty if one of those cannot move."""
        found, level = {producer}, {producer}
        for _ in range(_FARTHEST_USER + 1):
            if not all(op in self._free and _can_wait(op) for op in level):
                break
            users = {self._block.ancestor_of(user) for op in level for user in op.users}
            if not (level := {user for user in users if user is not None and user in self._places} - found):
                return sorted(found, key=self._places.__getitem__, reverse=True)
            found |= level
        return []


def _can_wait(op: Operation) -> bool:
    return is_effect_free(op) or op.get_str("call_target_name") == "shape_assertion"


def shape_computations(inputs: list[Value]) -> list[Operation]:
    """The ops that give those of the inputs that are small constants or sizes, each after its operands."""
    known: dict[Operation, bool] = {}
    pending = [value.op for value in reversed(inputs) if value.op]
    while pending:
        op = pending[-1]
        sources = [] if op.name == _SIZE else [value.op for value in op.operands]
        if not _is_small(op) or None in sources:
            known[pending.pop()] = False
        elif unseen := [source for source in sources if source and source not in known]:
            pending += unseen
        else:
            known[pending.pop()] = all(source and known[source] for source in sources)
    needed = {value.op for value in inputs if value.op and known[value.op]}
    for op in reversed(known):
        if op in needed and op.name != _SIZE:
            needed.update(value.op for value in op.operands if value.op)
    return [op for op in known if op in needed]


def _is_small(op: Operation) -> bool:
    if op.spec.dialect != "stablehlo" or op.regions or len(op.results) != 1 or not is_effect_free(op):
        return False
    type = op.result.type
    return type.size is not None and type.size <= _SMALL and (not op.operands or isinstance(type.element, IntegerType))
