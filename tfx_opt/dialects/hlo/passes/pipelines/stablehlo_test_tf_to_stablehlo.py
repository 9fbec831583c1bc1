from __future__ import annotations

from tfx_opt.pipeline import pipeline


@pipeline("stablehlo-test-tf-to-stablehlo")
def tf_to_stablehlo() -> str:
    """Lower a frozen `tf` function to the StableHLO `@main` that the quantizer starts from, with batch norms folded.

    A call of a function marked `tf._noinline` stays, and so does any op that cannot be lowered.
    """
    return """
        rename-entrypoint-to-main, tf-xla-callmodule-op-to-stablehlo-pass,
        tf-drop-while-shape-invariant, tf-executor-graph-pruning, tf-executor-island-coarsening,
        tf-functional-control-flow-to-regions, inline, symbol-dce, tf-shape-inference, func.func(canonicalize),
        convert-tf-quant-types, func.func(quant-convert-tf-quant-ops-to-mhlo), hlo-legalize-to-stablehlo,
        xla-legalize-tf{stablehlo=true keep-calls=true}, func.func(canonicalize,hlo-fold-batch-norms)
    """
