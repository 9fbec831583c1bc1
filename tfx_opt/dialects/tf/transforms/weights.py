"""Replacing large constants without growing the model, on disk or in memory."""

from __future__ import annotations

import gc
from collections.abc import Sequence

from tfx_opt.ir import Attribute, DenseElementsAttr, DenseStringsAttr, Operation, Value

SMALL_BYTES = 1 << 16
"""A constant up to this size may be copied, or made from nothing, to save an op."""
_COLLECT_AFTER_BYTES = 1 << 25


def stored_bytes(constant: object) -> int:
    """What a constant adds to a file. A splat is one element."""
    if isinstance(constant, DenseStringsAttr):
        return sum(map(len, constant.values))
    return len(constant.data) if isinstance(constant, DenseElementsAttr) else 0


class Reclaimer:
    """Frees replaced weights. An erased op and its results are a cycle, and the collector is off while passes run."""

    def __init__(self) -> None:
        self._bytes = 0
        self._passed_on: list[Operation] = []

    def replaced(self, value: Value, old: Attribute | None, new: Sequence[object]) -> None:
        """An identity or a reshape goes on using the same bytes, and so leaves nothing to collect yet."""
        kept = [each.data for each in new if isinstance(each, DenseElementsAttr)]
        if not (isinstance(old, DenseElementsAttr) and any(old.data is data for data in kept)):
            self._bytes += stored_bytes(old)
        elif value.op is not None and len(old.data) > SMALL_BYTES:
            self._passed_on.append(value.op)

    def collect_if_due(self) -> None:
        if self._bytes >= _COLLECT_AFTER_BYTES:
            self.finish()
            gc.collect()
            self._bytes = 0

    def finish(self) -> None:
        """Have erased constants let go of the bytes that they passed on, which a later pass may replace."""
        for op in self._passed_on:
            if op.block is None:
                op.remove_attr("value")
        self._passed_on = [op for op in self._passed_on if op.block is not None]
