from __future__ import annotations

from tfx_opt.analysis.effects import is_effect_free
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tfl.ops.table import stateful_operands
from tfx_opt.ir import Builder, Operation, Value
from tfx_opt.ir.types import NoneType
from tfx_opt.pipeline import function_pass


@function_pass("tfl-split-merged-operands")
def split_merged_operands(function: Func) -> None:
    """Give each operand that an op overwrites, such as the state of an LSTM, a tensor of its own.

    Such operands start as equal constants, which `cse` and `canonicalize` merge.
    """
    states: dict[Value, list[tuple[Operation, int]]] = {}
    for op in function.walk():
        for index in stateful_operands(op.name) if op.spec.dialect == "tfl" else ():
            states.setdefault(op.operands[index], []).append((op, index))
    for state, uses in states.items():
        if state.op is not None and is_effect_free(state.op) and not isinstance(state.type, NoneType):
            is_only_state = state.use_count == len(uses)
            for op, index in uses[1:] if is_only_state else uses:
                op.set_operand(index, _copy(state.op, Builder.before(op)).results[state.index])


def _copy(producer: Operation, build: Builder) -> Operation:
    """A constant that it reads, as a `tfl.dequantize` does, is copied with it."""
    copies: dict[Value, Value] = {}
    for operand in producer.operands:
        if operand.op is not None and not operand.op.operands and is_effect_free(operand.op):
            build.insert(operand.op.clone(copies))
    return build.insert(producer.clone(copies))
