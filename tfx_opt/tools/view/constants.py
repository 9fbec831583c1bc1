"""A constant's numbers, in a few figures."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from tfx_opt.ir import ElementsAttr
from tfx_opt.ir.elements import DenseElementsAttr
from tfx_opt.ir.types import FloatType, IntegerType
from tfx_opt.numerics.constants import to_array
from tfx_opt.numerics.errors import KernelError

_BINS = 32
_MOST_SAMPLED = 1 << 14


class Spread(NamedTuple):
    """The range is that of all the finite numbers. The mean, the deviation and the bins are those of a sample."""

    least: str
    greatest: str
    mean: str
    deviation: str
    not_finite: int
    sampled: int
    bins: tuple[int, ...]


def spread_of(constant: ElementsAttr) -> Spread | None:
    """None unless it holds several real numbers that differ."""
    element = constant.type.element
    if not isinstance(constant, DenseElementsAttr) or not isinstance(element, IntegerType | FloatType):
        return None
    if constant.is_splat or not constant.size:
        return None
    try:
        values = to_array(constant).ravel()
    except KernelError:  # numpy has no such type.
        return None
    with np.errstate(all="ignore"):
        least, greatest = values.min(), values.max()
        if not (np.isfinite(least) and np.isfinite(greatest)):
            values = values[np.isfinite(values)]
            if not values.size:
                return None
            least, greatest = values.min(), values.max()
        # An odd stride does not keep to one channel.
        sample = values[:: values.size // _MOST_SAMPLED | 1].astype(np.float64)
        # Halves, since the whole range may overflow.
        low, high = float(least) / 2, float(greatest) / 2
        shares = (sample / 2 - low) / (high - low or 1)
        bins = np.bincount(np.clip((shares * _BINS).astype(int), 0, _BINS - 1), minlength=_BINS)
        mean, deviation = f"{sample.mean():.4g}", f"{sample.std():.4g}"
    ends = [str(int(end)) if isinstance(element, IntegerType) else f"{float(end):.4g}" for end in (least, greatest)]
    return Spread(ends[0], ends[1], mean, deviation, constant.size - values.size, sample.size, tuple(bins.tolist()))
