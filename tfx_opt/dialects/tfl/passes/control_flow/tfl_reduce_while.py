from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tfl.effects import must_run
from tfx_opt.pipeline import function_pass
from tfx_opt.rewrite.loops import drop_dead_variables


@function_pass("tfl-reduce-while")
def reduce_loops(function: Func) -> None:
    """Remove the variables of a `tfl.while` that no result, condition or effect depends on, and what computes them."""
    inside_out = list(function.walk("tfl.while", post_order=True))
    # What an inner loop drops, the outer one need not supply, and the other way round.
    for loop in [*inside_out, *reversed(inside_out)]:
        if loop.block is not None:
            drop_dead_variables(loop, must_run)
