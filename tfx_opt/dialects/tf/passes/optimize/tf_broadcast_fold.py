from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.rules.broadcasting import BROADCASTS, broadcasts_anyway
from tfx_opt.ir import Operation
from tfx_opt.ir.dialect import spec_for
from tfx_opt.pipeline import function_pass
from tfx_opt.rewrite.driver import Driver, Strategy
from tfx_opt.rewrite.folding import fold_op
from tfx_opt.rewrite.rule_set import Rule
from tfx_opt.rewrite.worklist import Rewriter

_COMPARISONS = ("tf.Equal", "tf.NotEqual")
_BATCH_MATMUL = "tf.BatchMatMulV2"


@function_pass("tf-broadcast-fold")
def fold_broadcasts(function: Func) -> None:
    """Drop a `tf.BroadcastTo` in front of a binary op that broadcasts to the same static shape by itself.

    This covers the elementwise ops, and the batch dimensions of `tf.BatchMatMulV2`.
    """
    Driver(_rules_for, fold_op, Strategy()).run(function)


def _rules_for(name: str) -> Sequence[Rule]:
    return [skip_broadcast] if name in (*_COMPARISONS, _BATCH_MATMUL) or BROADCASTS in spec_for(name).traits else []


def skip_broadcast(op: Operation, build: Rewriter) -> bool:
    if len(op.operands) != 2 or (op.name in _COMPARISONS and not op.get_flag("incompatible_shape_error")):
        return False
    changed = False
    for index, operand in enumerate(op.operands):
        broadcast = operand.defined_by("tf.BroadcastTo")
        if broadcast and broadcasts_anyway(op, index, broadcast.operands[0], 2 if op.name == _BATCH_MATMUL else 0):
            op.set_operand(index, broadcast.operands[0])
            build.changed(op)
            changed = True
    return changed
