"""The effects of the ops for which the table cannot list them. None is anything."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.analysis.effects import is_effect_free
from tfx_opt.ir import Operation
from tfx_opt.ir.interfaces import MemoryEffect


def effects_of_custom_call(op: Operation) -> Sequence[MemoryEffect] | None:
    return None if op.get_flag("has_side_effect") else ()


def effects_of_regions(op: Operation) -> Sequence[MemoryEffect] | None:
    inner = (each for region in op.regions for block in region.blocks for each in block.ops)
    return () if all(map(is_effect_free, inner)) else None
