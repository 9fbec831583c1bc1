"""The range that a fake quantization states."""

from __future__ import annotations

import numpy as np

from tfx_opt.analysis.constants import constant_of
from tfx_opt.analysis.forwarding import origin_of
from tfx_opt.ir import DYNAMIC, DenseElementsAttr, Operation
from tfx_opt.numerics.arrays import Array
from tfx_opt.numerics.constants import to_array


def trained_range(fake: Operation) -> tuple[Array, Array, int | None] | None:
    """Two scalars, or two vectors with a number for each index of the last axis, and then that axis."""
    if len(fake.operands) == 1:
        low, high = (np.array(fake.get_float(end), np.float32) for end in ("min", "max"))
    else:
        constants = [constant_of(origin_of(end)) for end in fake.operands[1:]]
        ends = [end for end in constants if isinstance(end, DenseElementsAttr)]
        if len(ends) != 2:
            return None
        low, high = map(to_array, ends)
    shape = fake.result.type.shape
    if fake.name.endswith("PerChannel"):
        fits = shape and low.size and low.shape == high.shape == (low.size,) and shape[-1] in (low.size, DYNAMIC)
    else:
        fits = low.shape == high.shape == ()
    with np.errstate(all="ignore"):
        if not (fits and np.isfinite(high - low).all() and (low <= high).all()):
            return None
    return low, high, len(shape or ()) - 1 if low.ndim else None
