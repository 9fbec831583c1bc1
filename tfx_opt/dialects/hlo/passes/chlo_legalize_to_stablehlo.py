from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.hlo.rules.chlo import require_lowered
from tfx_opt.pipeline import function_pass


@function_pass("chlo-legalize-to-stablehlo")
def legalize_chlo(function: Func, *, shape_ops: bool = True) -> None:
    """Lower every `chlo` op to StableHLO. An operand of unknown rank is an error.

    Broadcasting becomes explicit. Where a size is dynamic, it is worked out by ops of the `shape` dialect, or with
    `shape-ops=false` by StableHLO's own. Functions such as `erf` and `lgamma` become formulas that are accurate to a
    few units in the last place, except near a zero that is not a whole number. Floats narrower than `f32` are
    computed as `f32`.
    """
    require_lowered(function, imitate=shape_ops)
