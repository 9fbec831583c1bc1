from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.hlo.transforms.composites import call_decomposition
from tfx_opt.pipeline import function_pass


@function_pass("stablehlo-legalize-composite-to-call")
def composite_to_call(function: Func, *, except_: tuple[str, ...] = ()) -> None:
    """Replace each `stablehlo.composite` with a call of its decomposition, unless its name is listed in `except`."""
    for op in function.walk("stablehlo.composite"):
        if op.get_str("name") not in except_:
            call_decomposition(op)
