from __future__ import annotations

from tfx_opt.pipeline import pipeline


@pipeline("tf-dialect-to-executor-v1")
def dialect_to_executor_v1() -> str:
    """Lower functional IR to graphs that are ready for export, ordering effects island by island.

    This is the lowering of TensorFlow's session API. It breaks up the islands again after each step.
    """
    return """
        tf-executor-tpu-v1-island-inlining,
        tf-convert-to-legacy-compile-and-replicate-attributes,
        tf-region-control-flow-to-functional,
        tf-functional-to-executor-conversion, tf-executor-break-up-islands,
        tf-replicate-to-island, tf-executor-break-up-islands,
        tf-replica-id-to-device-ordinal, tf-executor-break-up-islands,
        tf-parallel-execute-to-islands, tf-executor-break-up-islands,
        tf-launch-to-device-attribute, tf-executor-break-up-islands,
        tf-tpu-device-propagation,
        tf-tpu-colocate-splits,
        symbol-dce,
        tf-verify-for-export
    """
