from __future__ import annotations

from tfx_opt.analysis.effects import is_speculatable
from tfx_opt.ir import Operation
from tfx_opt.pipeline import any_op_pass
from tfx_opt.rewrite.loops import hoist_invariants, loops_in


@any_op_pass("loop-invariant-code-motion")
def move_invariant_code(root: Operation) -> None:
    """Move the pure ops that give the same value in every iteration out of the body of a loop with regions."""
    for loop in loops_in(root):
        hoist_invariants(loop, is_speculatable)
