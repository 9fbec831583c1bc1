"""The ops with which a definition computes on quantized tensors."""

from __future__ import annotations

import math

from tfx_opt.analysis.constants import constant_of
from tfx_opt.dialects.quant.types import UniformType
from tfx_opt.dialects.tfr import BUILD_LIST, CALL, CAST
from tfx_opt.dialects.tfr.dialect import ATTR, TENSOR, is_tensor
from tfx_opt.dialects.tfr.values import build_attribute, tensor_behind, tensors_behind, wrap_constant
from tfx_opt.ir import (
    F32,
    FALSE,
    I1,
    I32,
    I64,
    Builder,
    DenseElementsAttr,
    FloatAttr,
    IntegerAttr,
    Operation,
    StringAttr,
    SymbolRefAttr,
    TensorType,
    Type,
    TypeAttr,
    Value,
)
from tfx_opt.rewrite.registry import canonical

_ACTIVATIONS = {"NONE": (-math.inf, math.inf), "RELU": (0, math.inf), "RELU6": (0, 6), "RELU_N1_TO_1": (-1, 1)}
_LOWEST, _HIGHEST = -128, 127


@canonical("tfr.quant_raw_data")
def take_raw_data(op: Operation, build: Builder) -> Value | None:
    """The stored integers are the tensor itself, from before it was given a quantized type."""

    def raw(value: Value) -> Value:
        tensor = tensor_behind(value)
        cast = tensor.defined_by(CAST) if tensor else None
        return cast.operands[0] if cast and cast.operands[0].type is value.type else value

    source = op.operands[0]
    if tensors_behind(source) is None:
        return None
    if items := source.defined_by(BUILD_LIST):
        return build(BUILD_LIST, *map(raw, items.operands), type=source.type)
    return raw(source)


@canonical("tfr.quant_qparam")
def take_parameters(op: Operation, build: Builder) -> list[Value] | None:
    tensor = tensor_behind(op.operands[0])
    if tensor is None or not isinstance(type := tensor.type.element, UniformType):
        return None
    shape = () if type.axis is None else (len(type.scales),)
    scales = DenseElementsAttr.of(TensorType(shape, F32), type.scales)
    zero_points = DenseElementsAttr.of(TensorType(shape, I32), type.zero_points)
    return [wrap_constant(build, value, result.type) for value, result in zip((scales, zero_points), op.results)]


@canonical("tfr.quant_scale_factor")
def compute_scale_factor(op: Operation, build: Builder) -> Value | None:
    """The input's scale times the filter's, over the output's."""
    output = constant_of(op.operands[0])
    match [constant_of(tensor) for tensor in tensors_behind(op.operands[1]) or ()]:
        case [DenseElementsAttr() as input, DenseElementsAttr() as filter] if isinstance(output, FloatAttr):
            if input.size != 1 or {input.type.element, filter.type.element} != {F32} or not output.value:
                return None
            factors = [input.stored_values()[0] * scale / output.value for scale in filter.stored_values()]
            return wrap_constant(build, DenseElementsAttr.of(filter.type, factors), op.result.type)
    return None


@canonical("tfr.quant_rescale")
def rescale_in_floats(op: Operation, build: Builder) -> Value | None:
    """round(input * scale) + zero point, as `i32`."""
    input, scale, zero_point = op.operands
    constant = constant_of(zero_point)
    if not isinstance(constant, IntegerAttr) or not is_tensor(op.result.type) or zero_point.op is None:
        return None

    def call(name: str, *arguments: Value, type: Type = TENSOR) -> Value:
        return build(CALL, *arguments, type=type, callee=SymbolRefAttr(f"tf__{name}"))

    def cast(value: Value, element: Type, type: Type = TENSOR) -> Value:
        attributes = build_attribute(build, TypeAttr(element), ATTR), build_attribute(build, FALSE, I1)
        return call("cast", value, *attributes, type=type)

    offset = wrap_constant(Builder.before(zero_point.op), DenseElementsAttr.of(TensorType((), I64), [constant.value]))
    rounded = call("round", call("mul", cast(input, F32), scale))
    return cast(call("add", rounded, cast(offset, F32)), I32, op.result.type)


def compute_activation_range(op: Operation, build: Builder) -> list[Value] | None:
    """The `i8` values between which an activation's results lie."""
    match list(map(constant_of, op.operands)):
        case [StringAttr() as name, FloatAttr() as scale, IntegerAttr() as zero_point]:
            if name.value not in _ACTIVATIONS or not 0 < scale.value < math.inf:
                return None
            bounds = []
            for bound, result in zip(_ACTIVATIONS[name.value], op.results):
                steps = bound if math.isinf(bound) else math.copysign(math.floor(abs(bound) / scale.value + 0.5), bound)
                stored = IntegerAttr(int(min(max(zero_point.value + steps, _LOWEST), _HIGHEST)), I32)
                bounds.append(build("tfr.constant_tensor", build_attribute(build, stored, I32), type=result.type))
            return bounds
    return None
