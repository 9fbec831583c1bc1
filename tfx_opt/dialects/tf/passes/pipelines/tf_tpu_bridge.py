from __future__ import annotations

from tfx_opt.pipeline import pipeline


@pipeline("tf-tpu-bridge")
def tpu_bridge() -> str:
    """Take a replicated TPU graph through the whole bridge, to a graph that is ready for export.

    Its computations are clustered, turned into ops that compile and execute them, and written out for each replica.
    """
    return "tf-replicated-clustering-bridge-v2, tfrt-lower-cluster-to-runtime-ops-tpu, tf-dialect-to-executor-v2"
