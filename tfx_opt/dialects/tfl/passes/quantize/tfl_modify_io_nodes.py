from __future__ import annotations

from collections.abc import Mapping

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.quant.marks import noted_range
from tfx_opt.dialects.quant.parameters import Scheme, type_for_range
from tfx_opt.dialects.quant.types import UniformType
from tfx_opt.dialects.tf.ops.tf_saved_model import exported_names
from tfx_opt.dialects.tfl.transforms.quantization.target import PortType
from tfx_opt.ir import F32, Attribute, Builder, IntegerType, Operation, TensorType, Type, Value
from tfx_opt.pipeline import function_pass
from tfx_opt.pipeline.errors import PipelineError


@function_pass("tfl-modify-io-nodes")
def modify_io_nodes(function: Func, *, test_io_types: tuple[PortType, ...] = ("float32", "float32")) -> None:
    """Let a quantized model take and give integers. `test-io-types` is the type of its inputs, then of its outputs.

    An input changes if only `tfl.quantize` reads it, and an output if `tfl.dequantize` gives it. That op goes, or
    comes to convert between int8 and uint8. Any other float one changes if it has the attribute `quant.range`, a
    tensor of its least and greatest value. Only entry functions change: `@main`, signatures, and those with
    `tf.entry_function`.
    """
    if len(test_io_types) != 2:
        raise PipelineError("test-io-types takes two types, that of the inputs and that of the outputs: int8,uint8")
    inputs, outputs = test_io_types
    is_entry = function.symbol == "main" or "tf.entry_function" in function.attributes or exported_names(function)
    if not is_entry or inputs == outputs == "float32":
        return
    if len(function.regions[0].blocks) > 1:
        raise function.error("must be a single block for its inputs and outputs to change")
    if inputs != "float32":
        for argument, attributes in zip(function.arguments, function.argument_attrs()):
            _take_integers(argument, inputs)
            if type := _type_by_range(argument, attributes, inputs):
                _dequantize_argument(function, argument, type)
    if outputs != "float32":
        end = function.body.terminator
        _give_integers(end, outputs)
        for position, attributes in enumerate(function.result_attrs()):
            if type := _type_by_range(result := end.operands[position], attributes, outputs):
                end.set_operand(position, Builder.before(end)("tfl.quantize", result, type=type, qtype=type))
    function.update_type()


def _stored_as(type: Type, name: PortType) -> Type | None:
    """The type that holds the same real numbers in such integers, if one does."""
    element = type.element
    if not isinstance(element, UniformType) or element.storage.width != 8 or element.axis is not None:
        return None
    is_unsigned = name == "uint8"
    if element.storage.is_unsigned == is_unsigned:
        return type
    offset = 128 if is_unsigned else -128
    storage = IntegerType(8, "ui" if is_unsigned else "i")
    return TensorType(
        type.shape, UniformType(storage, element.expressed, element.scales, (element.zero_points[0] + offset,))
    )


def _type_by_range(port: Value, attributes: Mapping[str, Attribute], name: PortType) -> Type | None:
    if port.type.element is not F32 or not (range := noted_range(attributes)):
        return None
    return TensorType(port.type.shape, type_for_range(*range, Scheme(signed=name == "int8", float_scale=True)))


def _dequantize_argument(function: Func, argument: Value, type: Type) -> None:
    if argument.is_used:
        real = Builder(function.body, function.body.first, function.location)("tfl.dequantize", argument)
        argument.replace_uses(real, where=lambda user: user is not real.op)
    argument.set_type(type)


def _take_integers(argument: Value, name: PortType) -> None:
    users = argument.users
    if argument.type.element is not F32 or not users or any(user.name != "tfl.quantize" for user in users):
        return
    if len({user.result.type for user in users}) > 1 or not (type := _stored_as(users[0].result.type, name)):
        return
    argument.set_type(TensorType(argument.type.shape, type.element))
    for user in users:
        if user.result.type is argument.type:
            user.replace_with(argument)


def _give_integers(end: Operation, name: PortType) -> None:
    for position, value in enumerate(end.operands):
        if not (dequantize := value.defined_by("tfl.dequantize")):
            continue
        source = dequantize.operands[0]
        if not (type := _stored_as(source.type, name)):
            continue
        if type is not source.type:
            source = Builder.before(dequantize)("tfl.quantize", source, type=type, qtype=type)
        end.set_operand(position, source)
        if not dequantize.is_used:
            dequantize.erase()
