from __future__ import annotations

from tfx_opt.pipeline import pipeline


@pipeline("tf-replicated-clustering-bridge-v1")
def clustering_bridge_v1() -> str:
    """Move the TPU computations of a session's graph, which may have v1 control flow, into a nested module.

    There they are plain functions, which the later stages of the bridge accept. `tf-dialect-to-executor-v1`
    brings them back.
    """
    return """
        tf-tpu-validate-session-inputs,
        tf-canonicalize-compile-and-replicate-attributes,
        tf-guarantee-all-funcs-one-use,
        tf-shape-inference,
        tf-executor-tpu-v1-island-coarsening,
        tf-executor-tpu-v1-island-outlining
    """
