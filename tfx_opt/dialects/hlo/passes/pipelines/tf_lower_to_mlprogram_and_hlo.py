from __future__ import annotations

from tfx_opt.pipeline import pipeline


@pipeline("tf-lower-to-mlprogram-and-hlo")
def lower_to_mlprogram_and_hlo() -> str:
    """Lower a SavedModel to StableHLO that keeps its variables, as globals of the `ml_program` dialect.

    Each exported name becomes a public function, and so does the initializer. This is the form that IREE takes for a
    model with state. An op that cannot be lowered stays.
    """
    return """
        tf-xla-validate-inputs, tf-canonicalize-compile-and-replicate-attributes,
        tf-executor-graph-pruning, tf-executor-to-functional-conversion,
        tf-guarantee-all-funcs-one-use, tf-shape-inference,
        tf-xla-cluster-formation, func.func(canonicalize),
        tf-device-decompose-resource-ops-in-cluster, tf-shape-inference, func.func(canonicalize),
        inline{default-pipeline=}, tf-resource-op-lifting, tf-device-cluster-outlining, verify-clustering-pass,

        tf-saved-model-optimize-global-tensors, tf-saved-model-convert-session-initializer-to-function,
        tf-device-decompose-resource-ops, tf-name-anonymous-iterators, tf-functional-control-flow-to-regions,
        tf-saved-model-lower-variable-ops-to-mlprogram, tf-saved-model-lower-globals-to-mlprogram,
        tf-localize-var-handles, tf-saved-model-add-functions-for-exported-names, tf-strip-saved-module-metadata,
        tf-remove-unused-arguments, tf-remove-unused-while-results,
        inline, canonicalize, symbol-dce, tf-shape-inference,

        xla-legalize-tf{legalize-chlo=true use-tf2xla-fallback=true device-type=XLA_CPU_JIT},
        tf-strip-tf-attributes, canonicalize, inline, symbol-dce, canonicalize,
        tf-order-by-dialect, hlo-legalize-to-stablehlo
    """
