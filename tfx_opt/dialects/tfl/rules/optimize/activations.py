"""Activations that were written out in smaller ops: the sigmoid, ELU, and leaky and parametric ReLUs."""

from __future__ import annotations

import math
from collections.abc import Callable

from tfx_opt.dialects.tfl.rules.optimize.operands import (
    MOST_BROADCAST_RANK,
    acts_as,
    broadcasts_into,
    float_array,
    has_rank_at_most,
    is_float,
    number_beside,
    splat_of,
)
from tfx_opt.dialects.tfl.rules.optimize.replacements import add, div, mul, sub, tfl
from tfx_opt.ir import Value
from tfx_opt.rewrite.expressions import OpExpression, Sides, Variable, computed
from tfx_opt.rewrite.patterns import pattern
from tfx_opt.rewrite.rule_set import RuleSet

rules = RuleSet()

Maker = Callable[..., OpExpression]


@pattern(rules)
def sigmoid(x: Variable, one: Variable, numerator: Variable) -> Sides:
    denominator = add(tfl.exp(tfl.neg(x.where(is_float))), one.where(acts_as(1), x))
    return div(numerator.where(acts_as(1), x), denominator), tfl.logistic(x)


def _is_slope(alpha: Value, x: Value) -> bool:
    return is_float(x) and number_beside(alpha, x) is not None


def _is_gentle_slope(alpha: Value, x: Value) -> bool:
    slope = number_beside(alpha, x)
    return is_float(x) and slope is not None and slope <= 1


@pattern(rules)
def leaky_relu_by_maximum(x: Variable, alpha: Variable) -> Sides:
    leak = mul(x, alpha.where(_is_gentle_slope, x)).used_once()
    return tfl.maximum(leak, x), tfl.leaky_relu(x, alpha=computed(splat_of, alpha))


def _declare_selections(select: Maker, exceeds: Maker) -> None:
    """Both activations are 0 at 0, so it does not matter which side takes it."""

    @pattern(rules)
    def leaky_relu_by_select(x: Variable, zero: Variable, alpha: Variable) -> Sides:
        leak = mul(x, alpha.where(_is_slope, x))
        found = select(exceeds(x, zero.where(acts_as(0), x)), x, leak)
        return found, tfl.leaky_relu(x, alpha=computed(splat_of, alpha))

    @pattern(rules)
    def elu(x: Variable, zero: Variable, filler: Variable, one: Variable) -> Sides:
        is_positive = exceeds(x.where(is_float), zero.where(acts_as(0), x))
        negatives = select(is_positive, filler.where(acts_as(0), x), x)
        return select(is_positive, x, sub(tfl.exp(negatives), one.where(acts_as(1), x))), tfl.elu(x)


for _select in (tfl.select, tfl.select_v2):
    for _exceeds in (tfl.greater, tfl.greater_equal):
        _declare_selections(_select, _exceeds)


def _suits_prelu(alpha: Value, x: Value) -> bool:
    """The op wants slopes for all axes but the batch."""
    if not is_float(x) or not has_rank_at_most(MOST_BROADCAST_RANK, x) or not x.type.shape:
        return False
    if (slopes := float_array(alpha)) is not None and not (abs(slopes) < math.inf).all():
        return False  # Times the 0 of a positive element, such a slope is NaN.
    return alpha.type.rank == len(x.type.shape) - 1 and broadcasts_into(alpha.type.shape, x.type.shape)


@pattern(rules)
def prelu(x: Variable, alpha: Variable) -> Sides:
    leak = mul(alpha.where(_suits_prelu, x), tfl.relu(tfl.neg(x))).used_once()
    return add(tfl.relu(x), leak), tfl.prelu(x, tfl.neg(alpha).typed(alpha))
