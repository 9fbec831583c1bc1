"""Changing a tensor's element type."""

from collections.abc import Sequence

import numpy as np

from tfx_opt.ir.elements import scalar_type
from tfx_opt.ir.types import FloatType, Type
from tfx_opt.kernels.registry import kernel
from tfx_opt.kernels.values import RunValue, dereference
from tfx_opt.numerics.arrays import Array, compact, widen
from tfx_opt.numerics.dtypes import DType, Kind, dtype_of, element_type_of, is_narrow_float, kind_of
from tfx_opt.numerics.errors import require
from tfx_opt.numerics.reshaping import bitcast

kernel("tf.Bitcast", keeps_splats=True)(bitcast)


@kernel("tf.Cast", keeps_splats=True)
def cast(x: RunValue, *, Truncate: bool = False, result_types: Sequence[Type]) -> RunValue:
    """Shape inference also casts handles, to change what their types say they hold."""
    x = dereference(x)
    if not isinstance(x, np.ndarray) or x.dtype == (dtype := dtype_of(result_types[0])):
        return x
    source, target = kind_of(x.dtype), kind_of(dtype)
    require(Kind.STRING not in source | target, "cannot convert between strings and numbers")
    stored = widen(compact(x))
    if source is Kind.COMPLEX and target not in Kind.COMPLEX | Kind.BOOL:
        stored = stored.real
    if Truncate and (source | target) in Kind.INEXACT:
        stored = _drop_low_bits(stored, dtype)
    if is_narrow_float(dtype):
        stored = stored.astype(np.float32)
    return np.broadcast_to(stored.astype(dtype), x.shape)


def _fraction_bits(dtype: DType) -> int:
    scalar = scalar_type(element_type_of(dtype))
    assert isinstance(scalar, FloatType)
    return scalar.format.fraction_bits


def _drop_low_bits(x: Array, target: DType) -> Array:
    """Round toward zero to the precision of `target`."""
    dropped = _fraction_bits(x.dtype) - _fraction_bits(target)
    if dropped <= 0:
        return x
    parts = x.flatten().view(x.real.dtype)
    bits = parts.view(f"u{parts.itemsize}")
    truncated = (bits >> dropped << dropped).view(parts.dtype)
    return np.where(np.isnan(parts), parts, truncated).view(x.dtype).reshape(x.shape)
