"""Edits to loops."""

from __future__ import annotations

from collections.abc import Callable

from tfx_opt.analysis.callee_effects import hidden_effect, warn_of_pure_call
from tfx_opt.ir import Operation
from tfx_opt.ir.interfaces import Loop
from tfx_opt.rewrite.regions import used_values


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
