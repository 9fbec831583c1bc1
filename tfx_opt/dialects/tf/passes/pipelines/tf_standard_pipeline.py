from __future__ import annotations

from tfx_opt.pipeline import pipeline
from tfx_opt.pipeline.options import spell_pass


@pipeline("tf-standard-pipeline")
def standard_pipeline(
    *, enable_inliner: bool = False, form_clusters: bool = False, enable_stablehlo_shape_propagation: bool = False
) -> str:
    """Clean up and optimise a freshly imported graph.

    It prunes the graph, lifts its ops out of their islands where it can, folds, infers shapes, and
    removes unused functions and repeated computations. `enable-inliner` also inlines calls, and
    `form-clusters` groups the ops of each device into a launch. `enable-stablehlo-shape-propagation` is
    `enable-stablehlo-propagation` of `tf-shape-inference`.
    """
    passes = [
        "func.func(tf-executor-graph-pruning,tf-executor-island-coarsening,tf-materialize-passthrough-op)",
        *(["tf-device-cluster-formation"] if form_clusters else []),
        "func.func(canonicalize)",
        spell_pass("tf-shape-inference", enable_stablehlo_propagation=enable_stablehlo_shape_propagation),
        *(["inline"] if enable_inliner else []),
        "symbol-dce",
        "func.func(tf-optimize,cse)",
    ]
    return ",".join(passes)
