from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.pipeline import function_pass


@function_pass("mark-functions-noinline")
def mark_noinline(function: Func, *, noinline_functions: tuple[str, ...] = ()) -> None:
    """Set `tf._noinline` on the functions named in `noinline-functions`, so that `inline` keeps their calls."""
    if function.symbol in noinline_functions:
        function.set_attr("tf._noinline", True)
