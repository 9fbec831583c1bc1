"""Lets measured values that same-scale ops connect have one type, so that no cast is needed between them."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from tfx_opt.dialects.quant.marks import ANY_STATS
from tfx_opt.dialects.quant.parameters import Scheme, covers
from tfx_opt.dialects.quant.statistics import Types, measured_range, statistics_of
from tfx_opt.dialects.quant.target import Quantization, Target, is_real
from tfx_opt.dialects.quant.types import UniformType
from tfx_opt.ir import Operation, Value


@dataclass(eq=False)
class _Family:
    """Values that can have one type at no loss: one, and all that same-scale ops make from it alone."""

    type: UniformType
    is_settled: bool
    readers: set[Operation] = field(default_factory=set)
    """The other ops that use one of the values. `low` and `high` span what they see."""
    low: float = 0.0
    high: float = 0.0


def share_scales(
    ops: Mapping[Operation, Quantization], types: Types, settled: Collection[Operation], scheme: Scheme, target: Target
) -> Types:
    """Give the values around same-scale ops one type, wherever that clips nothing that another op would see.

    A type goes forward through an op with one real operand, and backward through one with more, such as a
    concatenation. The types of `settled` stay, and so do those that kernels fix.
    """
    families = {stats.result: _Family(type, stats in settled or type.axis is not None) for stats, type in types.items()}
    followers = set()
    for op, how in ops.items():
        notes = [stats for result in op.results if (stats := statistics_of(result)) and stats not in settled]
        if how.fixed_result and (fixed := how.fixed_result(scheme)):
            families.update({stats.result: _Family(fixed, is_settled=True) for stats in notes})
        elif how.same_scale and (family := _family_to_follow(op, notes, families, target)):
            families.update({stats.result: family for stats in notes})
            if not how.blends and all(map(statistics_of, filter(lambda result: result.is_used, op.results))):
                followers.add(op)

    for stats in types:
        if readers := [user for user in stats.result.users if user not in followers]:
            family, (low, high) = families[stats.result], measured_range(stats)
            family.readers.update(readers)
            family.low, family.high = min(family.low, low), max(family.high, high)

    for op, how in reversed(list(ops.items())):
        if how.same_scale and not how.blends and op not in followers and len(op.results) == 1:
            note = statistics_of(op.result)
            if wanted := families[note.result].type if note else target.stated_type(op.result):
                _offer(wanted, [families[operand] for operand in op.operands if operand in families])
    return {stats: families[stats.result].type for stats in types}


def _family_to_follow(
    op: Operation, notes: list[Operation], families: Mapping[Value, _Family], target: Target
) -> _Family | None:
    operands = list(filter(is_real, op.operands))
    if len(operands) != 1:
        return None
    if stats := operands[0].defined_by(*ANY_STATS):
        family, (low, high) = families[stats.result], measured_range(stats)
        is_within = all(covers(family.type, *measured_range(note)) or _within(note, low, high) for note in notes)
        return family if is_within and family.type.axis is None else None
    stated = target.stated_type(operands[0])
    return _Family(stated, is_settled=True) if stated and stated.axis is None else None


def _within(stats: Operation, low: float, high: float) -> bool:
    least, greatest = measured_range(stats)
    return low <= least and greatest <= high


def _offer(type: UniformType, families: list[_Family]) -> None:
    """An op that only moves or picks values gives the same whether its operands are clipped or its result."""
    for family in families:
        is_harmless = len(family.readers) == 1 or covers(type, family.low, family.high)
        if is_harmless and not family.is_settled and type.axis is None:
            family.type, family.is_settled = type, True
