"""Makes an op work on quantized values, in place of the casts around it."""

from __future__ import annotations

from tfx_opt.dialects.quant.target import Quantization, Target, is_real, uniform_type_of, with_element
from tfx_opt.ir import Builder, Operation, Type, Value
from tfx_opt.ir.types import shapes_are_compatible


def quantized_twin(op: Operation, how: Quantization, target: Target) -> Operation | None:
    """A copy with quantized types, if each real operand and result has a cast. Erase it or put it in place."""
    operands: list[Value] = []
    for operand in op.operands:
        source = target.source_of(operand) if is_real(operand) else operand
        if source is None or not shapes_are_compatible(source.type.shape, operand.type.shape):
            return None
        operands.append(source)
    types = [_result_type(result, operands, how, target) for result in op.results]
    if None in types or (operands == op.operands and types == op.result_types):
        return None
    twin = op.clone()
    twin.set_operands(operands)
    for result, type in zip(twin.results, filter(None, types)):
        result.set_type(type)
    return twin


def put_in_place(twin: Operation, op: Operation, target: Target) -> None:
    """The twin follows the op, and takes over its users. The op is left for the caller to erase."""
    Builder.after(op).insert(twin)
    for old, new in zip(op.results, twin.results):
        if old.type is new.type:
            old.replace_uses(new)
        elif (sink := target.sink_of(old)) and sink.op:
            sink.op.replace_with(new)


def cancel_casts(function: Operation, target: Target) -> None:
    """Erase each cast that gives back the quantized value that its operand was made from."""
    for cast in function.walk(target.quantize):
        source = target.source_of(cast.operands[0])
        if source and source.type is cast.result.type:
            cast.replace_with(source)


def _result_type(result: Value, operands: list[Value], how: Quantization, target: Target) -> Type | None:
    if not is_real(result) or how.keeps_float_results:
        return result.type
    if sink := target.sink_of(result):
        return sink.type
    shared = next(filter(None, map(uniform_type_of, operands)), None) if how.same_scale else None
    return with_element(result.type, shared) if shared and not result.is_used else None
