"""Gives quantized types to the calls that have casts around them, and runs the ops between such calls on int8."""

from __future__ import annotations

from collections.abc import Callable

from tfx_opt.dialects.quant.fusion import cancel_casts, put_in_place, quantized_twin
from tfx_opt.dialects.quant.propagation import quantizable_ops
from tfx_opt.dialects.quant.target import Quantization, Target, uniform_type_of, with_element
from tfx_opt.dialects.tf.transforms.casts import cast_to
from tfx_opt.dialects.tf.transforms.quantization.layers import is_int8
from tfx_opt.dialects.tf.transforms.quantization.target import AVERAGE_POOL, CALL, REINTERPRET
from tfx_opt.ir import F32, Builder, Operation, Value
from tfx_opt.ir.types import I8

Accepts = Callable[[Operation], bool]
"""Says whether a call can run with the types that it has been given."""


def fuse_weights(function: Operation, target: Target, accepts: Accepts) -> None:
    """Have calls take quantized weights, and floats otherwise."""
    for call, how in quantizable_ops(function, target).items():
        for index in how.weights:
            weights = call.operands[index]
            call.set_operand(index, target.source_of(weights) or weights)
            if not accepts(call):
                call.set_operand(index, weights)


def fuse_calls(function: Operation, target: Target, accepts: Accepts, *, float_results: bool = False) -> None:
    """With `float_results`, also those whose result has no cast, or has other uses."""
    cancel_casts(function, target)
    for call, how in quantizable_ops(function, target).items():
        if call.name == CALL:
            is_fused = _fuse(call, how, target, accepts)
            if float_results and not is_fused:
                _fuse(call, how._replace(keeps_float_results=True), target, accepts)


def fuse_movers(function: Operation, target: Target, *, beside_calls_only: bool) -> None:
    """Run the ops that share a scale with their operands on the stored values."""
    waiting = [(op, how) for op, how in quantizable_ops(function, target).items() if how.same_scale]
    moved: list[Operation] = []
    while True:
        for op, how in waiting:
            if not beside_calls_only or _has_quantized_neighbour(op, target):
                moved += filter(None, [_fuse(op, how, target, _has_one_type)])
        left = [(op, how) for op, how in reversed(waiting) if op.block is not None]
        if len(left) == len(waiting):
            break
        waiting = left
    for op in moved:
        _run_on_stored_values(op)


def _fuse(op: Operation, how: Quantization, target: Target, accepts: Accepts) -> Operation | None:
    twin = quantized_twin(op, how, target)
    if twin is None:
        return None
    if not accepts(twin):
        twin.erase()
        return None
    put_in_place(twin, op, target)
    op.erase()
    return twin


def _has_quantized_neighbour(op: Operation, target: Target) -> bool:
    before = [source.op for source in map(target.source_of, op.operands) if source and source.op]
    after = [user for sink in map(target.sink_of, op.results) if sink for user in sink.users]
    return any(neighbour.spec.dialect == "tf" for neighbour in (*before, *after))


def _has_one_type(op: Operation) -> bool:
    type = uniform_type_of(op.result)
    is_shared = set(filter(None, map(uniform_type_of, op.operands))) == {type}
    return type is not None and is_shared and is_int8(type) and type.axis is None


def _run_on_stored_values(op: Operation) -> None:
    """An average has no integer kernel, so it is taken in floats and rounded."""
    is_average, quantized = op.name == AVERAGE_POOL, op.result.type
    build = Builder.before(op)

    def read(operand: Value) -> Value:
        stored = build(REINTERPRET, operand, type=with_element(operand.type, I8))
        return cast_to(build, stored, with_element(operand.type, F32)) if is_average else stored

    op.set_operands([read(operand) if uniform_type_of(operand) else operand for operand in op.operands])
    uses, build = op.result.uses, Builder.after(op)
    op.result.set_type(with_element(quantized, F32 if is_average else I8))
    stored = cast_to(build, build("tf.Round", op.result), with_element(quantized, I8)) if is_average else op.result
    result = build(REINTERPRET, stored, type=quantized)
    for user, index in uses:
        user.set_operand(index, result)
