from __future__ import annotations

from tfx_opt.analysis.effects import may_have_side_effects
from tfx_opt.dialects.func import Func
from tfx_opt.ir import Block, Operation
from tfx_opt.pipeline import function_pass
from tfx_opt.rewrite.regions import used_values

_BUILTIN_TF_OPS = ("tf.Const", "tf.If", "tf.While")


@function_pass("tfl-partitioned-topological-sort")
def group_flex_ops(function: Func) -> None:
    """Reorder ops into as few alternating runs of builtin ops and Flex ops as their dependencies allow.

    Each run of Flex ops is one call into TensorFlow. Ops that may have effects keep their order.
    """
    for block in function.regions[0].blocks:
        runs = _runs(block)
        for op in sorted(runs, key=runs.__getitem__):
            op.move_before(block.terminator)


def _runs(block: Block) -> dict[Operation, int]:
    """The earliest run that each op can join. The odd ones are those of Flex ops."""
    runs: dict[Operation, int] = {}
    latest_effect = 0
    for op in block.without_terminator():
        has_effects = may_have_side_effects(op)
        earliest = max([runs.get(value.op, 0) for value in used_values(op) if value.op], default=0)
        if has_effects:
            earliest = max(earliest, latest_effect)
        is_flex_run = earliest % 2 == 1
        runs[op] = earliest if is_flex_run == _is_flex(op) else earliest + 1
        if has_effects:
            latest_effect = runs[op]
    return runs


def _is_flex(op: Operation) -> bool:
    if op.name == "tfl.control_node":
        return any(map(_is_flex, op.body.without_terminator()))
    if op.name == "tfl.custom":
        return (op.get_str("custom_code") or "").startswith("Flex")
    return op.name == "tfl.custom_tf" or (op.spec.dialect == "tf" and op.name not in _BUILTIN_TF_OPS)
