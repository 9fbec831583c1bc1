"""The quantization of an op's operands and result, and the activations that are fused into ops."""

from __future__ import annotations

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tfx_opt.ir import Operation, Type, Value
from tfx_opt.ir.storage import quantization_of
from tfx_opt.numerics.arrays import Array, round_half_away
from tfx_opt.numerics.dtypes import Kind, finite_range, kind_of
from tfx_opt.numerics.errors import KernelError, UnsupportedError, require
from tfx_opt.numerics.quantization import limits_of

_BOUNDS = {"NONE": (-math.inf, math.inf), "RELU": (0, math.inf), "RELU6": (0, 6), "RELU_N1_TO_1": (-1, 1)}
Bounds = tuple[float, float]
UNBOUNDED = _BOUNDS["NONE"]
_MOST_CACHED = 4096


class Grid(NamedTuple):
    """The values of a tensor that has one scale. That is a float32, as in the file, and so is arithmetic on it."""

    scale: np.float32
    zero_point: int
    limits: tuple[int, int]

    def steps(self, stored: Array) -> Array:
        """How far from zero each element is."""
        return np.asarray(stored.astype(np.int64) - self.zero_point)

    def store(self, steps: Array, bounds: Bounds = UNBOUNDED) -> Array:
        """The inverse of `steps`, saturating. `bounds` are real numbers."""
        lowest, highest = _stored_bounds(self, bounds)
        return np.asarray(np.minimum(np.maximum(steps + self.zero_point, lowest), highest))


@lru_cache(maxsize=_MOST_CACHED)
def _stored_bounds(grid: Grid, bounds: Bounds) -> tuple[np.int64, np.int64]:
    ends = round_half_away(np.array(bounds, np.float32) / grid.scale) + grid.zero_point
    lowest, highest = np.clip(ends.astype(np.float64), *grid.limits).astype(np.int64)
    return lowest, highest


def is_quantized(node: Operation) -> bool:
    """Whether the op computes in integers. If so, `grid_of` refuses an operand that is not quantized."""
    return any(quantization_of(value.type) for value in (node.operands[0], node.results[0]))


def grid_of(value: Value) -> Grid:
    return _grid_of_type(value.type)


@lru_cache(maxsize=_MOST_CACHED)
def _grid_of_type(type: Type) -> Grid:
    meaning = quantization_of(type)
    if meaning is None:
        raise KernelError(f"cannot mix '{type}' with quantized tensors")
    require(np.size(meaning.scale) == 1, "needs one scale for the whole of a tensor that is not its weights")
    return Grid(np.float32(np.ravel(meaning.scale)[0]), int(np.ravel(meaning.zero_point)[0]), limits_of(meaning))


def grids_of(node: Operation, count: int = 1) -> list[Grid]:
    """Those of the first `count` operands, and then the result's."""
    return [grid_of(value) for value in (*node.operands[:count], node.results[0])]


def bounds_of(activation: str) -> Bounds:
    """Outside recurrent ops, TFLite's kernels can fuse only an activation that clamps."""
    if activation not in _BOUNDS:
        raise UnsupportedError(f"cannot fuse the activation '{activation}'")
    return _BOUNDS[activation]


def clamp(x: Array, bounds: Bounds) -> Array:
    if bounds == UNBOUNDED:
        return x
    lowest, highest = bounds
    if kind_of(x.dtype) is Kind.INTEGER:
        least, greatest = finite_range(x.dtype)
        lowest, highest = max(lowest, least), min(highest, greatest)
    return np.asarray(x.clip(lowest, highest))


def activate(x: Array, activation: str) -> Array:
    return clamp(x, bounds_of(activation))
