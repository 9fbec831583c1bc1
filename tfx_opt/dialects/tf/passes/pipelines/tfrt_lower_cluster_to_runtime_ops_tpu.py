from __future__ import annotations

from tfx_opt.pipeline import pipeline


@pipeline("tfrt-lower-cluster-to-runtime-ops-tpu")
def lower_tpu_clusters() -> str:
    """Turn the calls that the clustering bridge leaves into ops that compile and execute them on TPUs.

    Compilation moves out of the `tf_device.replicate`, and the programs update their variables in place.
    """
    return """
        tf-tpu-rewrite,
        symbol-dce,
        tf-replicate-invariant-op-hoisting,
        tf-embedding-program-key,
        tf-tpu-merge-variables-with-execute,
        tf-extract-tpu-copy-with-dynamic-shape-op,
        tf-tpu-colocate-composite-resource-ops,
        tf-tpu-variable-runtime-reformatting
    """
