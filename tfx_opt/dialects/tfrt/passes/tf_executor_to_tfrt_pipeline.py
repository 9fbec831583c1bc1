from __future__ import annotations

from tfx_opt.dialects.tf.ops.device_names import parse_device
from tfx_opt.pipeline import pipeline
from tfx_opt.pipeline.options import spell_pass

_LIFT = """
    func.func(tf-executor-graph-pruning),
    tf-functionalize-control-flow,
    func.func(tf-executor-to-functional-conversion),
    tfrt-convert-ref-variables,
    func.func(canonicalize),
    tf-shape-inference,
    inline,
    symbol-dce,
    func.func(cse)
"""
_CONTROL_FLOW = """
    tf-region-control-flow-to-functional,
    tfrt-reorder-tf-assert,
    tfrt-optimize-tf-control-flow-side-effect,
    tfrt-remove-tf-if-const-args,
    tfrt-merge-tf-if-ops,
    tfrt-deduplicate-functions-invoked-by-batch-function,
    tf-functional-control-flow-to-regions,
    inline,
    func.func(tf-remove-unused-while-results),
    tf-region-control-flow-to-functional,
    inline,
    symbol-dce,
    func.func(cse),
    tf-shape-inference,
    func.func(tf-launch-to-device-attribute,canonicalize)
"""
_OPTIMIZE = "func.func(canonicalize),inline,func.func(cse,tfrt-insert-fallback-tensor-copy)"


@pipeline("tf-executor-to-tfrt-pipeline")
def executor_to_tfrt(
    *,
    default_device: str = "/job:localhost/replica:0/task:0/device:CPU:0",
    saved_model_dir: str = "",
    enable_optimizer: bool = False,
    decompose_resource_ops: bool = False,
    hoist_invariant_ops: bool = False,
    enable_while_parallel_iterations: bool = False,
    tfrt_cost_threshold: int = 1,
    tfrt_merge_inter_dependent_streams: bool = False,
) -> str:
    """Lower a graph or a SavedModel to a program of TFRT, which `-o x.bef` writes and `tfx-run` runs.

    It lifts ops out of their graphs, turns TF1's control flow and variables into functions and resources, inlines,
    simplifies control flow, places ops on `default-device` and fuses them for it, and ends in `tf-to-tfrt`.

    `decompose-resource-ops` splits optimizers and gathers into reads, arithmetic and writes. `enable-optimizer` also
    inlines and simplifies the kernels. The other options are those of `tfrt-lower-tf-savedmodel` and `tf-to-tfrt`.
    """
    place = spell_pass("tf-simple-device-assignment", default_device=default_device)
    device = parse_device(default_device)
    fuse = "tf-gpu-op-fusion" if device and device.type == "GPU" else "tf-fused-kernel-matcher{unknown-filters}"
    lower = spell_pass(
        "tf-to-tfrt",
        enable_while_parallel_iterations=enable_while_parallel_iterations,
        tfrt_cost_threshold=tfrt_cost_threshold,
        tfrt_merge_inter_dependent_streams=tfrt_merge_inter_dependent_streams,
    )
    passes = [
        _LIFT,
        _CONTROL_FLOW,
        *(["func.func(tf-device-decompose-resource-ops)"] if decompose_resource_ops else []),
        f"func.func(tf-device-assignment-by-func-attr,{place},tf-tensor-device-copy,{fuse})",
        spell_pass(
            "tfrt-lower-tf-savedmodel", hoist_invariant_ops=hoist_invariant_ops, saved_model_dir=saved_model_dir
        ),
        f"func.func({place})",
        lower,
        *([_OPTIMIZE] if enable_optimizer else []),
    ]
    return ",".join(passes)
