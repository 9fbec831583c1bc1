from __future__ import annotations

from tfx_opt.pipeline import pipeline


@pipeline("tfrt-lower-cluster-to-runtime-ops-non-tpu")
def lower_other_clusters() -> str:
    """Turn each `tf_device.cluster_func` into a `tf.XlaLaunch` for a CPU or a GPU, and clean up."""
    return "tf-xla-rewrite, func.func(canonicalize,cse), symbol-dce"
