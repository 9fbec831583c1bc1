from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.tf.ops.markers import (
    OUTSIDE_COMPILATION,
    is_marked_for_host,
    runs_on_host,
)
from tfx_opt.dialects.tf.ops.xla import is_transferable
from tfx_opt.dialects.tf.passes.tpu.tf_extract_outside_compilation.extraction import Extraction
from tfx_opt.dialects.tf.transforms.wrapping import CLUSTER
from tfx_opt.ir import Diagnostic, DiagnosticError, Operation
from tfx_opt.pipeline import module_pass


@module_pass("tf-extract-outside-compilation")
def extract_outside_compilation(module: Module) -> None:
    """Move each cluster's marked ops to a launch on the host, which runs beside the cluster.

    Values cross by `tf._XlaHostComputeMlir` on the device, and by receives and sends on the host.
    The host gets its own copy of each branch and loop around such an op, steered by the device.
    """
    errors: list[Diagnostic] = []
    for cluster in module.walk(CLUSTER, post_order=True):
        try:
            _extract(cluster)
        except DiagnosticError as error:
            errors += error.diagnostics
    if errors:
        raise DiagnosticError(*errors)
    for op in module.walk():
        if is_marked_for_host(op):
            op.remove_attr(OUTSIDE_COMPILATION)


def _extract(cluster: Operation) -> None:
    marked = [op for op in cluster.body.walk() if is_marked_for_host(op)]
    for op in marked:
        if op.parent is not None and runs_on_host(op.parent):
            error = op.error("has an ancestor marked for outside compilation, and is marked itself")
            raise error.hint("keep only the outer mark, as tf-mark-ops-for-outside-compilation does")
    if marked:
        Extraction(cluster, marked).run()
    for type in cluster.result_types:
        if not is_transferable(type):
            message = f"outside compilation left a device cluster with a result with a non-XLA type: '{type}'"
            raise cluster.plain_error(message).hint(f"mark the op that makes it with '{OUTSIDE_COMPILATION}'")
