from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.hlo.passes.hlo_pad_selections.rules import pad_all
from tfx_opt.pipeline import function_pass
from tfx_opt.rewrite.expressions import Decline


@function_pass("hlo-pad-selections")
def pad_selections(function: Func) -> None:
    """Give the result of a `tf.Where`, and what is computed from it row by row, the most rows that it can have.

    A count goes along, through branches too, and keeps the spare rows out of the sums and adding scatters in which
    they end. That is how Keras divides a sparse gradient. If such rows reach any other op, the function is left alone.
    """
    if not any(function.walk("tf.Where")):
        return
    trial = function.regions[0].clone({})
    try:
        pad_all(trial)
    except Decline:
        trial.entry.erase()
    else:
        function.body.erase()
        function.set_regions([trial])
