"""Arithmetic with constants."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tfx_opt.analysis.constants import constant_of
from tfx_opt.dialects.tfl.rules.optimize.operands import (
    MOST_BROADCAST_RANK,
    activation_of,
    broadcasts_into,
    float_array,
    has_rank_at_most,
    is_float,
    is_plain,
    number_beside,
    producer,
    sole_producer,
    static_shape,
)
from tfx_opt.dialects.tfl.rules.optimize.replacements import div, rebuild, tfl
from tfx_opt.ir import Builder, Operation, Value
from tfx_opt.ir.hazards import take_hazard
from tfx_opt.rewrite.expressions import Attrs, Constant, Sides, Variable, computed
from tfx_opt.rewrite.patterns import pattern
from tfx_opt.rewrite.rule_set import RuleSet

if TYPE_CHECKING:
    from tfx_opt.numerics.arrays import Array

rules = RuleSet()
late = RuleSet()

_MODERATE = 2.0**60
_ROOTS = {0.5: "tfl.sqrt", -0.5: "tfl.rsqrt"}


@rules("tfl.pow")
def simple_power(op: Operation, build: Builder) -> Value | None:
    x, constant = op.operands
    exponent = number_beside(constant, x)
    if exponent == 1 and x.type is op.result.type:
        return x
    if exponent == 2:
        return build("tfl.mul", x, x, like=op, fused_activation_function="NONE")
    return build(_ROOTS[exponent], x, like=op) if exponent in _ROOTS else None


def _is_variable(value: Value) -> bool:
    return is_float(value) and not constant_of(value)


def _is_moderate(constant: Array) -> bool:
    """Whether its reciprocal, and its product with another such, are far from the ends of a float's range."""
    from tfx_opt.numerics.arrays import compact

    if constant.dtype.kind != "f" or constant.itemsize < 4 or constant.ndim > MOST_BROADCAST_RANK:
        return False
    sizes = abs(compact(constant))
    return bool(((sizes > 1 / _MODERATE) & (sizes < _MODERATE)).all())


@pattern(rules)
def divide_by_constant(x: Variable, divisor: Constant, rest: Attrs) -> Sides:
    reciprocal = div(computed(lambda divisor: divisor.dtype.type(1), divisor), divisor.attribute).typed(divisor)
    return tfl.div(x.where(_is_variable), divisor.where(_is_moderate), **rest), tfl.mul(x, reciprocal, **rest)


@rules("tfl.add")
@late("tfl.mul")
def merge_constants(op: Operation, build: Builder) -> Value | None:
    """(x + a) + b is x + (a + b), and so for products. A factor may belong to an activation, so those wait."""
    inner = sole_producer(op.operands[0], op.name)
    if not inner or not is_plain(op.result) or not has_rank_at_most(MOST_BROADCAST_RANK, op.result):
        return None
    (x, first), second = inner.operands, op.operands[1]
    if constant_of(x) or not all(constant_of(each) and static_shape(each) is not None for each in (first, second)):
        return None
    smaller, larger = sorted([first, second], key=lambda each: (each.type.size, each.type.rank))
    if not broadcasts_into(smaller.type.shape, larger.type.shape):
        return None
    factors = map(float_array, (first, second)) if op.name == "tfl.mul" else ()
    if not all(factor is not None and _is_moderate(factor) for factor in factors):
        return None
    return rebuild(build, op, [x, rebuild(build, inner, [first, second], larger.type)], op.result.type)


@rules("tfl.add")
def add_computed_zero(op: Operation, build: Builder) -> Value | None:
    """x + (y - y)"""
    for x, zero in (op.operands, op.operands[::-1]):
        difference = producer(zero, "tfl.sub")
        if not difference or difference.operands[0] is not difference.operands[1] or activation_of(op) != "NONE":
            continue
        if x.type is not op.result.type or not is_plain(x) or not broadcasts_into(zero.type.shape, x.type.shape):
            continue
        if not is_float(x) or take_hazard(op, "takes y - y for 0, which it is not if y is infinite or NaN"):
            return x
    return None


@rules(
    "tfl.add", "tfl.sub", "tfl.mul", "tfl.div", "tfl.maximum", "tfl.minimum", "tfl.pow", "tfl.squared_difference",
    "tfl.floor_div", "tfl.floor_mod",
)  # fmt: skip
def keep_empty_operand(op: Operation, build: Builder) -> Value | None:
    """There is nothing to compute, and the interpreter crashes as it broadcasts an empty constant."""
    for x, other in (op.operands, op.operands[::-1]):
        is_empty = x.type is op.result.type and other.type.size == 0
        if is_empty and broadcasts_into(other.type.shape, x.type.shape):
            return x
    return None
