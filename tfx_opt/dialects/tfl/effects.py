"""The effects of an op, with loops and branches judged by what they hold."""

from __future__ import annotations

from tfx_opt.analysis.effects import is_dead_if_unused
from tfx_opt.dialects.tfl.ops.table import YIELD
from tfx_opt.ir import Operation


def must_run(op: Operation) -> bool:
    """Whether the op matters even if its results are unused."""
    return not all(each.name in ("tfl.while", "tfl.if", YIELD) or is_dead_if_unused(each) for each in op.walk())
