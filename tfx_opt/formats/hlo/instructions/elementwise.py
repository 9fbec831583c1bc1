"""Ops on each element by itself, and random numbers."""

from __future__ import annotations

from tfx_opt.dialects.hlo.ops.table import short_name
from tfx_opt.dialects.hlo.ops.values import value_of
from tfx_opt.formats.hlo import fields
from tfx_opt.formats.hlo.builder import Builder, exports
from tfx_opt.formats.hlo.program import Field, Instruction
from tfx_opt.formats.hlo.shapes import NotHloError
from tfx_opt.ir import (
    Operation,
)
from tfx_opt.ir.types import I1, ComplexType

_SAME_NAME = """
    abs add and atan2 cbrt ceil complex cosine count_leading_zeros divide exponential
    exponential_minus_one floor imag is_finite log log_plus_one logistic maximum minimum multiply negate not or popcnt
    power real remainder round_nearest_afz round_nearest_even rsqrt shift_left shift_right_arithmetic
    shift_right_logical sign sine sqrt subtract tan tanh xor mhlo.erf mhlo.copy mhlo.bitcast mhlo.stochastic_convert
"""
_ON_BOOLEANS = {"add": "or", "maximum": "or", "multiply": "and", "minimum": "and"}


@exports(_SAME_NAME)
def _same_name(hlo: Builder, op: Operation) -> Instruction:
    opcode = short_name(op).replace("_", "-")
    if op.result.type.element is I1:
        opcode = _ON_BOOLEANS.get(opcode, opcode)
    return hlo.like(op, opcode, _accuracy(op))


def _accuracy(op: Operation) -> Field:
    wanted = value_of(op, "result_accuracy")
    if wanted is None or wanted.mode.value == "DEFAULT":
        return fields.NOTHING
    if wanted.mode.value == "HIGHEST":
        return Field("result_accuracy={mode=highest}", {"result_accuracy": {"mode": "HIGHEST"}})
    tolerance = {"atol": wanted.atol, "rtol": wanted.rtol, "ulps": wanted.ulps}
    text = fields.braced([f"{name}={value}" for name, value in tolerance.items()])
    return Field(f"result_accuracy={{tolerance={text}}}", {"result_accuracy": {"tolerance": tolerance}})


@exports("convert")
def _convert(hlo: Builder, op: Operation) -> Instruction:
    (operand,), source = hlo.operands(op), op.operands[0].type.element
    if isinstance(source, ComplexType) and not isinstance(op.result.type.element, ComplexType):
        operand = hlo.add("real", operand.shape.with_element(str(source.part)), [operand])
    return hlo.add("convert", hlo.result_shape(op), [operand])


@exports("bitcast_convert")
def _bitcast_convert(hlo: Builder, op: Operation) -> Instruction:
    if (op.operands[0].type.element is I1) != (op.result.type.element is I1):
        raise NotHloError("takes a boolean for one bit, but XLA takes it for eight", "use shifts and masks")
    return hlo.like(op, "bitcast-convert")


@exports("select clamp")
def _with_scalars(hlo: Builder, op: Operation) -> Instruction:
    shape = hlo.result_shape(op)
    return hlo.add(short_name(op), shape, [hlo.spread(operand, shape) for operand in hlo.operands(op)])


@exports("compare")
def _compare(hlo: Builder, op: Operation) -> Instruction:
    direction = fields.plain("direction", value_of(op, "comparison_direction"), "comparison_direction")
    is_total = value_of(op, "compare_type") == "TOTALORDER"  # The element type implies any other order.
    order = fields.plain("type", "TOTALORDER", "comparison_type") if is_total else fields.NOTHING
    return hlo.like(op, "compare", direction, order)


@exports("reduce_precision")
def _reduce_precision(hlo: Builder, op: Operation) -> Instruction:
    bits = [fields.plain(name, value_of(op, name)) for name in ("exponent_bits", "mantissa_bits")]
    return hlo.like(op, "reduce-precision", *bits)


@exports("uniform_quantize uniform_dequantize")
def _quantized(hlo: Builder, op: Operation) -> Instruction:
    """One of its types is quantized, and the error for that has the remedy."""
    return hlo.like(op, "convert")


@exports("rng")
def _rng(hlo: Builder, op: Operation) -> Instruction:
    kind = f"RNG_{value_of(op, 'rng_distribution')}"
    distribution = Field(f"distribution={kind.lower()}", {"distribution": kind})
    return hlo.add("rng", hlo.result_shape(op), list(map(hlo.value, op.operands[:2])), distribution)


@exports("rng_bit_generator")
def _rng_bit_generator(hlo: Builder, op: Operation) -> Instruction:
    kind = f"RNG_{value_of(op, 'rng_algorithm')}"
    return hlo.like(op, "rng-bit-generator", Field(f"algorithm={kind.lower()}", {"rng_algorithm": kind}))


@exports("mhlo.xla.rng_get_and_update_state")
def _rng_state(hlo: Builder, op: Operation) -> Instruction:
    return hlo.like(op, "rng-get-and-update-state", fields.plain("delta", value_of(op, "delta")))
