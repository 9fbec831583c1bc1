from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import functions_in
from tfx_opt.pipeline import module_pass


@module_pass("tf-strip-noinline-attribute")
def strip_noinline(module: Module) -> None:
    """Remove `tf._noinline` from every function, so that `inline` may inline it."""
    for function in functions_in(module):
        function.remove_attr("tf._noinline")
