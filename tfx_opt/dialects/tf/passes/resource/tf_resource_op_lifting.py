from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.tf.transforms.lifting.lifter import lift_clusters
from tfx_opt.dialects.tf.transforms.wrapping import CLUSTER
from tfx_opt.pipeline import module_pass


@module_pass("tf-resource-op-lifting")
def lift_resource_ops(module: Module) -> None:
    """Move reads and assignments of variables out of each cluster, so that it computes on values alone.

    A variable is read once before the cluster and assigned once after it. Inside, control flow and calls pass
    its value on instead of its handle. A variable that any other op uses stays as it is: run
    `tf-device-decompose-resource-ops` first. Variables are taken to be initialized.
    """
    if clusters := list(module.walk(CLUSTER, post_order=True)):
        lift_clusters(module, clusters)
