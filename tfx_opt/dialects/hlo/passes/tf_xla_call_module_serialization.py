from __future__ import annotations

from tfx_opt.analysis.calls import CallGraph
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import functions_in
from tfx_opt.dialects.hlo.transforms.call_module import CALL_MODULE, FROM_CALL_MODULE, is_serialized
from tfx_opt.dialects.hlo.transforms.module_packing import pack
from tfx_opt.ir import SymbolTables
from tfx_opt.ir.symbols import in_same_scope
from tfx_opt.pipeline import module_pass


@module_pass("tf-xla-call-module-serialization")
def serialize(module: Module) -> None:
    """Put the `_entry_function` of each `tf.XlaCallModule`, and all that it calls, into the op's attribute `module`.

    That is the form that TensorFlow runs. The functions marked `_from_xla_call_module` then go, unless another function
    still needs them.
    """
    symbols = SymbolTables()
    for call in [op for op in in_same_scope(module) if op.name == CALL_MODULE and not is_serialized(op)]:
        pack(call, symbols)
    functions = functions_in(module)
    own = [function for function in functions if FROM_CALL_MODULE not in function.attributes]
    needed = set(CallGraph(module).reachable_from(own))
    for function in functions:
        if function not in needed:
            function.erase()
