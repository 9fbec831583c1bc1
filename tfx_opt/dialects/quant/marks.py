"""What is noted on a float model for a quantizer to read: measured ranges, and the ops that are to stay float."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from tfx_opt.dialects.func import Func
from tfx_opt.ir import F32, Attribute, Builder, DenseElementsAttr, Operation, TensorType, Value
from tfx_opt.ir.value import BlockArgument
from tfx_opt.numerics.constants import to_array, to_constant

STATS = "quantfork.stats"
ANY_STATS = STATS, "quantization.stats"
"""The two names of the op that notes a range. The quantizer reads either."""
KEEP_FLOAT = "quant.keep_float"
"""An op with this unit attribute stays in floating point, with its weights."""
RANGE = "quant.range"
"""On an argument or a result of a function: its least and greatest value, should no op give it a scale."""


def is_kept_float(op: Operation) -> bool:
    return KEEP_FLOAT in op.attributes


def note_port_ranges(function: Func, ranges: Mapping[Value, tuple[float, float]]) -> None:
    def noted(ports: Sequence[Value], attributes: list[dict[str, Attribute]]) -> list[dict[str, Attribute]]:
        notes = [{RANGE: to_constant(np.array(ranges[port], np.float32))} if port in ranges else {} for port in ports]
        return [own | note for own, note in zip(attributes, notes)]

    function.set_argument_attrs(noted(function.arguments, function.argument_attrs()))
    function.set_result_attrs(noted(function.body.terminator.operands, function.result_attrs()))


def noted_range(attributes: Mapping[str, Attribute]) -> tuple[float, float] | None:
    """That of an argument or a result, given its attributes."""
    note = attributes.get(RANGE)
    if not isinstance(note, DenseElementsAttr) or note.type is not TensorType((2,), F32):
        return None
    low, high = to_array(note).tolist()
    return (low, high) if -math.inf < low <= high < math.inf else None


def erase_marks(module: Operation) -> None:
    for op in module.walk():
        op.remove_attr(KEEP_FLOAT)
        if isinstance(op, Func):
            arguments, results = op.argument_attrs(), op.result_attrs()
            if [each for each in (*arguments, *results) if each.pop(RANGE, None)]:
                op.set_argument_attrs(arguments)
                op.set_result_attrs(results)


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
