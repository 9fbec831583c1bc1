from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.hlo.rules.chlo import require_lowered
from tfx_opt.dialects.hlo.transforms.twins import to_mhlo
from tfx_opt.pipeline import function_pass


@function_pass("chlo-legalize-to-hlo")
def legalize_chlo_to_mhlo(function: Func) -> None:
    """Lower every `chlo` op as `chlo-legalize-to-stablehlo` does, and rename the function's StableHLO to `mhlo`."""
    require_lowered(function, imitate=True)
    to_mhlo(function)
