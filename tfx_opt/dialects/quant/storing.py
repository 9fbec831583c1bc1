"""Turns the cast of a constant into a constant of integers."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from tfx_opt.dialects.quant.constants import extremes, real_constant
from tfx_opt.dialects.quant.parameters import quantize_constant, with_scales
from tfx_opt.dialects.quant.target import Target, uniform_type_of
from tfx_opt.dialects.quant.types import UniformType
from tfx_opt.ir import ElementsAttr, Operation, Value
from tfx_opt.numerics.arrays import Array

BuildConstant = Callable[[Operation, ElementsAttr], Value]
"""Builds what takes the place of a cast, given the integers that it would give."""


def store_constants(function: Operation, target: Target, build: BuildConstant, *, float_scales: bool = False) -> None:
    """`float_scales` rounds the scales as a file will."""
    for cast in function.walk(target.quantize):
        constant, type = cast.operands[0].op, uniform_type_of(cast.result)
        values = real_constant(cast.operands[0])
        if constant is None or type is None or values is None or not cast.is_used or not can_store(values, type):
            continue
        rounding = with_scales(type, np.array(type.scales, np.float32)) if float_scales else type
        cast.replace_with(build(cast, quantize_constant(values, rounding)))
        if not constant.is_used:  # At once, so that a model's floats and its integers are not all held together.
            constant.erase()


def can_store(values: Array, type: UniformType) -> bool:
    fits_axis = type.axis is None or values.shape[type.axis : type.axis + 1] == (len(type.scales),)
    is_known_width = type.storage.width in (2, 4, 8, 16, 32)
    return fits_axis and is_known_width and not np.isnan(extremes(values)[0]) and not np.isnan(type.scales).any()
