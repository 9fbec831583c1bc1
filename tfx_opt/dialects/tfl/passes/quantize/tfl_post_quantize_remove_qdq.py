from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tfl.rules.quantize.cleanup import all_round_trips
from tfx_opt.pipeline import function_pass
from tfx_opt.rewrite.greedy import apply_rules


@function_pass("tfl-post-quantize-remove-qdq")
def remove_round_trips(function: Func) -> None:
    """Remove each `volatile` pair of a `tfl.quantize` and a `tfl.dequantize`, even at arguments and results."""
    apply_rules(function, all_round_trips)
