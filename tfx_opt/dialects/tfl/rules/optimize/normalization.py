"""Softmax and L2 normalization, which TFLite has for the last axis."""

from __future__ import annotations

import math

from tfx_opt.dialects.tfl.rules.optimize.operands import (
    MOST_BROADCAST_RANK,
    activation_of,
    broadcasts_into,
    has_rank_at_most,
    is_about,
    is_float,
    is_last_axis,
    producer,
    splat_of,
)
from tfx_opt.dialects.tfl.rules.optimize.replacements import div, rebuild, scalar, sub, tfl
from tfx_opt.ir import F32, Builder, Operation, Value
from tfx_opt.ir.hazards import take_hazard
from tfx_opt.rewrite.expressions import Attrs, OpExpression, Sides, Variable
from tfx_opt.rewrite.patterns import pattern
from tfx_opt.rewrite.rule_set import RuleSet

rules = RuleSet()

_KERNEL_EPSILON = 1e-12
"""TFLite divides by the root of this where the sum of squares is smaller."""

_MOST_EPSILON = 1e-3
_LEAST_FLOOR = 1e-25
"""Keras's is 1e-24. A much lower one would take a scale with which the squares could overflow."""


def _less_its_maximum(x: Variable, axis: Variable) -> OpExpression:
    return sub(x.where(is_float), tfl.reduce_max(x, axis.where(is_last_axis, x), keep_dims=True))


@pattern(rules)
def softmax(x: Variable, axis: Variable) -> Sides:
    powers = tfl.exp(x.where(is_float))
    total = tfl.sum(powers, axis.where(is_last_axis, x), keep_dims=True).used_once()
    return div(powers, total), tfl.softmax(x, beta=1.0)


@pattern(rules)
def softmax_of_shifted(x: Variable, axis: Variable, rest: Attrs) -> Sides:
    return tfl.softmax(_less_its_maximum(x, axis), **rest), tfl.softmax(x, **rest)


@pattern(rules)
def log_softmax(x: Variable, axis: Variable, sum_axis: Variable) -> Sides:
    shifted = _less_its_maximum(x, axis)
    total = tfl.sum(tfl.exp(shifted), sum_axis.where(is_last_axis, x), keep_dims=True)
    return sub(shifted, tfl.log(total)), tfl.log_softmax(x)


@rules("tfl.arg_max", "tfl.arg_min")
def position_in_softmax(op: Operation, build: Builder) -> Value | None:
    """A softmax keeps the order of each row."""
    scores, axis = op.operands
    source = scores.defined_by("tfl.softmax", "tfl.log_softmax")
    if not source or not is_float(scores) or not is_last_axis(axis, scores):
        return None
    if source.name == "tfl.softmax":
        if not (source.get_float("beta") or 0) > 0:
            return None
        if op.name == "tfl.arg_min" and not take_hazard(op, "skips a softmax whose least results may tie at 0"):
            return None
    return rebuild(build, op, [source.operands[0], axis], op.result.type)


@rules("tfl.mul", "tfl.div")
def l2_normalization(op: Operation, build: Builder) -> Value | None:
    """x * rsqrt(s) or x / sqrt(s), where s is the sum of squares, perhaps kept from 0 by a small number."""
    if activation_of(op) != "NONE" or not is_float(op.result):
        return None
    is_product = op.name == "tfl.mul"
    for x, norm in (op.operands, op.operands[::-1]) if is_product else (op.operands,):
        if not (root := norm.defined_by("tfl.rsqrt" if is_product else "tfl.sqrt")):
            continue
        total, floor = _without_epsilon(root.operands[0], x)
        if not _is_sum_of_squares(total, x) or not has_rank_at_most(MOST_BROADCAST_RANK, x):
            continue
        is_exact = is_about(floor, _KERNEL_EPSILON)
        if is_exact or take_hazard(op, "becomes an L2 normalization, which treats short vectors differently"):
            return build("tfl.l2_normalization", x, like=op, fused_activation_function="NONE")
        if floor >= _LEAST_FLOOR and x.type.element is F32:  # A scale moves the kernel's floor, and then cancels.
            scale = scalar(build, math.sqrt(_KERNEL_EPSILON / floor), F32)
            scaled = build("tfl.mul", x, scale, type=x.type, fused_activation_function="NONE")
            return build("tfl.l2_normalization", scaled, like=op, fused_activation_function="NONE")
    return None


def _without_epsilon(value: Value, x: Value) -> tuple[Value, float]:
    """What a small number guards, and that number if it is a floor, as in TFLite's kernel; or else 0."""
    if guard := producer(value, "tfl.add", "tfl.maximum"):
        for total, constant in (guard.operands, guard.operands[::-1]):
            epsilon = splat_of(constant) if broadcasts_into(constant.type.shape, x.type.shape) else None
            if epsilon is not None and 0 <= epsilon < _MOST_EPSILON:
                return total, epsilon if guard.name == "tfl.maximum" else 0
    return value, 0


def _is_sum_of_squares(value: Value, x: Value) -> bool:
    total = value.defined_by("tfl.sum")
    if not total or not is_last_axis(total.operands[1], x) or not (total.get_flag("keep_dims") or x.type.rank == 1):
        return False
    squares = producer(total.operands[0], "tfl.square", "tfl.mul")
    return squares is not None and all(operand is x for operand in squares.operands)
