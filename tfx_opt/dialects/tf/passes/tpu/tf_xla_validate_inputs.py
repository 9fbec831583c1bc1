from __future__ import annotations

from tfx_opt.analysis.calls import callee_of
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.tf.analysis.entry_points import entry_functions, partitioned_calls_from
from tfx_opt.dialects.tf.ops.markers import COMPILE_DEVICE_TYPE
from tfx_opt.ir import SymbolTables
from tfx_opt.pipeline import module_pass

_BRIDGE = "TF2XLA MLIR Non-replicated Phase 1 Bridge"


@module_pass("tf-xla-validate-inputs")
def validate_inputs(module: Module) -> None:
    """Check that no entry function calls another, or is itself marked for compilation."""
    symbols = SymbolTables()
    entries = dict.fromkeys(entry_functions(module))
    for function in entries:
        for call in partitioned_calls_from([function], symbols, stop_at=lambda _: False):
            if (callee := callee_of(call, symbols)) and callee in entries:
                raise function.plain_error(
                    f"{_BRIDGE} expects no nested calls of entry functions as they prevent graph traversal "
                    "in some passes from working correctly"
                ).hint(f"it reaches a call of @{callee.symbol}")
    for function in entries:
        if COMPILE_DEVICE_TYPE in function.attributes:
            error = function.plain_error(f"{_BRIDGE} does not support top-level compilation marker.")
            raise error.hint(f"put '{COMPILE_DEVICE_TYPE}' on a partitioned call instead")
