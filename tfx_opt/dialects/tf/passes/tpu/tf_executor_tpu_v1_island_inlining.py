from __future__ import annotations

from tfx_opt.analysis.calls import callee_of
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func, functions_in
from tfx_opt.dialects.tf.ops.markers import V1_OUTLINED_MODULE
from tfx_opt.ir import SymbolTables, erase_all
from tfx_opt.pipeline import module_pass
from tfx_opt.rewrite.inlining import inline_call


@module_pass("tf-executor-tpu-v1-island-inlining")
def inline_tpu_islands(module: Module) -> None:
    """Bring back the islands and functions that `tf-executor-tpu-v1-island-outlining` moved to a nested module."""
    symbols = SymbolTables()
    table = symbols.of(module)
    nested = table.get(V1_OUTLINED_MODULE)
    if not isinstance(nested, Module):
        return
    inlined: dict[Func, None] = {}
    for call in module.walk("tf.PartitionedCall"):
        if call.get_symbol("f") == V1_OUTLINED_MODULE:
            callee = callee_of(call, symbols)
            if callee is None or len(callee.regions[0].blocks) != 1:
                raise call.error("Failed to inline").hint("an outlined island is a function with one block")
            inline_call(call, callee, copy=True)
            inlined[callee] = None
    erase_all(inlined)
    for function in functions_in(nested):
        if table.get(function.symbol) is None:
            table.insert(function)
    table.erase(nested)
