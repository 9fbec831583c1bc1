"""Makes the quantized form of a function that holds a spot."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.hlo.transforms.quantization.casts import erase_unused
from tfx_opt.dialects.hlo.transforms.quantization.products import GATHER, PRODUCTS, can_multiply_by, type_of_sums
from tfx_opt.dialects.hlo.transforms.quantization.spots import ADD, Spot, spot_from
from tfx_opt.dialects.hlo.transforms.quantization.target import PROGRAM
from tfx_opt.dialects.quant.parameters import range_of
from tfx_opt.dialects.quant.target import uniform_type_of, with_element
from tfx_opt.dialects.quant.types import UniformType
from tfx_opt.ir import Builder, Operation, Type, Value


def with_quantized_weights(function: Func, weights: Type) -> Func | None:
    """A copy whose second argument has this type, if only a product reads that."""
    if len(function.arguments) < 2 or not isinstance(weights.element, UniformType):
        return None
    uses = function.arguments[1].uses
    if not all(op.name in PRODUCTS and index == 1 and can_multiply_by(op, weights.element) for op, index in uses):
        return None
    copy = function.clone()
    copy.arguments[1].set_type(weights)
    copy.update_type()
    return copy


def with_quantized_types(function: Func, inputs: Sequence[Type], output: UniformType) -> Func | None:
    """A copy that computes on integers. None if the function holds no spot, or the types do not suit it."""
    if len(function.regions[0].blocks) != 1 or len(function.type.results) != 1 or output.axis is not None:
        return None
    copy = function.clone()
    end = copy.body.terminator
    product = next((op for op in copy.body if op.name in PRODUCTS), None)
    spot = product and spot_from(product, is_bias=lambda value: value.op is None)
    for argument, type in zip(copy.arguments, inputs):
        argument.set_type(type)
    result = _quantize_spot(copy, spot, output) if spot else _quantize_lone_op(copy, output)
    if result is None:
        copy.erase()
        return None
    if result.type.element is not output:
        result = PROGRAM.build_quantize(Builder.before(end), result, output)
    end.set_operand(0, result)
    copy.update_type()
    erase_unused(copy)
    return copy


def _quantize_lone_op(function: Func, output: UniformType) -> Value | None:
    *ops, end = function.body.ops
    if len(ops) != 1 or ops[0].name not in (GATHER, ADD) or end.operands[0].op is not ops[0]:
        return None
    op = ops[0]
    types = [uniform_type_of(each) for each in (op.operands if op.name == ADD else op.operands[:1])]
    if not all(type and type.axis is None and type.storage is output.storage for type in types):
        return None
    _retype(op.result, output if op.name == ADD else op.operands[0].type.element)
    return op.result


def _quantize_spot(function: Func, spot: Spot, output: UniformType) -> Value | None:
    """Return what is to be given the `output` type."""
    if spot.inputs != list(function.arguments) or function.body.terminator.operands[0] is not spot.last.result:
        return None
    input, weights = map(uniform_type_of, spot.product.operands)
    sums = input and weights and type_of_sums(spot.product, input, weights)
    if sums is None or any(argument.use_count != 1 for argument in function.arguments):
        return None
    _retype(spot.product.result, sums)
    if spot.addition and spot.bias:
        bias = uniform_type_of(spot.bias)
        if bias is None or bias.storage is not sums.storage or len(bias.scales) != len(sums.scales):
            return None
        for value in (*spot.addition.operands, spot.addition.result):
            if value not in (spot.bias, spot.product.result):
                _retype(value, sums if value.op is spot.addition else _along(bias, sums.axis))
    if spot.activation is None or spot.bounds is None or clips_to(output, spot.bounds):
        return spot.sums
    _apply_to_floats(spot.activation, spot.sums)
    return spot.activation.result


def clips_to(type: UniformType, bounds: tuple[float, float]) -> bool:
    """Whether the type holds nothing outside the bounds, so that quantizing does all that an activation would."""
    low, high = range_of(type)
    return low >= bounds[0] and high <= bounds[1] + max(type.scales) / 2


def _apply_to_floats(activation: Operation, sums: Value) -> None:
    real = PROGRAM.build_dequantize(Builder.before(activation), sums)
    sums.replace_uses(real, lambda user: user is activation)


def _along(type: UniformType, axis: int | None) -> UniformType:
    return UniformType(type.storage, type.expressed, type.scales, type.zero_points, axis, type.limits)


def _retype(value: Value, element: Type) -> None:
    value.set_type(with_element(value.type, element))
