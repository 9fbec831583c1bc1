"""Ops that do nothing to a model's results."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.analysis.constants import constant_of
from tfx_opt.analysis.effects import is_effect_free
from tfx_opt.dialects.tf.analysis.gradients import is_differentiated
from tfx_opt.dialects.tf.analysis.necessity import is_needed_only_for_results
from tfx_opt.dialects.tf.rules.building import cannot_widen, index_values, splat_value
from tfx_opt.dialects.tf.transforms.substitution import can_take_type
from tfx_opt.ir import Builder, Operation, TensorType, Value
from tfx_opt.ir.interfaces import Forwards
from tfx_opt.rewrite.rule_set import RuleSet
from tfx_opt.rewrite.worklist import Rewriter

rule = RuleSet()


def erase_unused(op: Operation, build: Rewriter) -> bool:
    if op.is_used or not is_needed_only_for_results(op):
        return False
    build.erase(op)
    return True


@rule("tf.Identity", "tf.IdentityN", "tf.StopGradient", "tf.PreventGradient", "tf.Snapshot", "tf.Cast")
def forward_operands(op: Operation, build: Builder) -> Sequence[Value] | None:
    """One that reads a reference variable has an effect, and stays."""
    if not is_effect_free(op) or len(op.operands) != len(op.results):
        return None
    if not op.interface(Forwards) and is_differentiated(op):
        return None
    is_same = all(map(can_take_type, op.results, op.operand_types))
    return list(op.operands) if is_same else None


@rule("tf.LogicalAnd", "tf.LogicalOr", "tf.Maximum", "tf.Minimum")
def drop_repeated_operand(op: Operation, build: Builder) -> Value | None:
    x, y = op.operands
    return x if x is y and can_take_type(op.result, x.type) else None


@rule("tf.Minimum")
def clamp_to_one_number(op: Operation, build: Builder) -> Value | None:
    """`tf.math.bincount` has its size so, if it is given the same least and greatest length."""
    for ceiling, other in (op.operands, op.operands[::-1]):
        raised, limit = other.defined_by("tf.Maximum"), index_values(constant_of(ceiling), 1)
        floors = [index_values(constant_of(floor), 1) for floor in raised.operands] if raised else []
        if limit and op.result.type is ceiling.type and any(floor and floor >= limit for floor in floors):
            return ceiling
    return None


@rule("tf.Select", "tf.SelectV2")
def select_known_side(op: Operation, build: Builder) -> Value | None:
    """The condition is a constant, or the mask of a dropout that drops nothing."""
    condition, *sides = op.operands
    truth = splat_value(constant_of(condition))
    if truth is None and not _keeps_all(condition, sides[0]):
        return None
    chosen, other = reversed(sides) if truth == 0 else sides
    if op.name == "tf.SelectV2":
        broadcast = [other] if truth is None else [other, condition]
        if not all(cannot_widen(value.type, chosen.type) for value in broadcast):
            return None
    return chosen if can_take_type(op.result, chosen.type) else None


@rule("tf.Mul")
def drop_full_mask(op: Operation, build: Builder) -> Value | None:
    """Dropout as a product, with a mask of `cast(u >= rate)` or of `floor(keep_prob + u)`."""
    for x, mask in (op.operands, op.operands[::-1]):
        cast = mask.defined_by("tf.Cast")
        if _keeps_all(cast.operands[0] if cast else mask, x) and can_take_type(op.result, x.type):
            return x
    return None


def _keeps_all(mask: Value, x: Value) -> bool:
    """Whether the mask is all true, or all ones, and cannot change the shape of `x`."""
    if test := mask.defined_by("tf.GreaterEqual"):
        (noise, bound), neutral = test.operands, 0
    elif (floor := mask.defined_by("tf.Floor")) and (total := floor.operands[0].defined_by("tf.AddV2")):
        (noise, bound), neutral = total.operands, 1
    else:
        return False
    generator = noise.defined_by("tf.RandomUniform", "tf.StatelessRandomUniform", "tf.StatelessRandomUniformV2")
    if generator is None or bound.type.shape != () or splat_value(constant_of(bound)) != neutral:
        return False
    sizes = generator.operands[0]
    if shape := sizes.defined_by("tf.Shape"):
        return shape.operands[0] is x
    known = index_values(constant_of(sizes))
    return known is not None and cannot_widen(TensorType(tuple(known), x.type.element), x.type)
