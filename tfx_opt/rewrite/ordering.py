"""Putting ops back in an order in which every value is defined before it is used."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from heapq import heappop, heappush

from tfx_opt.ir import Operation
from tfx_opt.rewrite.regions import used_values


def _producers(op: Operation) -> list[Operation | None]:
    return [value.op for value in used_values(op)]


def sort_by_dependence(
    ops: Sequence[Operation], awaited_by: Callable[[Operation], Iterable[Operation | None]] = _producers
) -> bool:
    """Reorder consecutive ops of a block, always taking the earliest that is ready. False if they form a cycle."""
    if not ops:
        return True
    positions = {op: position for position, op in enumerate(ops)}
    consumers: list[list[int]] = [[] for _ in ops]
    waiting = [0] * len(ops)
    for position, op in enumerate(ops):
        for earlier in awaited_by(op):
            if earlier in positions:
                consumers[positions[earlier]].append(position)
                waiting[position] += 1
    ready, order = [position for position, count in enumerate(waiting) if not count], []
    while ready:
        order.append(heappop(ready))
        for consumer in consumers[order[-1]]:
            waiting[consumer] -= 1
            if not waiting[consumer]:
                heappush(ready, consumer)
    if len(order) < len(ops):
        return False
    block, end = ops[0].block, ops[-1].next
    assert block is not None
    for position in order:
        block.insert(ops[position], end)
    return True
