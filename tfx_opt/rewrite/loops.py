"""Edits to loops."""

from __future__ import annotations

from collections.abc import Callable, Collection

from tfx_opt.analysis.callee_effects import hidden_effect, warn_of_pure_call
from tfx_opt.ir import Operation
from tfx_opt.ir.interfaces import Loop
from tfx_opt.rewrite.regions import drop_operands, used_values


def loops_in(root: Operation) -> list[Loop]:
    """The loops that hold their code in regions, the inner before the outer."""
    return [loop for op in root.walk(post_order=True) if op.regions and (loop := op.interface(Loop))]


def hoist_invariants(loop: Loop, can_hoist: Callable[[Operation], bool]) -> None:
    """Move in front of the loop the ops of its body that `can_hoist` and that use nothing of the body's."""
    _, body = [region.entry for region in loop.regions]
    for op in body.without_terminator():
        if can_hoist(op) and all(value.block is not body for value in used_values(op)):
            warn_of_pure_call(op, hidden_effect(op), "it moves out of its loop")
            op.move_before(loop.op)


def drop_variables(loop: Operation, indices: Collection[int]) -> None:
    """Drop unused variables of a loop whose regions are its condition, which gives only a flag, and its body."""
    condition, body = [region.entry for region in loop.regions]
    drop_operands(loop, indices)
    drop_operands(body.terminator, indices)
    loop.set_results([result for result in loop.results if result.index not in indices])
    condition.erase_arguments(indices)
    body.erase_arguments(indices)


def drop_dead_variables(loop: Operation, must_run: Callable[[Operation], bool]) -> None:
    """Drop the variables that no result, condition or op that `must_run` depends on, and the ops that compute them."""
    live, needed = _liveness(loop, must_run)
    if dead := set(range(len(loop.results))) - live:
        drop_variables(loop, dead)
        for op in reversed(loop.regions[1].entry.without_terminator()):
            if op not in needed:
                op.erase()


def _liveness(loop: Operation, must_run: Callable[[Operation], bool]) -> tuple[set[int], set[Operation]]:
    """The variables that matter, and the ops of the body that do."""
    condition, body = [region.entry for region in loop.regions]
    live: set[int] = set()
    needed = {op for op in body.without_terminator() if must_run(op)}
    pending = [value for op in needed for inner in op.walk() for value in inner.operands]
    pending += [body.arguments[copy.index] for copy in (*loop.results, *condition.arguments) if copy.is_used]
    while pending:
        value = pending.pop()
        if value.block is not body:
            continue
        if value.op is None and value.index not in live:
            live.add(value.index)
            pending.append(body.terminator.operands[value.index])
        elif value.op is not None and value.op not in needed:
            needed.add(value.op)
            pending += [operand for inner in value.op.walk() for operand in inner.operands]
    return live, needed
