from __future__ import annotations

from tfx_opt.pipeline import pipeline


@pipeline("tf-to-hlo-pipeline")
def to_hlo_pipeline() -> str:
    """Lower a module of `tf` functions to `mhlo`, as TensorFlow does before it gives a cluster to XLA's CPU compiler.

    It inlines, infers shapes, turns lists, stacks and arrays into tensors, and passes the variables of `@main` by
    value. An op that cannot be lowered is an error.
    """
    return """
        tf-functional-control-flow-to-regions, inline,
        tf-drop-while-shape-invariant, tf-replicate-tensor-list-init-ops, func.func(canonicalize), sccp,
        tf-guarantee-all-funcs-one-use, tf-shape-inference, sccp,
        tf-fold-tensor-lists, tf-shape-inference,
        tf-tensor-list-ops-decomposition, tf-stack-ops-decomposition, tf-tensor-array-ops-decomposition,
        tf-device-decompose-resource-ops{every-op=true}, tf-promote-resources-to-args, symbol-dce,
        tf-shape-inference, hlo-expand-fake-quantization, tf-lower-quantized, convert-tf-quant-types,
        func.func(quant-convert-tf-quant-ops-to-mhlo{to-integers=true}), stablehlo-legalize-to-hlo,
        xla-legalize-tf-collective,
        xla-legalize-tf{use-tf2xla-fallback=true device-type=XLA_CPU_JIT},
        infeed-ops-xla-adjust-layout, func.func(canonicalize), tf-shape-inference,
        xla-legalize-tf-communication, tfxla-verify-legalization
    """
