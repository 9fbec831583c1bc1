"""The numbers of a real constant, for choosing its type."""

from __future__ import annotations

from tfx_opt.analysis.constants import constant_tensor
from tfx_opt.dialects.quant.target import is_real
from tfx_opt.ir import DenseElementsAttr, Value
from tfx_opt.numerics.arrays import Array, compact
from tfx_opt.numerics.constants import to_array


def real_constant(value: Value) -> Array | None:
    """None also for a constant that is empty or elided."""
    constant = constant_tensor(value)
    if is_real(value) and isinstance(constant, DenseElementsAttr) and constant.size:
        return to_array(constant)
    return None


def extremes(values: Array) -> tuple[float, float]:
    """Both are NaN if an element is."""
    stored = compact(values)
    return float(stored.min()), float(stored.max())
