"""Keeps products out of a form that TFLite's kernel gets wrong."""

from __future__ import annotations

from tfx_opt.dialects.tfl.rules.transposes import last_two_swapped, transposed
from tfx_opt.ir import DYNAMIC, Builder, Operation, Value
from tfx_opt.rewrite.registry import canonical


@canonical("tfl.batch_matmul")
def transpose_before_broadcasting(op: Operation, build: Builder) -> Value | None:
    """If the last batch axis of `y` is 1, the kernel merges that of `x` into its rows, and overlooks `adj_x`."""
    x, y = op.operands
    if not op.get_flag("adj_x") or x.type.shape is None or len(x.type.shape) < 3 or x.type.shape[-3] == 1:
        return None
    if y.type.shape is not None and (len(y.type.shape) < 3 or y.type.shape[-3] not in (1, DYNAMIC)):
        return None
    x = transposed(build, x, last_two_swapped(len(x.type.shape)))
    return build.op(op.name, [x, y], op.result_types, {**op.attributes, "adj_x": False}).result
