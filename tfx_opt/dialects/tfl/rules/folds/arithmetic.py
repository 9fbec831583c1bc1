"""Arithmetic with a constant that leaves the other operand as it is, or makes it irrelevant."""

from __future__ import annotations

import math
import sys
from collections.abc import Iterator

from tfx_opt.dialects.tf.rules.building import cannot_widen, splat_value
from tfx_opt.ir import F32, F64, FloatType, IntegerType, Operation, Type, Value
from tfx_opt.ir.hazards import take_hazard
from tfx_opt.ir.spec import COMMUTATIVE
from tfx_opt.rewrite.registry import fold
from tfx_opt.rewrite.rule_set import Constants

_NEUTRAL = {
    "tfl.add": 0,
    "tfl.sub": 0,
    "tfl.mul": 1,
    "tfl.div": 1,
    "tfl.maximum": -math.inf,
    "tfl.minimum": math.inf,
}
_LARGEST: dict[Type, float] = {F32: (2 - 2**-23) * 2.0**127, F64: sys.float_info.max}


def _with_splat(op: Operation, constants: Constants, number: float) -> Iterator[tuple[Value, Value]]:
    """An operand and a splat of `number`, which comes second unless the op commutes. The op must not clamp."""
    is_plain = isinstance(op.result.type.element, IntegerType | FloatType)
    if is_plain and op.get_str("fused_activation_function") in (None, "NONE"):
        x, y = op.operands
        if splat_value(constants[1]) == number:
            yield x, y
        if COMMUTATIVE in op.spec.traits and splat_value(constants[0]) == number:
            yield y, x


def _beside_splat(op: Operation, constants: Constants, number: float) -> Value | None:
    """The operand that meets a splat of `number`, if it has the result's shape and type."""
    for x, splat in _with_splat(op, constants, number):
        if x.type is op.result.type and cannot_widen(splat.type, x.type):
            return x
    return None


@fold(*_NEUTRAL)
def drop_neutral_element(op: Operation, constants: Constants) -> Value | None:
    return _beside_splat(op, constants, _NEUTRAL[op.name])


@fold("tfl.maximum", "tfl.minimum")
def drop_widest_finite_bound(op: Operation, constants: Constants) -> Value | None:
    largest = _LARGEST.get(op.result.type.element)
    if largest is None or None not in constants:
        return None
    x = _beside_splat(op, constants, math.copysign(largest, _NEUTRAL[op.name]))
    return x if x and take_hazard(op, "this bound is dropped, and no longer makes an infinity finite") else None


@fold("tfl.mul")
def multiply_by_zero(op: Operation, constants: Constants) -> Value | None:
    if None not in constants:
        return None
    for _, zero in _with_splat(op, constants, 0):
        if zero.type is op.result.type and zero.type.has_static_shape:
            is_exact = isinstance(zero.type.element, IntegerType)
            if is_exact or take_hazard(op, "this product with zero becomes zero, wrong for a NaN or an infinity"):
                return zero
    return None
