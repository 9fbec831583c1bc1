"""Measures the range of every float tensor."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Iterable

import numpy as np

from tfx_opt.converter.quantization import histograms
from tfx_opt.converter.quantization.histograms import Histogram, Range
from tfx_opt.converter.quantization.settings import AVERAGE, EXTREMES, PERCENTILE, PERCENTILES, Settings
from tfx_opt.ir import F32, Operation, Value
from tfx_opt.ir.spec import CONSTANT
from tfx_opt.kernels.values import RunValue
from tfx_opt.numerics.arrays import compact

Ranges = dict[Value, Range]

_SEARCHES = {
    "mse-bruteforce": histograms.best_of_all,
    "mse-max-frequency": histograms.best_around_fullest,
    "mse-symmetric": histograms.best_around_middle,
}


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


class Calibrator:
    """An observer that finds each tensor's range, over all samples and all turns of a loop, in bounded memory."""

    def __init__(self, values: Iterable[Value], settings: Settings) -> None:
        self._method = settings.calibration_method
        self._percentiles = settings.percentiles or PERCENTILES
        self._watched = set(values)
        self._of_sample: dict[Value, Range] = {}
        self._bounds: dict[Value, Range] = {}
        """The extremes of the earlier samples, or for an average their sums."""
        self._samples: Counter[Value] = Counter()
        self._histograms: dict[Value, Histogram] = defaultdict(Histogram)
        self.unbounded: dict[Value, None] = {}
        """The tensors that have held an infinity or a NaN, which no scale can store."""

    def __call__(self, value: Value, tensor: RunValue) -> None:
        if value not in self._watched or not isinstance(tensor, np.ndarray) or not tensor.size:
            return
        stored = compact(tensor)
        low, high = float(np.minimum.reduce(stored, None)), float(np.maximum.reduce(stored, None))
        if not math.isfinite(high - low):
            self.unbounded[value] = None
            return
        self._of_sample[value] = _hull(self._of_sample.get(value), low, high)
        if self._method not in (EXTREMES, AVERAGE):
            self._histograms[value].add(stored, low, high, tensor.size // stored.size)

    def end_sample(self) -> None:
        for value, (low, high) in self._of_sample.items():
            self._samples[value] += 1
            if self._method == AVERAGE:
                lows, highs = self._bounds.get(value, (0, 0))
                self._bounds[value] = lows + low, highs + high
            else:
                self._bounds[value] = _hull(self._bounds.get(value), low, high)
        self._of_sample.clear()

    def never_saw(self, value: Value) -> bool:
        return value in self._watched and is_activation(value) and value not in self._bounds

    def ranges(self) -> Ranges:
        """Of the tensors that have been seen, and are bounded."""
        return {value: self._range(value) for value in self._bounds if value not in self.unbounded}

    def _range(self, value: Value) -> Range:
        low, high = self._bounds[value]
        if self._method == EXTREMES:
            return low, high
        if self._method == AVERAGE:
            return low / self._samples[value], high / self._samples[value]
        if self._method == PERCENTILE:
            return histograms.between_percentiles(self._histograms[value], *self._percentiles)
        return _SEARCHES[self._method](self._histograms[value])


def _hull(known: Range | None, low: float, high: float) -> Range:
    return (low, high) if known is None else (min(known[0], low), max(known[1], high))
