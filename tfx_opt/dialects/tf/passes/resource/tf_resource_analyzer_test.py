from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.tf.analysis.handle_flow import HandleFlow
from tfx_opt.dialects.tf.ops.variables import HANDLE, variable_key
from tfx_opt.pipeline import module_pass


@module_pass("tf-resource-analyzer-test")
def show_written_variables(module: Module) -> None:
    """Say in a remark on each `tf.VarHandleOp` whether anything in the module may write its variable."""
    flow, ops = HandleFlow(module), list(module.walk(HANDLE))
    written = {variable_key(op.result) for op in ops if flow.writers(flow.reached_from(op.result))}
    for op in ops:
        names = ", ".join([f'{key}: "{op.get_str(key) or ""}"' for key in ("device", "container", "shared_name")])
        op.remark(f"{names}, is_potentially_written: {'true' if variable_key(op.result) in written else 'false'}")
