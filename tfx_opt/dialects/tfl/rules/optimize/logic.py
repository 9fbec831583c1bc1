"""Selections, logical ops and comparisons whose outcome a constant decides."""

from __future__ import annotations

from tfx_opt.dialects.tfl.rules.optimize.operands import broadcasts_into, is_plain, number_beside, splat_of
from tfx_opt.dialects.tfl.rules.optimize.replacements import rebuild
from tfx_opt.ir import I1, Builder, Operation, Value
from tfx_opt.ir.hazards import take_hazard
from tfx_opt.rewrite.rule_set import RuleSet

rules = RuleSet()

_SELECTS = ("tfl.select", "tfl.select_v2")


def _stands_for(value: Value, op: Operation) -> bool:
    """Whether `value` has the op's type, and no other operand can broadcast it."""
    others = [operand for operand in op.operands if operand is not value]
    return value.type is op.result.type and all(broadcasts_into(each.type.shape, value.type.shape) for each in others)


@rules(*_SELECTS)
def select_by_constant(op: Operation, build: Builder) -> Value | None:
    condition, if_true, if_false = op.operands
    if (truth := splat_of(condition)) is None:
        return None
    chosen = if_true if truth else if_false
    return chosen if _stands_for(chosen, op) else None


@rules(*_SELECTS)
def select_between_truths(op: Operation, build: Builder) -> Value | None:
    condition, *sides = op.operands
    if not _stands_for(condition, op) or {splat_of(side) for side in sides} != {0, 1}:
        return None
    return condition if splat_of(sides[0]) else build("tfl.logical_not", condition)


@rules(*_SELECTS)
def select_by_negation(op: Operation, build: Builder) -> Value | None:
    condition, if_true, if_false = op.operands
    negation = condition.defined_by("tfl.logical_not")
    return rebuild(build, op, [negation.operands[0], if_false, if_true], op.result.type) if negation else None


@rules("tfl.logical_and", "tfl.logical_or")
def logic_with_constant(op: Operation, build: Builder) -> Value | None:
    for x, constant in (op.operands, op.operands[::-1]):
        if (truth := splat_of(constant)) is not None:
            is_neutral = bool(truth) == (op.name == "tfl.logical_and")
            if _stands_for(result := x if is_neutral else constant, op):
                return result
    return None


_COMPARISONS = {
    "tfl.equal": float.__eq__,
    "tfl.not_equal": float.__ne__,
    "tfl.less": float.__lt__,
    "tfl.less_equal": float.__le__,
    "tfl.greater": float.__gt__,
    "tfl.greater_equal": float.__ge__,
}


@rules(*_COMPARISONS)
def compare_cast_truths(op: Operation, build: Builder) -> Value | None:
    """A boolean that was cast to a number is 0 or 1, so two trials tell what the comparison makes of it."""
    for side, value in enumerate(op.operands):
        cast, number = value.defined_by("tfl.cast"), number_beside(op.operands[1 - side], value)
        if not cast or number is None or not is_plain(value) or value.type.element is I1:
            continue
        if (truths := cast.operands[0]).type is not op.result.type:
            continue
        trials = [(float(number), trial) if side else (trial, float(number)) for trial in (0.0, 1.0)]
        if_false, if_true = [_COMPARISONS[op.name](*trial) for trial in trials]
        if if_false != if_true:
            return truths if if_true else build("tfl.logical_not", truths)
        if take_hazard(op, "becomes a zeros_like of booleans, which TFLite cannot run"):
            falses = build("tfl.zeros_like", truths)
            return build("tfl.logical_not", falses) if if_true else falses
    return None
