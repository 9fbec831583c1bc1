from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.transforms.shape_invariants import drop_shape_invariants
from tfx_opt.dialects.tf.transforms.wrapping import CLUSTER
from tfx_opt.pipeline import function_pass


@function_pass("tf-drop-while-shape-invariant-in-device-cluster")
def drop_from_clustered_loops(function: Func) -> None:
    """Remove `shape_invariant` from the loops inside a `tf_device.cluster`, where XLA needs fixed shapes anyway."""
    for cluster in function.walk(CLUSTER):
        drop_shape_invariants(cluster)
