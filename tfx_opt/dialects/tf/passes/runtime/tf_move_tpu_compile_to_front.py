from __future__ import annotations

from functools import cache

from tfx_opt.analysis.effects import is_effect_free
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.tpu_ops import COMPILE
from tfx_opt.ir import Block, Operation
from tfx_opt.ir.spec import ONLY_RUNS_OTHERS, TERMINATOR
from tfx_opt.pipeline import function_pass
from tfx_opt.rewrite.ordering import sort_by_dependence


@function_pass("tf-move-tpu-compile-to-front")
def move_compilations(function: Func) -> None:
    """Move each `tf._TPUCompileMlir` as early in its block as its operands allow, so that compilation starts sooner.

    A launch, a replicate or an island that holds one comes next, unless it also holds an op with effects.
    """
    urgency: dict[Operation, int] = {}
    may_move = cache(_only_compiles)
    for compile in function.walk(COMPILE):
        urgency[compile] = 2
        for outer in compile.ancestors():
            if not may_move(outer):
                break
            urgency[outer] = 1
    for block in dict.fromkeys(op.block for op in urgency if op.block):
        _reorder(block, urgency)


def _only_compiles(root: Operation) -> bool:
    harmless = (COMPILE, "tf.TPUCompileSucceededAssert", "tf_executor.island", "tf_executor.yield")
    return all(
        ONLY_RUNS_OTHERS in op.spec.traits or op.name in harmless or (not op.regions and is_effect_free(op))
        for op in root.walk()
    )


def _reorder(block: Block, urgency: dict[Operation, int]) -> None:
    """Put the urgent ops first, and then let each wait for its operands. The others keep their order."""
    ops = [op for op in block.ops if TERMINATOR not in op.spec.traits]
    end, wished = ops[-1].next, sorted(ops, key=lambda op: -urgency.get(op, 0))
    for op in wished:
        block.insert(op, end)
    sort_by_dependence(wished)
