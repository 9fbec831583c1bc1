from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.tf.transforms.clusters import forget_placement, ops_run_by
from tfx_opt.dialects.tf.transforms.wrapping import CLUSTER
from tfx_opt.pipeline import module_pass


@module_pass("tf-tpu-cleanup-cluster-attributes")
def clean_up_attributes(module: Module) -> None:
    """Remove the attributes that place an op from the ops in a cluster and in the functions that it calls.

    Those are `_replication_info`, `_xla_compile_device_type`, `_class` and `device`. A launch keeps its
    device, and so does an op on a `TPU_REPLICATED_CORE`.
    """
    for op in ops_run_by(module.walk(CLUSTER)):
        if op.name != CLUSTER:
            forget_placement(op)
            op.remove_attr("_class")
