from __future__ import annotations

from tfx_opt.analysis.constants import constant_of
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.rules.building import tf
from tfx_opt.dialects.tf.rules.lowering.steps import (
    Steps,
    Term,
    cast,
    is_float,
    is_integer,
    known_ints,
    lowers,
    require,
)
from tfx_opt.ir import IntegerType, Operation
from tfx_opt.pipeline import function_pass
from tfx_opt.rewrite.expressions import Decline
from tfx_opt.rewrite.greedy import apply_rules
from tfx_opt.rewrite.rule_set import RuleSet

_RULES = RuleSet()
_SHIFTS = {"tf.AddV2": tf.AddV2, "tf.Sub": tf.Sub}


@function_pass("quant-optimize")
def optimize_quantized(function: Func) -> None:
    """Shorten the integer arithmetic between quantized layers, once their functions are inlined.

    Integers that were clipped to fit a narrow type skip the cast to it, if another cast follows. Two additions or
    subtractions of integer constants, as of zero points, become one.
    """
    apply_rules(function, _RULES)


@lowers(_RULES, "tf.Cast")
def skip_narrow_type(op: Operation, steps: Steps) -> Term:
    narrowing = op.operands[0].defined_by("tf.Cast")
    clip = narrowing and narrowing.operands[0].defined_by("tf.ClipByValue")
    narrow = op.operands[0].type.element
    if not clip or not isinstance(narrow, IntegerType) or not all(map(is_integer, (clip.result, op.operands[0]))):
        raise Decline("it does not follow a cast of clipped integers")
    require(is_integer(op.result) or is_float(op.result), "it gives no real numbers")
    bounds = [bound for operand in clip.operands[1:] for bound in known_ints(operand)]
    require(all(narrow.wrap(bound) == bound for bound in bounds), "the narrow type may not hold them")
    return cast(clip.result, op.result.type.element)


@lowers(_RULES, *_SHIFTS)
def merge_shifts(op: Operation, steps: Steps) -> Term:
    """Integers wrap around, so the order does not matter."""
    inner, second = op.operands[0].defined_by(*_SHIFTS), op.operands[1]
    if inner is None or not is_integer(op.result):
        raise Decline("it does not follow a sum of integers")
    x, first = inner.operands
    require(constant_of(first) is not None and constant_of(second) is not None, "a term is not constant")
    require(first.type is second.type or () in (first.type.shape, second.type.shape), "the constant would grow")
    both = tf.AddV2(second, first) if inner.name == op.name else tf.Sub(second, first)
    return _SHIFTS[op.name](x, both).typed(op.result.type)
