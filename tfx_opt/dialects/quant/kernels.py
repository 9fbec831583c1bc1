"""Runs the casts of `quantization`."""

from __future__ import annotations

from tfx_opt.kernels.operands import Real
from tfx_opt.kernels.registry import kernel
from tfx_opt.numerics.arrays import Array
from tfx_opt.numerics.dtypes import DType
from tfx_opt.numerics.quantization import quantize_to_even


@kernel("quantization.qcast", "quantization.dcast", quantizes=quantize_to_even)
def convert(x: Real) -> Array:
    """The types of the operand and of the result do all the work."""
    return x


@kernel("quantization.scast")
def reinterpret(x: Array, *, result_dtype: DType) -> Array:
    return x.astype(result_dtype, copy=False)
