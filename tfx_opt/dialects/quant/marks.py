"""What is noted on a float model for a quantizer to read: measured ranges, and the ops that are to stay float."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from tfx_opt.ir import Builder, Operation, Value
from tfx_opt.ir.value import BlockArgument
from tfx_opt.numerics.constants import to_constant

STATS = "quantfork.stats"
KEEP_FLOAT = "quant.keep_float"
"""An op with this unit attribute computes in floating point, and so do its weights stay."""


def is_kept_float(op: Operation) -> bool:
    return KEEP_FLOAT in op.attributes


def note_range(value: Value, low: ArrayLike, high: ArrayLike, axis: int | None = None) -> None:
    """Make the users of `value` see it through a `quantfork.stats`. With an `axis`, each index has its own range."""
    if isinstance(value, BlockArgument):
        build = Builder(value.block, value.block.first, value.location)
    else:
        assert value.op is not None
        build = Builder.after(value.op)
    lows, highs = np.asarray(low, np.float32), np.asarray(high, np.float32)
    noted = build(STATS, value, layerStats=to_constant(np.array([lows.min(), highs.max()])))
    assert noted.op is not None
    if axis is not None:
        noted.op.set_attr("axisStats", to_constant(np.stack([lows, highs], axis=-1)))
        noted.op.set_attr("axis", axis)
    value.replace_uses(noted, where=lambda user: user is not noted.op)
