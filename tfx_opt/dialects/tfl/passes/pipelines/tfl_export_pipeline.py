from __future__ import annotations

from tfx_opt.pipeline import pipeline
from tfx_opt.pipeline.options import spell_pass


@pipeline("tfl-export-pipeline")
def export_pipeline(
    *,
    signatures: bool = True,
    reduce_type_precision: bool = False,
    unfold_splats: bool = False,
) -> str:
    """Fit a converted module to a file, and verify that TFLite's runtime has a kernel for each of its ops.

    `signatures` goes to `tfl-name-entries`.
    """
    passes = [
        "tfl-store-quantized-weights, tfl-raise-custom-ops",
        "func.func(canonicalize{disable-patterns=call_chosen_branch})",  # A file has no calls.
        "tfl-reduce-type-precision" if reduce_type_precision else "",
        "tfl-split-merged-operands",
        "unfold-large-splat-constant" if unfold_splats else "",
        "tfl-guard-control-flow, tfl-while-loop-outline, tfl-if-outline, tfl-runtime-verify",
        spell_pass("tfl-name-entries", signatures=signatures),
    ]
    return ",".join(filter(None, passes))
