"""Measures the range of every float tensor."""

from __future__ import annotations

import math

import numpy as np

from tfx_opt.ir import F32, Operation, Value
from tfx_opt.ir.spec import CONSTANT
from tfx_opt.kernels.values import RunValue
from tfx_opt.numerics.arrays import compact


def is_activation(value: Value) -> bool:
    """Whether it is a float tensor that only running the model tells the range of."""
    return value.type.element is F32 and (value.op is None or CONSTANT not in value.op.spec.traits)


def activations_in(module: Operation) -> list[Value]:
    """And the float constants that a function returns."""
    values: list[Value] = []
    returned: list[Value] = []
    for op in module.walk():
        returned += op.operands if op.name == "func.return" else ()
        values += op.results
        values += [argument for region in op.regions for block in region.blocks for argument in block.arguments]
    return [*filter(is_activation, values), *[value for value in returned if value.type.element is F32]]


class Extremes:
    """An observer that keeps each tensor's least and greatest element, over all samples and all turns of a loop."""

    def __init__(self, module: Operation) -> None:
        self._bounds = {value: [math.inf, -math.inf] for value in activations_in(module)}
        self.unbounded: dict[Value, None] = {}
        """The tensors that have held an infinity or a NaN, which no scale can store."""

    def __call__(self, value: Value, tensor: RunValue) -> None:
        bounds = self._bounds.get(value)
        if bounds is None or not isinstance(tensor, np.ndarray) or not tensor.size:
            return
        stored = compact(tensor)
        low, high = float(np.minimum.reduce(stored, None)), float(np.maximum.reduce(stored, None))
        if not math.isfinite(high - low):
            self.unbounded[value] = None
        bounds[:] = min(bounds[0], low), max(bounds[1], high)

    def ranges(self) -> dict[Value, tuple[float, float]]:
        """Of the tensors that have been seen, and are bounded."""
        bounds = self._bounds.items()
        return {value: (low, high) for value, (low, high) in bounds if low <= high and value not in self.unbounded}
