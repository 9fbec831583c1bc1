from __future__ import annotations

from tfx_opt.pipeline import pipeline


@pipeline("tf-inference-pipeline")
def inference_pipeline() -> str:
    """Freeze, inline and optimise a model that is only to be run."""
    return """
        func.func(tf-executor-graph-pruning),
        tf-functionalize-control-flow,
        func.func(tf-executor-to-functional-conversion),
        symbol-dce,
        tf-saved-model-optimize-global-tensors,
        tf-saved-model-freeze-global-tensors{allow-mutable-tensors=true},
        inline,
        tf-shape-inference,
        func.func(canonicalize,cse),
        symbol-dce
    """
