from __future__ import annotations

from collections import defaultdict
from heapq import heappop, heappush

from tfx_opt.analysis.cache import analysis_of
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import functions_in
from tfx_opt.dialects.tf.analysis.side_effects import SideEffects
from tfx_opt.dialects.tf.transforms.partitions import Prerequisites, prerequisites_in, sequential_blocks
from tfx_opt.ir import Block, Operation
from tfx_opt.pipeline import module_pass


@module_pass("tf-order-by-dialect")
def order_by_dialect(module: Module) -> None:
    """Reorder each block so that ops of one dialect stand together, as far as their operands and effects allow.

    This gives `tf-group-by-dialect` longer runs. Ops of unknown dialects may do anything, so they keep their order,
    unless their function has the attribute `ignore_side_effects_for_testing`.
    """
    analysis = analysis_of(module, SideEffects)
    orders: dict[Block, list[Operation]] = {}
    for function in functions_in(module):
        effects = None if "ignore_side_effects_for_testing" in function.attributes else analysis
        for block in [block for op in function.walk() for block in sequential_blocks(op)]:
            orders[block] = _schedule(block.ops[:-1], prerequisites_in(block, effects))
    for block, order in orders.items():
        # Ops are left out if they form a cycle, as they may in the region of an unknown op.
        if len(order) == len(block.ops) - 1 and order != block.ops[:-1]:
            for op in order:
                block.insert(op, block.last)


def _schedule(ops: list[Operation], prerequisites: Prerequisites) -> list[Operation]:
    """Take the earliest op that is ready in the dialect of the last one, or failing that in any."""
    waiting = [len(prerequisites[op]) for op in ops]
    dependents: dict[Operation, list[int]] = defaultdict(list)
    ready: dict[str, list[int]] = defaultdict(list)
    for position, op in enumerate(ops):
        for earlier in prerequisites[op]:
            dependents[earlier].append(position)
        if not waiting[position]:
            ready[op.spec.dialect].append(position)
    order: list[Operation] = []
    while ready:
        dialect = min(ready, key=lambda name: ready[name][0])
        while ready[dialect]:
            order.append(ops[heappop(ready[dialect])])
            for position in dependents[order[-1]]:
                waiting[position] -= 1
                if not waiting[position]:
                    heappush(ready[ops[position].spec.dialect], position)
        del ready[dialect]
    return order
