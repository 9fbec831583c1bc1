from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.tf.transforms.functionalize import functionalize_control_flow
from tfx_opt.ir import Diagnostic, DiagnosticError
from tfx_opt.pipeline import module_pass

_V1_NODES = {f"tf_executor.{name}" for name in ("Switch", "_SwitchN", "Merge", "Enter", "Exit", "NextIteration.Source")}
_REFUSAL = (
    "The graph has Control Flow V1 ops. TFLite converter doesn't support Control Flow V1 ops. "
    "Consider using Control Flow V2 ops instead."
)


@module_pass("tfl-functionalize-control-flow")
def functionalize(module: Module, *, upgrade_legacy: bool = True) -> None:
    """Do as `tf-functionalize-control-flow`. Where that fails, or without `upgrade-legacy`, refuse v1 control flow."""
    node = next((op for op in module.walk() if op.name in _V1_NODES), None)
    if node is None:
        return
    refusal = node.plain_error(_REFUSAL)
    if not upgrade_legacy:
        raise refusal.hint("leave out -tf-upgrade-legacy=false, and they become If and While")
    try:
        functionalize_control_flow(module)
    except DiagnosticError as error:
        refusal.diagnostics[0].notes += [Diagnostic("note", each.location, each.message) for each in error.diagnostics]
        raise refusal from None
