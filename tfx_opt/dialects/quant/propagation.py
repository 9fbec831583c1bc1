"""Spreads quantized types from the values that have casts to those that need one, in a few sweeps over the ops."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from tfx_opt.dialects.quant.constants import extremes, real_constant
from tfx_opt.dialects.quant.parameters import (
    Scheme,
    covers,
    range_of,
    type_for_bias,
    type_for_constant,
    with_scales,
)
from tfx_opt.dialects.quant.plan import Plan
from tfx_opt.dialects.quant.statistics import type_for_activation
from tfx_opt.dialects.quant.target import Bias, Quantization, Target, is_real
from tfx_opt.dialects.quant.types import UniformType
from tfx_opt.ir import Builder, Operation, Value
from tfx_opt.ir.hazards import take_hazard

_LARGEST_BIAS = (2**31 - 1) // 2
"""As stored. The products need the other half of the sum's range."""


class Settings(NamedTuple):
    activations: Scheme = Scheme()
    per_channel: bool = True
    types_constants: bool = True
    """Whether a constant that nothing else gives a type gets one from its own range."""
    fixes_results: bool = True
    """Whether a result gets the type that its kernel fixes."""
    follows_first_operand: bool = False
    """Whether a same-scale op whose result has no range takes that of its first operand, if hazards are on."""


def quantizable_ops(function: Operation, target: Target) -> dict[Operation, Quantization]:
    return {op: how for op in target.ops_in(function) if (how := target.quantization_of(op))}


def propagate(ops: Mapping[Operation, Quantization], target: Target, settings: Settings) -> None:
    """Put a pair of casts on each operand and result of `ops` whose type follows from its values or its neighbours."""
    plan = Plan(target)
    for op, how in ops.items():
        if settings.types_constants and not how.same_scale:
            _type_constants(op, how, plan, settings)
        if settings.fixes_results and how.fixed_result and (fixed := how.fixed_result(settings.activations)):
            for result in filter(is_real, op.results):
                plan.give(result, fixed)
    same_scale = [(op, how) for op, how in ops.items() if how.same_scale]
    unsettled = [(op, how) for op, how in reversed(same_scale) if not _spread_backward(op, how, plan)]
    for op, how in reversed(unsettled):
        _spread_forward(op, how, plan, settings)
    for op, how in ops.items():
        if how.bias:
            _type_bias(op, how, how.bias, plan, settings)
    plan.carry_out()


def _type_constants(op: Operation, how: Quantization, plan: Plan, settings: Settings) -> None:
    for index, operand in enumerate(op.operands):
        values = real_constant(operand)
        if values is None or (how.bias and index == how.bias.operand):
            continue
        scheme, type = settings.activations, None
        if index in how.weights:
            axis = how.weights[index] if settings.per_channel and scheme.signed else None
            if axis is None or axis < values.ndim:
                type = type_for_constant(values, scheme._replace(bits=8, narrow=True, symmetric=scheme.signed), axis)
        elif scheme.bits <= 8:
            type = type_for_constant(values, scheme)
        elif np.isfinite(ends := extremes(values)).all():
            type = type_for_activation(*ends, scheme)
        if type:
            plan.demand(op, index, type)


def _spread_backward(op: Operation, how: Quantization, plan: Plan) -> bool:
    """From the results, if they agree. Return whether that settles the op."""
    types = {plan.type_of(result) for result in op.results if is_real(result) and result.is_used}
    type = types.pop() if len(types) == 1 else None
    if type is None or type.axis is not None or how.blends:
        return False
    _settle(op, how, type, plan)
    return True


def _spread_forward(op: Operation, how: Quantization, plan: Plan, settings: Settings) -> None:
    operands = list(filter(is_real, op.operands))
    types = [type for operand in operands if (type := plan.type_of(operand))]
    if not types or any(type.axis is not None or type.storage is not types[0].storage for type in types):
        return
    type = _widest(types)
    if settings.follows_first_operand and type is not types[0]:
        is_clipped = take_hazard(op, f"the operands of '{op.name}' are clipped to the range of the first")
        type = types[0] if is_clipped else type
    others = [real_constant(operand) for operand in operands if plan.type_of(operand) is None]
    if not all(values is None or covers(type, *extremes(values)) for values in others):
        return
    change = f"an operand of '{op.name}' whose range is unknown is clipped to that of another"
    if all(values is not None for values in others) or take_hazard(op, change):
        _settle(op, how, type, plan)


def _widest(types: list[UniformType]) -> UniformType:
    """One of the types that holds the values of all, or else a new one."""
    distinct = list(dict.fromkeys(types))
    if len(distinct) == 1:
        return distinct[0]
    lows, highs = zip(*map(range_of, distinct))
    low, high, storage = min(lows), max(highs), distinct[0].storage
    wide_enough = (type for type in distinct if covers(type, low, high))
    return next(wide_enough, None) or type_for_activation(low, high, Scheme(storage.width, not storage.is_unsigned))


def _settle(op: Operation, how: Quantization, type: UniformType, plan: Plan) -> None:
    for index, operand in enumerate(op.operands):
        own = plan.type_of(operand)
        is_rescaled_by_op = own is not None and own.storage is type.storage is how.rescales_in
        if is_real(operand) and own is not type and not is_rescaled_by_op and _can_hold(operand):
            plan.demand(op, index, type)
    for result in filter(is_real, op.results):
        plan.give(result, type)


def _can_hold(operand: Value) -> bool:
    values = real_constant(operand)
    return values is None or not np.isnan(extremes(values)[0])


def _type_bias(op: Operation, how: Quantization, bias: Bias, plan: Plan, settings: Settings) -> None:
    if bias.operand >= len(op.operands) or not is_real(value := op.operands[bias.operand]) or plan.type_of(value):
        return
    factors = [type for index in bias.factors if (type := plan.type_at(op, index))]
    if len(factors) != len(bias.factors):
        return
    last_axis = max((value.type.rank or 0) - 1, 0)
    if type := type_for_bias(factors, last_axis, float_scale=settings.activations.float_scale):
        plan.demand(op, bias.operand, _widen_to_hold_bias(op, how, bias, type, plan))


def _widen_to_hold_bias(op: Operation, how: Quantization, bias: Bias, type: UniformType, plan: Plan) -> UniformType:
    """Where a bias would overflow, make the steps of the weights larger, and so its own. Return its type."""
    input_index, weights_index = sorted(bias.factors, key=lambda index: index in how.weights)
    weights, values = op.operands[weights_index], real_constant(op.operands[bias.operand])
    input_type, weights_type = plan.type_at(op, input_index), plan.type_at(op, weights_index)
    if values is None or real_constant(weights) is None or input_type is None or weights_type is None:
        return type
    if input_type.axis is not None or input_type.storage.width != 8:
        return type
    sizes = np.abs(values.astype(np.float64)).reshape(-1)
    needed = (sizes.max(keepdims=True) if type.axis is None else sizes) / _LARGEST_BIAS
    if needed.size != len(type.scales) or not (overflows := needed > type.scales).any():
        return type
    scales = np.where(overflows, needed / input_type.scales[0], weights_type.scales)
    if not (scales <= type.expressed.format.positive_range[1]).all():
        return type
    assert weights.op is not None
    if weights.use_count > 1:  # They are other weights now, which follow those that they were made from.
        op.set_operand(weights_index, Builder.after(weights.op).insert(weights.op.clone()).result)
    plan.demand(op, weights_index, with_scales(weights_type, scales))
    return with_scales(type, np.where(overflows, needed, type.scales))
