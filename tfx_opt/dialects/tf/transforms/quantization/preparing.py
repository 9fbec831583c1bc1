"""Chooses the quantized types of a `tf` function, and states each as a pair of casts."""

from __future__ import annotations

from tfx_opt.dialects.quant import statistics
from tfx_opt.dialects.quant.constants import real_constant
from tfx_opt.dialects.quant.parameters import Scheme, type_for_constant
from tfx_opt.dialects.quant.propagation import Settings, propagate, quantizable_ops
from tfx_opt.dialects.quant.sharing import share_scales
from tfx_opt.dialects.quant.target import VOLATILE, Target, build_after, is_real, uniform_type_of
from tfx_opt.dialects.tf.transforms.quantization.target import QUANTIZE
from tfx_opt.ir import Builder, DenseElementsAttr, Operation
from tfx_opt.rewrite.greedy import apply_rules
from tfx_opt.rewrite.rule_set import RuleSet

_MERGING = RuleSet()


def type_values(function: Operation, target: Target, *, per_channel: bool, is_measured: bool = True) -> None:
    """For static ranges. Where they were measured, neighbours share a scale if that clips nothing."""
    scheme = Scheme()
    statistics.drop_useless_statistics(function)
    if is_measured:
        statistics.prefer_casts_to_statistics(function, target)
    ops = quantizable_ops(function, target)
    types = {stats: statistics.type_for_statistics(stats, scheme) for stats in statistics.statistics_in(function)}
    if is_measured:
        types = share_scales(ops, types, (), scheme, target)
    statistics.statistics_to_casts(types, target)
    propagate(ops, target, Settings(scheme, per_channel, follows_first_operand=True))
    apply_rules(function, _MERGING)


def type_weights(function: Operation, target: Target, *, per_channel: bool) -> None:
    """For the methods that need no ranges."""
    for op, how in quantizable_ops(function, target).items():
        for index, axis in how.weights.items():
            type_constant(op, index, axis if per_channel else None, target)
    apply_rules(function, RuleSet())


def type_constant(op: Operation, index: int, axis: int | None, target: Target) -> None:
    """Have the op read an operand as int8 weights, if it is a finite constant."""
    weights = op.operands[index]
    values = real_constant(weights)
    if values is not None and (axis is None or axis < values.ndim) and (type := type_for_constant(values, axis=axis)):
        op.set_operand(index, target.round_trip(build_after(weights), weights, type, volatile=False))


def use_arith_constants(function: Operation) -> None:
    """TensorFlow's quantizer works on these."""
    for constant in function.walk("tf.Const"):
        value = constant.attributes["value"]
        if isinstance(value, DenseElementsAttr) and value.type is constant.result.type:
            constant.replace_with(Builder.before(constant)("arith.constant", like=constant, value=value))
    apply_rules(function, RuleSet())


@_MERGING(QUANTIZE)
def round_once(cast: Operation, build: Builder) -> bool:
    """Changing the scale of what the quantizer itself has just rounded would round twice."""
    first = cast.operands[0].defined_by(QUANTIZE)
    if not (first and VOLATILE in first.attributes and is_real(first.operands[0]) and uniform_type_of(cast.result)):
        return False
    cast.set_operand(0, first.operands[0])
    cast.set_attr(VOLATILE, first.attributes[VOLATILE])
    return True
