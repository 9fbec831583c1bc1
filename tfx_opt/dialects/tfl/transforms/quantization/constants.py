"""Stores the constants that quantized ops read, and gives the ops that stay in floating point their floats back."""

from __future__ import annotations

import numpy as np

from tfx_opt.dialects.quant import storing
from tfx_opt.dialects.quant.constants import real_constant
from tfx_opt.dialects.quant.parameters import quantize_array
from tfx_opt.dialects.quant.target import VOLATILE, uniform_type_of
from tfx_opt.dialects.tfl.ops.table import stateful_operands
from tfx_opt.dialects.tfl.transforms.quantization.target import DEQUANTIZE, LITE, QUANTIZE, QUANTIZED_CONSTANT
from tfx_opt.ir import Builder, ElementsAttr, Operation, Value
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
    storing.store_constants(function, LITE, _quantized_constant, float_scales=float_scales)


def _quantized_constant(cast: Operation, stored: ElementsAttr) -> Value:
    type = cast.result.type
    return Builder.before(cast)(QUANTIZED_CONSTANT, type=type, qtype=type, value=stored)


def _is_state(back: Operation) -> bool:
    """A kernel overwrites such an operand, so it must be a tensor of its own, not the result of a cast."""
    return any(index in stateful_operands(user.name) for user, index in back.result.uses)


def _may_skip_rounding(cast: Operation, values: Array) -> bool:
    type = uniform_type_of(cast.result)
    if type is None or not storing.can_store(values, type):
        return False
    if np.allclose(dequantize(quantize_array(values, type), type.stored_as), values, rtol=1e-6, atol=0):
        return True
    return take_hazard(cast, "a constant that the model quantizes is used unrounded by an op in floating point")
