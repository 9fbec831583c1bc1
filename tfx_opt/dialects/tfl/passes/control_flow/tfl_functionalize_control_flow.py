from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.tf.ops.tf_executor import Graph, Island
from tfx_opt.dialects.tf.transforms.functionalize import functionalize_control_flow
from tfx_opt.ir import Diagnostic, DiagnosticError
from tfx_opt.pipeline import module_pass

_REFUSAL = (
    "The graph has Control Flow V1 ops. TFLite converter doesn't support Control Flow V1 ops. "
    "Consider using Control Flow V2 ops instead."
)


@module_pass("tfl-functionalize-control-flow")
def functionalize(module: Module, *, upgrade_legacy: bool = True) -> None:
    """Do as `tf-functionalize-control-flow`. Where that fails, or without `upgrade-legacy`, refuse v1 control flow."""
    node = next((node for graph in module.walk(Graph) for node in graph.nodes if not isinstance(node, Island)), None)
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
