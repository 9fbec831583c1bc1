"""The calls of lifted functions: a `tf.PartitionedCall`, or for StableHLO a `tf.XlaCallModule`."""

from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.quant.lifting import is_quantizable_call
from tfx_opt.ir import Operation, SymbolRefAttr, SymbolTable
from tfx_opt.ir.attribute_access import SYMBOL_NAME

_CALLEE = {"tf.PartitionedCall": "f", "tf.XlaCallModule": "_entry_function"}
_ORIGINAL_ENTRY = "_original_entry_function"


def quantizable_calls(root: Operation) -> list[tuple[Operation, str]]:
    """Each with the name of its function."""
    calls = [op for op in root.walk() if op.name in _CALLEE and is_quantizable_call(op)]
    return [(call, name) for call in calls if (name := call.get_symbol(_CALLEE[call.name]))]


def call_a_copy(call: Operation, callee: Func, table: SymbolTable) -> Func:
    """Point the call at a new private copy of its function, and return that."""
    copy = callee.clone()
    copy.set_attr(SYMBOL_NAME, f"{callee.symbol}_0")
    copy.set_attr("sym_visibility", "private")
    name = table.insert(copy)
    call.set_attr(_CALLEE[call.name], SymbolRefAttr(name))
    if _ORIGINAL_ENTRY in call.attributes:
        call.set_attr(_ORIGINAL_ENTRY, name)
    return copy
