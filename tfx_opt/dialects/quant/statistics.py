"""Turns the ranges that `quantfork.stats` ops note into types, and those into casts."""

from __future__ import annotations

from collections.abc import Collection, Mapping

import numpy as np

from tfx_opt.analysis.constants import constant_of
from tfx_opt.dialects.quant.marks import ANY_STATS
from tfx_opt.dialects.quant.parameters import NARROWEST_RANGE, Scheme, type_for_range
from tfx_opt.dialects.quant.target import Target, is_real
from tfx_opt.dialects.quant.types import UniformType
from tfx_opt.ir import Builder, DenseElementsAttr, Operation, Value
from tfx_opt.numerics.arrays import Array
from tfx_opt.numerics.constants import to_array

Types = dict[Operation, UniformType]
"""By `quantfork.stats` op."""


def statistics_in(function: Operation) -> list[Operation]:
    return [op for op in function.walk() if op.name in ANY_STATS]


def measured_range(stats: Operation) -> tuple[float, float]:
    """Widened to hold 0."""
    low, high = _ranges(stats, "layerStats").tolist()
    return min(low, 0.0), max(high, 0.0)


def type_for_statistics(stats: Operation, scheme: Scheme) -> UniformType:
    has_axis = "axisStats" in stats.attributes
    ranges = _ranges(stats, "axisStats" if has_axis else "layerStats")
    axis = stats.get_int("axis") if has_axis else None
    if axis is not None and (axis < 0 or not ranges.size):
        raise stats.error("needs an axis that is not negative, and a range for each of its indices")
    return type_for_activation(ranges[..., 0], ranges[..., 1], scheme, axis)


def type_for_activation(
    low: Array | float, high: Array | float, scheme: Scheme, axis: int | None = None
) -> UniformType:
    """One of 16 bits has its zero point at 0, as kernels require, and may use its whole storage type."""
    lows, highs = np.minimum(low, 0.0), np.maximum(high, 0.0)
    margin = np.where(highs - lows < NARROWEST_RANGE, NARROWEST_RANGE, 0)
    if scheme.bits != 16 or not scheme.signed:
        return type_for_range(lows - margin, highs + margin, scheme, axis)
    centred = type_for_range(lows - margin, highs + margin, scheme._replace(narrow=True, symmetric=True), axis)
    return UniformType(centred.storage, centred.expressed, centred.scales, centred.zero_points, axis)


def drop_statistics(root: Operation) -> None:
    for stats in [op for op in root.walk() if op.name in ANY_STATS]:
        stats.replace_with(stats.operands)


def drop_useless_statistics(function: Operation) -> None:
    """Erase those of values that are unused, not float32, or have seen an infinity."""
    for stats in reversed(statistics_in(function)):
        ranges = [_ranges(stats, name) for name in ("layerStats", "axisStats") if name in stats.attributes]
        if not (stats.is_used and is_real(stats.result) and all(np.isfinite(each).all() for each in ranges)):
            stats.replace_with(stats.operands)


def prefer_casts_to_statistics(function: Operation, target: Target) -> None:
    """Where a model was trained with a range, the one that was measured afterwards does not count."""
    for stats in statistics_in(function):
        source = stats.operands[0]
        stats.result.replace_uses(source, lambda user: user.name == target.quantize)
        if target.source_of(source) or not stats.is_used:
            stats.replace_with(source)


def statistics_to_casts(types: Mapping[Operation, UniformType], target: Target) -> None:
    for stats, type in types.items():
        source = stats.operands[0]
        # A constant with a range of its own is the first value of some state, whose type is not ours to drop.
        stats.replace_with(target.round_trip(Builder.before(stats), source, type, volatile=not constant_of(source)))


def unmeasured_ops(ops: Collection[Operation], target: Target) -> set[Operation]:
    """Those with a real operand or result whose range nothing states."""

    def is_known_operand(value: Value) -> bool:
        return bool(value.defined_by(*ANY_STATS) or constant_of(value) or target.source_of(value))

    def is_known_result(value: Value) -> bool:
        return bool(not value.is_used or statistics_of(value) or target.sink_of(value))

    return {
        op
        for op in ops
        if not all(map(is_known_operand, filter(is_real, op.operands)))
        or not all(map(is_known_result, filter(is_real, op.results)))
    }


def statistics_of(result: Value) -> Operation | None:
    """The note through which all uses of a value go."""
    return result.users[0] if result.use_count == 1 and result.users[0].name in ANY_STATS else None


def _ranges(stats: Operation, name: str) -> Array:
    ranges = stats.get_attr(name, DenseElementsAttr)
    if ranges is None:
        raise stats.error(f"has {name} that are elided or not dense")
    return to_array(ranges).astype(np.float64)
