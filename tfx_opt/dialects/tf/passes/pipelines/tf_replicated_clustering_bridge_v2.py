from __future__ import annotations

from tfx_opt.pipeline import pipeline

_LEAVE_THE_EXECUTOR = """
    tf-tpu-validate-inputs,
    tf-canonicalize-compile-and-replicate-attributes,
    tf-executor-graph-pruning{ops-to-preserve=tf.TPUReplicateMetadata,tf.TPUCompilationResult,tf.TPUReplicatedOutput},
    tf-executor-to-functional-conversion,
    tf-guarantee-all-funcs-one-use,
    tf-shape-inference
"""
_FORM_CLUSTERS = """
    tf-tpu-partitioned-op-conversion,
    tf-tpu-reorder-replicate-partitioned-inputs,
    tf-decompose-reduce-dataset,
    tf-embedding-pipelining,
    tf-embedding-sequencing,
    tf-tpu-cluster-formation,
    tf-guarantee-all-funcs-one-use,
    tf-tpu-cleanup-cluster-attributes
"""
# Launches keep each op's device through canonicalization and decomposition, which would drop the attribute.
_DECOMPOSE = """
    tf-device-attribute-to-launch,
    func.func(canonicalize),
    tf-device-decompose-resource-ops-in-cluster,
    tf-tpu-host-computation-expansion,
    tf-tpu-update-embedding-enqueue-op-inputs,
    tf-launch-to-device-attribute
"""
_LIFT_RESOURCES = """
    tf-functional-control-flow-to-regions,
    inline,
    tf-drop-while-shape-invariant-in-device-cluster,
    tf-shape-inference,
    func.func(canonicalize),
    tf-tpu-cleanup-cluster-attributes,
    tf-resource-op-lifting,
    func.func(canonicalize,cse)
"""
_COMPILE_OUTSIDE = """
    tf-merge-control-flow,
    tf-mark-ops-for-outside-compilation,
    tf-extract-head-tail-outside-compilation,
    tf-extract-outside-compilation,
    verify-no-outside-compilation-markers
"""
_OUTLINE = """
    tf-device-constant-sinking,
    tf-resource-device-inference,
    tf-hoist-broadcast-read,
    tf-xla-broadcast,
    tf-device-cluster-outlining
"""
_ANNOTATE = """
    tf-tpu-resource-read-for-write,
    tf-device-mark-input-output-aliases,
    tf-tpu-sharding-identification,
    tf-tpu-resource-partition,
    tf-annotate-parameter-replication,
    tf-rewrite-tpu-embedding-ops,
    tf-tpu-annotate-dynamic-shape-inputs,
    tf-hoist-replicate-invariant-resource-writes,
    verify-clustering-pass
"""


@pipeline("tf-replicated-clustering-bridge-v2")
def clustering_bridge() -> str:
    """Turn a replicated TPU graph into calls of functions that XLA can compile.

    The ops of each TPU computation become a cluster inside a `tf_device.replicate`. Reads and writes of
    variables move out of it, and ops that XLA cannot run move to the host. What is left is outlined
    into a function, with the sharding and aliasing of its arguments. No TPU is needed.
    """
    stages = (_LEAVE_THE_EXECUTOR, _FORM_CLUSTERS, _DECOMPOSE, _LIFT_RESOURCES, _COMPILE_OUTSIDE, _OUTLINE, _ANNOTATE)
    return ",".join(stages)
