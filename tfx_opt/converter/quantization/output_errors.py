"""How far a quantized model's outputs are from the float model's.

An output's error is the root mean square of the difference, over that of the output's own change from sample to
sample. So 0.01 is one percent of the signal, and a model that gave one answer whatever its input would score 1.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from tfx_opt.converter.quantization.playing import Outputs, Port
from tfx_opt.numerics.arrays import Array

_LEAST_VARIANCE = 1e-8
"""As a share of an output's power. Below it, the output does not change, and is measured against its size."""
_FEWEST_TO_GIVE_UP = 8
_HOPELESS = 2
"""An estimate that is this many times the limit is not worth refining."""


def squared_distance(expected: Array, actual: Array) -> float:
    """Equal infinities and NaNs are no distance apart. Unequal ones are infinitely far, as are unequal shapes."""
    if expected.shape != actual.shape:
        return math.inf
    expected, actual = _doubles(expected), _doubles(actual)
    with np.errstate(all="ignore"):
        gaps = np.abs(actual - expected)
        if not np.isfinite(gaps).all():
            gaps = np.where((expected == actual) | (np.isnan(expected) & np.isnan(actual)), 0, gaps)
        total = float(np.vdot(gaps, gaps))
    return math.inf if math.isnan(total) else total


def power(array: Array) -> float:
    """The sum of the squares of the finite elements."""
    finite = _finite(array)
    return float(np.vdot(finite, finite).real)


def _doubles(array: Array) -> Array:
    return array.astype(np.complex128 if np.iscomplexobj(array) else np.float64)


def _finite(array: Array) -> Array:
    doubles = _doubles(array)
    return np.where(np.isfinite(doubles), doubles, 0)


class _Spread:
    """The variance of an output's elements between samples of one shape, by Welford's method."""

    def __init__(self) -> None:
        self._means: dict[tuple[int, ...], tuple[int, Array]] = {}
        self._squares = self._power = 0.0
        self._size = 0

    def add(self, array: Array) -> None:
        sample = _finite(array)
        count, mean = self._means.get(sample.shape, (0, sample))
        step = sample - mean
        self._means[sample.shape] = count + 1, mean + step / (count + 1)
        self._squares += power(step) * count / (count + 1)
        self._power += power(sample)
        self._size += sample.size

    @property
    def unit(self) -> float:
        """What a mean square difference is divided by."""
        total = self._squares if self._squares > _LEAST_VARIANCE * self._power else self._power
        return total / self._size if total else 1


class Reference:
    """The float model's outputs: how much each varies over all the samples, and what it is for the first ones."""

    def __init__(self) -> None:
        self.kept: list[Outputs] = []
        self._spreads: dict[Port, _Spread] = defaultdict(_Spread)

    def add(self, outputs: Outputs, *, keep: bool) -> None:
        for port, array in outputs.items():
            self._spreads[port].add(array)
        if keep:
            self.kept.append(outputs)

    def errors(self, played: Iterable[Outputs], limit: float = math.inf) -> dict[Port, float]:
        """Of another model, on the kept samples. If one is far past `limit`, they are estimates from fewer."""
        squares: dict[Port, float] = defaultdict(float)
        sizes: dict[Port, int] = defaultdict(int)
        errors: dict[Port, float] = {}
        for count, (expected, actual) in enumerate(zip(self.kept, played), 1):
            for port, array in expected.items():
                squares[port] += squared_distance(array, actual[port])
                sizes[port] += array.size
                errors[port] = math.sqrt(squares[port] / max(sizes[port], 1) / self._spreads[port].unit)
            if count >= _FEWEST_TO_GIVE_UP and max(errors.values(), default=0) > _HOPELESS * limit:
                break
        return errors
