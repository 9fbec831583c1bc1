from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.hlo.transforms.call_module import CALL_MODULE, ENTRY, FROM_CALL_MODULE
from tfx_opt.dialects.hlo.transforms.direct_calls import call_directly
from tfx_opt.dialects.quant.lifting import TRAIT
from tfx_opt.ir import SymbolTables
from tfx_opt.pipeline import module_pass
from tfx_opt.rewrite.inlining import can_inline, inline_call


@module_pass("tf-stablehlo-unwrap-xla-call-module-op")
def unwrap_call_modules(module: Module) -> None:
    """Replace each deserialized `tf.XlaCallModule` with a copy of its StableHLO, unless it calls a quantizable spot.

    Of a module for several platforms the CPU's part runs, or else the first one's.
    """
    symbols = SymbolTables()
    for call in list(module.walk(CALL_MODULE)):
        entry = symbols.resolve(call, call.attributes.get(ENTRY))
        if TRAIT not in call.attributes and isinstance(entry, Func) and FROM_CALL_MODULE in entry.attributes:
            direct = call_directly(call, entry)
            if can_inline(direct, entry, copy=True):
                inline_call(direct, entry, copy=True)
