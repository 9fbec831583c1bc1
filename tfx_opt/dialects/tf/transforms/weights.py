"""Replacing large constants without growing the model, on disk or in memory."""

from __future__ import annotations

import gc

from tfx_opt.ir import Attribute, DenseElementsAttr, DenseStringsAttr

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

    def replaced(self, constant: Attribute | None) -> None:
        self._bytes += stored_bytes(constant)

    def collect_if_due(self) -> None:
        if self._bytes >= _COLLECT_AFTER_BYTES:
            gc.collect()
            self._bytes = 0
