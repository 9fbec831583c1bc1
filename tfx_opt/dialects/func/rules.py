"""Calls of known functions."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.analysis.constants import constant_of
from tfx_opt.ir import Operation, Value
from tfx_opt.rewrite.registry import canonical
from tfx_opt.rewrite.worklist import Rewriter


@canonical("func.call_indirect")
def call_directly(op: Operation, build: Rewriter) -> Sequence[Value] | None:
    callee = constant_of(op.operands[0])
    return build.op("func.call", op.operands[1:], op.result_types, {"callee": callee}).results if callee else None
