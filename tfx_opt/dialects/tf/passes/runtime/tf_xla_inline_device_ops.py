from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.tf.transforms.wrapping import CLUSTER, unwrap
from tfx_opt.pipeline import module_pass


@module_pass("tf-xla-inline-device-ops")
def inline_clusters(module: Module) -> None:
    """Replace each `tf_device.cluster` with the ops inside it."""
    for cluster in module.walk(CLUSTER, post_order=True):
        unwrap(cluster)
