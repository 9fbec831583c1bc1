"""Stores the constants that quantized ops read, and gives the ops that stay in floating point their floats back."""

from __future__ import annotations

import numpy as np

from tfx_opt.dialects.quant.constants import extremes, real_constant
from tfx_opt.dialects.quant.parameters import quantize_array, quantize_constant, with_scales
from tfx_opt.dialects.quant.target import VOLATILE, uniform_type_of
from tfx_opt.dialects.quant.types import UniformType
from tfx_opt.dialects.tfl.ops.table import stateful_operands
from tfx_opt.dialects.tfl.transforms.quantization.target import DEQUANTIZE, QUANTIZE, QUANTIZED_CONSTANT
from tfx_opt.ir import Builder, Operation
from tfx_opt.ir.hazards import take_hazard
from tfx_opt.numerics.arrays import Array
from tfx_opt.numerics.quantization import dequantize


def restore_float_constants(function: Operation, *, keep_authored: bool = False) -> None:
    """Undo each pair of casts on a constant that no op has absorbed. `keep_authored` keeps the model's own."""
    for back in function.walk(DEQUANTIZE):
        cast = back.operands[0].defined_by(QUANTIZE)
        values = real_constant(cast.operands[0]) if cast else None
        if cast is None or values is None:
            continue
        if not back.is_used:
            back.erase()
        elif VOLATILE in cast.attributes or _is_state(back) or (not keep_authored and _may_skip_rounding(cast, values)):
            constant = cast.operands[0].op
            assert constant is not None
            build = Builder.before(back)
            back.replace_with(build("tfl.pseudo_const", type=back.result.type, value=constant.attributes["value"]))


def store_constants(function: Operation, *, float_scales: bool = False) -> None:
    """Turn each cast of a constant into a quantized constant. `float_scales` rounds the scales as a file will."""
    for cast in function.walk(QUANTIZE):
        constant, type = cast.operands[0].op, uniform_type_of(cast.result)
        values = real_constant(cast.operands[0])
        if constant is None or type is None or values is None or not cast.is_used or not _can_store(values, type):
            continue
        stored = quantize_constant(
            values, with_scales(type, np.array(type.scales, np.float32)) if float_scales else type
        )
        result = cast.result.type
        cast.replace_with(Builder.before(cast)(QUANTIZED_CONSTANT, type=result, qtype=result, value=stored))
        if not constant.is_used:  # At once, so that a model's floats and its integers are not all held together.
            constant.erase()


def _can_store(values: Array, type: UniformType) -> bool:
    fits_axis = type.axis is None or values.shape[type.axis : type.axis + 1] == (len(type.scales),)
    is_known_width = type.storage.width in (2, 4, 8, 16, 32)
    return fits_axis and is_known_width and not np.isnan(extremes(values)[0]) and not np.isnan(type.scales).any()


def _is_state(back: Operation) -> bool:
    """A kernel overwrites such an operand, so it must be a tensor of its own, not the result of a cast."""
    return any(index in stateful_operands(user.name) for user, index in back.result.uses)


def _may_skip_rounding(cast: Operation, values: Array) -> bool:
    type = uniform_type_of(cast.result)
    if type is None or not _can_store(values, type):
        return False
    if np.allclose(dequantize(quantize_array(values, type), type.stored_as), values, rtol=1e-6, atol=0):
        return True
    return take_hazard(cast, "a constant that the model quantizes is used unrounded by an op in floating point")
