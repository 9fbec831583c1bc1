from __future__ import annotations

from tfx_opt.pipeline import pipeline


@pipeline("hlo-prepare-pipeline")
def prepare_pipeline() -> str:
    """Lift the graphs and drop the marks against inlining, so that `tf-inference-pipeline` makes one function."""
    return """
        tf-executor-graph-pruning,
        tf-functionalize-control-flow,
        tf-executor-to-functional-conversion,
        tf-drop-compilation-marks
    """
