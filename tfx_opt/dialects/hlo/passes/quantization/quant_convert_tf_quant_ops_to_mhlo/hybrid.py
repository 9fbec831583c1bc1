"""TensorFlow's kernels quantize the float operand of a hybrid product as they run. Its lowering to XLA does not."""

from __future__ import annotations

from tfx_opt.dialects.hlo.rules.building import (
    add,
    compare,
    divide,
    hlo,
    maximum,
    minimum,
    multiply,
    rank_of,
    reduce,
    select,
    subtract,
)
from tfx_opt.dialects.hlo.rules.building.drafts import RUN, Run, drafting, setting
from tfx_opt.ir import Operation, Value
from tfx_opt.ir.hazards import take_hazard

_STEPS = 255


def hybrid_input(op: Operation, batch_axis: int) -> Value:
    """The first operand, with each item of the batch rounded to 256 levels that hold its extremes and zero."""
    x = op.operands[0]
    if take_hazard(op, "the input of a hybrid product is no longer rounded to 8 bits"):
        return x
    with setting(RUN, Run()), drafting(op):
        axes = [axis for axis in range(rank_of(x)) if axis != batch_axis]
        low = minimum(reduce("minimum", x, axes, keep=True), 0)
        high = maximum(reduce("maximum", x, axes, keep=True), 0)
        step = select(compare("GT", high, low), divide(subtract(high, low), _STEPS), 1)
        least = hlo.round_nearest_afz(divide(low, step))
        steps = hlo.floor(add(multiply(x, divide(1, step)), 0.5))
        return multiply(minimum(maximum(steps, least), add(least, _STEPS)), step)
