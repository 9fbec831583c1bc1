"""A histogram of bounded size, and the ranges that are chosen from it."""

from __future__ import annotations

import math

import numpy as np

from tfx_opt.numerics.arrays import Array

Range = tuple[float, float]

MOST_BINS = 1024
_STEPS = 255
"""Between the least and the greatest value of 8 bits."""
_FINEST = 2.0**-120
_CHUNK = 1 << 16


class Histogram:
    """Bin `i` holds the numbers from `i * width` up to the next, and the bins span 0 and all that was added.

    The width is the least power of two with which `MOST_BINS` will do. So growing only merges neighbours, and the
    counts do not depend on the order of the samples.
    """

    def __init__(self) -> None:
        self.width = _FINEST
        self.first = 0
        """The number of the first bin."""
        self.counts: Array = np.zeros(1, np.int64)
        self.zeros = 0
        self.low, self.high = math.inf, -math.inf

    def add(self, numbers: Array, low: float, high: float, times: int = 1) -> None:
        """Count each of the numbers so many `times`. `low` and `high` are their extremes, and are finite."""
        if low < self.low or high > self.high:
            self.low, self.high = min(self.low, low), max(self.high, high)
            self._grow()
        flat = numbers.ravel("K")
        for start in range(0, flat.size, _CHUNK):
            chunk = flat[start : start + _CHUNK]
            bins = np.floor(np.multiply(chunk, 1 / self.width, dtype=np.float64)).astype(np.intp)
            self.counts += times * np.bincount(bins - self.first, minlength=self.counts.size)
            self.zeros += times * int(np.count_nonzero(chunk == 0))

    def _grow(self) -> None:
        low, high, width = min(self.low, 0), max(self.high, 0), self.width
        while high // width - low // width >= MOST_BINS:
            width *= 2
        first = int(low // width)
        merged = np.floor((self.first + np.arange(self.counts.size)) * (self.width / width)).astype(np.intp)
        counts = np.zeros(int(high // width) - first + 1, np.int64)
        np.add.at(counts, merged - first, self.counts)
        self.width, self.first, self.counts = width, first, counts

    def edges(self) -> Array:
        """One more than there are bins. None is beyond what was seen."""
        edges: Array = (self.first + np.arange(self.counts.size + 1)) * self.width
        return edges.clip(self.low, self.high)

    def range_of(self, first: int, last: int) -> Range:
        """That which holds these bins, by their places in `counts`."""
        edges = self.edges()
        return float(edges[first]), float(edges[last + 1])


def between_percentiles(histogram: Histogram, low: float, high: float) -> Range:
    """The fewest bins that leave at most `low` percent of the numbers below them, and `100 - high` above."""
    totals = np.cumsum(histogram.counts)
    first = np.searchsorted(totals, totals[-1] * (low / 100), "right")
    last = np.searchsorted(totals, totals[-1] * (high / 100), "left")
    return histogram.range_of(int(first), int(last))


def best_of_all(histogram: Histogram) -> Range:
    """The range with the least squared error. Any range is widened to hold 0, so only those that do are tried."""
    zero = -histogram.first
    firsts, lasts = np.arange(zero + 1), np.arange(max(zero - 1, 0), histogram.counts.size)
    return _best(histogram, *np.broadcast_arrays(firsts[:, None], lasts))


def best_around_fullest(histogram: Histogram) -> Range:
    return _best_around(histogram, int(histogram.counts.argmax()))


def best_around_middle(histogram: Histogram) -> Range:
    filled = np.flatnonzero(histogram.counts)
    return _best_around(histogram, int(filled[0] + filled[-1]) // 2)


def _best_around(histogram: Histogram, centre: int) -> Range:
    """The best of the windows that grow from one bin, by turns to the left and to the right."""
    turns, last = np.arange(2 * histogram.counts.size), histogram.counts.size - 1
    return _best(histogram, np.maximum(centre - (turns + 1) // 2, 0), np.minimum(centre + turns // 2, last))


def _best(histogram: Histogram, firsts: Array, lasts: Array) -> Range:
    best = squared_errors(histogram, firsts, lasts).argmin()
    return histogram.range_of(int(firsts.flat[best]), int(lasts.flat[best]))


def squared_errors(histogram: Histogram, firsts: Array, lasts: Array) -> Array:
    """What 8 bits over each window of bins would cost, once it is widened to hold 0.

    A number outside is cut to the nearer end. One inside is off by a twelfth of the squared step on average, but for
    0, which is exact. Running sums make that a few operations for each window.
    """
    zero, edges = -histogram.first, histogram.edges()
    firsts, ends = np.minimum(firsts, zero), np.maximum(lasts + 1, zero)
    counts, middles = histogram.counts.astype(np.float64), (edges[:-1] + edges[1:]) / 2
    counts[zero] -= histogram.zeros
    lows, highs = np.minimum(edges, 0), np.maximum(edges, 0)
    below = _cost_of_cutting(counts, middles, lows)
    above = _cost_of_cutting(counts[::-1], middles[::-1], highs[::-1])
    before = np.concatenate([[0], np.cumsum(counts)])
    steps = (highs[ends] - lows[firsts]) / _STEPS
    return np.asarray(below[firsts] + above[::-1][ends] + (before[ends] - before[firsts]) * steps**2 / 12)


def _cost_of_cutting(counts: Array, middles: Array, limits: Array) -> Array:
    """For each `i`, the squared error of putting `limits[i]` in place of the numbers in the first `i` bins."""
    number, total, squares = [np.concatenate([[0], np.cumsum(counts * middles**power)]) for power in range(3)]
    return np.asarray(squares - 2 * limits * total + limits**2 * number)
