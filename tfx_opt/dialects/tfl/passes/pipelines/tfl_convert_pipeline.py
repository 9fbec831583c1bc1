from __future__ import annotations

from tfx_opt.pipeline import pipeline
from tfx_opt.pipeline.options import spell_pass

_INLINE = "inline{default-pipeline=}, symbol-dce"
_CLEAN = "func.func(canonicalize,cse), symbol-dce"


@pipeline("tfl-convert-pipeline")
def convert_pipeline(
    *,
    builtin_ops: bool = True,
    flex_ops: bool = False,
    custom_ops: bool = False,
    unfold_batchmatmul: bool = False,
    dynamic_update_slice: bool = False,
    custom_tensor_lists: bool = False,
    preserve_assert: bool = False,
) -> str:
    """Turn what `tf-inference-pipeline` leaves into optimised `tfl` ops, in floating point.

    A `tf` op that has no builtin is an error, unless `flex-ops` or `custom-ops` allows it: see `tfl-verify-builtins`.
    Without `builtin-ops`, every op stays a `tf` op.
    """
    verify = spell_pass("tfl-verify-builtins", flex_ops=flex_ops, custom_ops=custom_ops)
    if not builtin_ops:
        return f"unfreeze-mutable-global-tensors, tfl-legalize-tf-while, tfl-insert-call-once-op, {verify}"
    lists = spell_pass(
        "tfl-lower-static-tensor-list",
        allow_tensorlist_pass_through=flex_ops,
        enable_dynamic_update_slice=dynamic_update_slice,
    )
    optimize = ["tfl-push-transpose-through-ewise", "tfl-optimize-broadcast-like", "tfl-optimize"]
    if not unfold_batchmatmul:
        optimize.append("tfl-optimize-batch-matmul")
    passes = [
        "tfl-prepare-tables, tf-device-decompose-resource-ops, unfreeze-mutable-global-tensors",
        "tfl-tensor-arrays-to-lists, tf-infer-loop-shapes",
        "tfl-legalize-tensorlist" if custom_tensor_lists else "",
        f"{lists}, tf-shape-inference, tf-infer-loop-shapes",
        f"tfl-lower-branches, tfl-legalize-tf-while, {_INLINE}",
        f"tf-region-control-flow-to-functional, tfl-reduce-while, {_CLEAN}",
        "tf-shape-inference",
        f"tfl-prepare-tf{{unfold_batchmatmul={str(unfold_batchmatmul).lower()}}}",
        f"func.func(canonicalize), {_INLINE}, tf-shape-inference",  # A branch whose choice is known is now a call.
        spell_pass("tfl-legalize-tf", preserve_assert_op=preserve_assert),
        "tfl-analyze-variables-pass, tfl-legalize-variables-tf, tfl-legalize-hashtables-tf",
        *optimize,
        *optimize,  # Each opens chances for those before it.
        f"tfl-optimize-functional-ops, tfl-cleanup-optimization-barrier, {_CLEAN}",
        "tfl-optimize-functional-ops, symbol-dce, tfl-insert-call-once-op",  # Cleaning may have decided a branch.
        verify,
    ]
    return ",".join(filter(None, passes))
