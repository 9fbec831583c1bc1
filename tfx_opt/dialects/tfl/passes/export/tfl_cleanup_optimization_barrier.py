from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.pipeline import module_pass
from tfx_opt.rewrite.worklist import can_replace

_BARRIERS = ("stablehlo.optimization_barrier", "tf.XlaOptimizationBarrier")


@module_pass("tfl-cleanup-optimization-barrier")
def remove_barriers(module: Module) -> None:
    """Remove `stablehlo.optimization_barrier` and `tf.XlaOptimizationBarrier`, which only hold rewrites back."""
    for op in module.walk():
        if op.name not in _BARRIERS or len(op.operands) != len(op.results):
            continue
        if all(can_replace(result, operand.type) for result, operand in zip(op.results, op.operands)):
            op.replace_with(op.operands)
