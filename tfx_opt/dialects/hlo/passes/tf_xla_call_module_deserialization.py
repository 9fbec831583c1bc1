from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.hlo.transforms.call_module import (
    CALL_MODULE,
    ENTRY,
    MODULE_ATTRIBUTES,
    VERSION,
    carried_module,
    carried_release,
    is_serialized,
)
from tfx_opt.dialects.hlo.transforms.module_packing import Unpacker
from tfx_opt.dialects.tf.ops.computed_effects import CALLS_HOST
from tfx_opt.ir import UNIT, SymbolRefAttr
from tfx_opt.ir.symbols import in_same_scope
from tfx_opt.pipeline import module_pass


@module_pass("tf-xla-call-module-deserialization")
def deserialize(module: Module) -> None:
    """Take the StableHLO functions out of each `tf.XlaCallModule`, so that they can be read and rewritten.

    They become private functions of this module, marked `_from_xla_call_module`. The op names the first as its
    `_entry_function`, and keeps its module's attributes and the release of StableHLO that wrote it.
    """
    unpacker = Unpacker(module)
    for call in [op for op in in_same_scope(module) if op.name == CALL_MODULE and is_serialized(op)]:
        carried = carried_module(call)
        entry = unpacker.move_in(call, carried)
        if release := carried_release(call):
            call.set_attr(VERSION, release)
        call.set_attr("module", "")
        call.set_attr(ENTRY, SymbolRefAttr(entry.symbol))
        call.set_attr(MODULE_ATTRIBUTES, dict(carried.attributes))
        if call.get_list("function_list", SymbolRefAttr):
            call.set_attr(CALLS_HOST, UNIT)
        call.remove_attr("function_list")
