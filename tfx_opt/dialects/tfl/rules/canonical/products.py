"""Keeps products out of a form that TFLite's kernel gets wrong."""

from __future__ import annotations

from tfx_opt.dialects.tfl.rules.adjoints import may_overlook_adj_x, with_adjoint_of
from tfx_opt.dialects.tfl.rules.transposes import last_two_swapped, transposed
from tfx_opt.ir import Builder, Operation, Value
from tfx_opt.rewrite.registry import canonical


@canonical("tfl.batch_matmul")
def transpose_before_broadcasting(op: Operation, build: Builder) -> Value | None:
    x = op.operands[0]
    if not op.get_flag("adj_x") or x.type.rank is None or not may_overlook_adj_x(op):
        return None
    return with_adjoint_of(build, op, 0, transposed(build, x, last_two_swapped(x.type.rank)))
