from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.hlo.transforms.call_module import CALL_MODULE, ENTRY
from tfx_opt.ir import Builder, FunctionType, SymbolTables
from tfx_opt.pipeline import module_pass


@module_pass("tf-stablehlo-xla-call-module-to-call")
def call_module_to_call(module: Module) -> None:
    """Turn each `tf.XlaCallModule` into a `func.call` of its `_entry_function`, if that has just the op's types."""
    symbols = SymbolTables()
    for call in module.walk(CALL_MODULE):
        entry = symbols.resolve(call, call.attributes.get(ENTRY))
        if isinstance(entry, Func) and entry.type is FunctionType(tuple(call.operand_types), tuple(call.result_types)):
            callee = {"callee": call.attributes[ENTRY]}
            call.replace_with(Builder.before(call).op("func.call", call.operands, call.result_types, callee))
