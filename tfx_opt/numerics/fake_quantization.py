"""Rounding floats to the values that a quantized tensor could hold."""

import numpy as np

from tfx_opt.numerics.arrays import Array
from tfx_opt.numerics.errors import require


def level_of_zero(low: Array, high: Array, first: float, last: float) -> Array:
    """Which of the levels from `first` to `last` stands for 0. It is worked out in float32, which settles ties."""
    step = (high - low) / np.float32(last - first)
    level: Array = np.floor(np.clip(np.float32(first) - low / step, first, last) + np.float32(0.5))
    return level


def round_to_grid(x: Array, low: Array, high: Array, num_bits: int, narrow_range: bool) -> Array:
    """The range is moved a little, so that zero is one of the levels."""
    require(2 <= num_bits <= 16, f"needs 2 to 16 bits, but got {num_bits}")
    first, last = np.float32(narrow_range), np.float32(2**num_bits - 1)
    step, steps_per_unit = (high - low) / (last - first), (last - first) / (high - low)
    zero_level = level_of_zero(low, high, float(first), float(last))
    low, high = (first - zero_level) * step, (last - zero_level) * step
    levels = np.floor((np.clip(x, low, high) - low) * steps_per_unit - (zero_level - first) + np.float32(0.5))
    return np.where(step == 0, 0, levels * step)


def fake_quantize(
    x: Array, *, min: float = -6.0, max: float = 6.0, num_bits: int = 8, narrow_range: bool = False
) -> Array:
    require(min < max, f"needs a minimum below its maximum, but got {min} and {max}")
    low, high = np.array(min, x.dtype), np.array(max, x.dtype)
    return round_to_grid(x, low, high, num_bits, narrow_range)
