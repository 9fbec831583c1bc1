"""Clears up the casts that are left once ops have been quantized."""

from __future__ import annotations

from tfx_opt.dialects.quant.storing import store_constants
from tfx_opt.dialects.quant.target import VOLATILE, Target, is_real
from tfx_opt.ir import Builder, ElementsAttr, Operation, Value
from tfx_opt.rewrite.greedy import apply_rules
from tfx_opt.rewrite.rule_set import RuleSet


def settle_casts(function: Operation, target: Target) -> None:
    """Ops that stayed in floating point get their unrounded operands back, and quantized ones constants of integers."""
    for cast in function.walk(target.dequantize):
        if (real := _before_volatile_casts(cast.operands[0], target)).type is cast.result.type and is_real(real):
            cast.replace_with(real)
    erase_unused(function)
    store_constants(function, target, _quantized_constant)
    for cast in function.walk(target.quantize):
        cast.remove_attr(VOLATILE)


def erase_unused(function: Operation) -> None:
    """This also brings the constants to the top."""
    apply_rules(function, RuleSet())


def _before_volatile_casts(value: Value, target: Target) -> Value:
    while (cast := value.defined_by(target.quantize)) and VOLATILE in cast.attributes:
        value = cast.operands[0]
    return value


def _quantized_constant(cast: Operation, stored: ElementsAttr) -> Value:
    floats = cast.operands[0].op
    assert floats is not None
    return Builder.before(floats)("stablehlo.constant", type=cast.result.type, value=stored)
