from __future__ import annotations

from tfx_opt.pipeline import pipeline


@pipeline("tf-dialect-to-executor-v2")
def dialect_to_executor_v2() -> str:
    """Lower functional IR to graphs that are ready for export, with only the control edges that effects need.

    Replicas, parallel regions and launches are flattened first, and the edges are then added all at once.
    """
    return """
        tf-region-control-flow-to-functional,
        tf-functional-to-executor-conversion,
        tf-executor-split-into-island-per-op,
        tf-replicate-to-island{legacy-graph-export=false},
        tf-replica-id-to-device-ordinal,
        tf-parallel-execute-to-islands{legacy-graph-export=false},
        tf-launch-to-device-attribute{legacy-graph-export=false},
        tf-executor-update-control-dependencies,
        tf-tpu-device-propagation,
        tf-tpu-colocate-splits,
        symbol-dce,
        tf-executor-graph-pruning,
        tf-verify-for-export
    """
