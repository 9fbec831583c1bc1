"""Edits to loops."""

from __future__ import annotations

from collections.abc import Callable

from tfx_opt.analysis.callee_effects import hidden_effect, warn_of_pure_call
from tfx_opt.ir import Operation
from tfx_opt.rewrite.regions import used_values


def hoist_invariants(loop: Operation, can_hoist: Callable[[Operation], bool]) -> None:
    """Move in front of a `tf.WhileRegion` the ops of its body that `can_hoist` and that use nothing of the body's."""
    body = loop.regions[1].entry
    for op in body.without_terminator():
        if can_hoist(op) and all(value.block is not body for value in used_values(op)):
            warn_of_pure_call(op, hidden_effect(op), "it moves out of its loop")
            op.move_before(loop)


def drop_shape_invariants(root: Operation) -> None:
    for op in root.walk():
        if op.name in ("tf.While", "tf.WhileRegion"):
            op.remove_attr("shape_invariant")
