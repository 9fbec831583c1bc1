from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.tf.ops.markers import OUTSIDE_COMPILATION, runs_on_host
from tfx_opt.dialects.tf.ops.tf_type import VariantType
from tfx_opt.dialects.tf.ops.xla import is_compilable
from tfx_opt.dialects.tf.transforms.wrapping import CLUSTER
from tfx_opt.ir import DiagnosticError, Operation, Value
from tfx_opt.ir.spec import TERMINATOR
from tfx_opt.pipeline import module_pass

_ADVICE = "isn't compilable for TPU device. enable soft_device_placement option to run on CPU"


@module_pass("tf-mark-ops-for-outside-compilation")
def mark_host_ops(module: Module) -> None:
    """Mark the ops of a cluster that XLA cannot compile, so that they run on the host.

    Without the cluster's `allow_soft_placement`, such an op is an error unless it is already
    marked. Ops that exchange variants with a host op are marked too: a variant cannot be sent.
    """
    for cluster in module.walk(CLUSTER, post_order=True):
        uncompilable = [op for op in cluster.body.walk(post_order=True) if not is_compilable(op)]
        is_soft = cluster.get_flag("allow_soft_placement")
        if is_soft:
            for number, op in enumerate(uncompilable):
                op.set_attr(OUTSIDE_COMPILATION, f"auto{number}")
        elif errors := [op.error(_ADVICE) for op in uncompilable if not runs_on_host(op)]:
            raise DiagnosticError(*[diagnostic for error in errors for diagnostic in error.diagnostics])
        _follow_variants(cluster)
        if is_soft:
            for op in _marked_ops(cluster):
                if op.parent is not None and runs_on_host(op.parent):
                    op.remove_attr(OUTSIDE_COMPILATION)


def _marked_ops(cluster: Operation) -> list[Operation]:
    return [op for op in cluster.body.walk(post_order=True) if OUTSIDE_COMPILATION in op.attributes]


def _follow_variants(cluster: Operation) -> None:
    host_ops = _marked_ops(cluster)
    for host_op in host_ops:
        for op in host_op.walk(post_order=True):
            producers = [value.op for value in op.operands if _is_variant(value) and value.op]
            users = [user for value in op.results if _is_variant(value) for user in value.users]
            for other in [*producers, *users]:
                if TERMINATOR not in other.spec.traits and cluster.contains(other) and not runs_on_host(other):
                    other.set_attr(OUTSIDE_COMPILATION, "auto")
                    host_ops.append(other)


def _is_variant(value: Value) -> bool:
    return isinstance(value.type.element, VariantType)
