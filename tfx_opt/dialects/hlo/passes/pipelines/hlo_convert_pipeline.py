from __future__ import annotations

from tfx_opt.pipeline import pipeline
from tfx_opt.pipeline.options import spell_pass

_INLINE = "inline{default-pipeline=}, symbol-dce"
_SHAPES = "tf-shape-inference{max-iterations=100}, tf-infer-loop-shapes"
_CLEAN = "func.func(canonicalize,cse)"


@pipeline("hlo-convert-pipeline")
def convert_pipeline(*, static: bool = False, quantize: str = "") -> str:
    """Turn the signature `@main`, as `tf-inference-pipeline` leaves it, into a program of StableHLO alone.

    Lists, stacks and arrays become tensors. Each variable that is written becomes an argument after the inputs, and a
    result after the outputs, which the argument's `tf.aliasing_output` names. `static` is that of `hlo-finish-program`.
    If `quantize` is `int8` or `trained`, the levels of fake quantization are marked for the quantizer.
    """
    marks = "func.func(hlo-mark-fake-quantization)," if quantize in ("int8", "trained") else ""
    return f"""
        hlo-unbind-entry, symbol-dce,
        tf-replicate-tensor-list-init-ops, func.func(canonicalize),
        tf-guarantee-all-funcs-one-use, {_SHAPES}, sccp,
        tf-decompose-optionals, tf-fold-tensor-lists, {_SHAPES}, tf-lower-dynamic-tensor-lists,
        tf-tensor-list-ops-decomposition, tf-stack-ops-decomposition, tf-tensor-array-ops-decomposition,
        tf-device-decompose-resource-ops{{every-op=true}}, symbol-dce,
        tf-promote-resources-to-args, symbol-dce, {_SHAPES},
        tf-functional-control-flow-to-regions, {_INLINE},
        {_CLEAN}, tf-shape-inference{{max-iterations=100}},
        convert-tf-quant-types, func.func(quant-convert-tf-quant-ops-to-mhlo{{to-integers=true}}),
        func.func(hlo-size-random-slices,hlo-pad-selections), tf-shape-inference{{max-iterations=100}},
        tf-xla-callmodule-op-to-stablehlo-pass{{drop-assertions=true}},
        {marks} xla-legalize-tf{{stablehlo=true}}, {_INLINE}, {_CLEAN},
        {spell_pass("hlo-finish-program", static=static)}
    """
