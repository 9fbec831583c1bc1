from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.markers import (
    COMPILE_DEVICE_TYPE,
    LEGACY_REPLICATION_INFO,
    REPLICATION_INFO,
    check_cluster_markers,
)
from tfx_opt.pipeline import function_pass


@function_pass("tf-convert-to-legacy-compile-and-replicate-attributes")
def use_legacy_markers(function: Func) -> None:
    """Replace `_replication_info` and `_xla_compile_device_type` with `_tpu_replicate`, as graph passes expect."""
    for op in function.walk(post_order=True):
        if REPLICATION_INFO in op.attributes or COMPILE_DEVICE_TYPE in op.attributes:
            check_cluster_markers(op)
        if cluster := op.attributes.get(REPLICATION_INFO):
            op.remove_attr(REPLICATION_INFO, COMPILE_DEVICE_TYPE)
            op.set_attr(LEGACY_REPLICATION_INFO, cluster)
