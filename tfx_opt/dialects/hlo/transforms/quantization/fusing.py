"""Makes the ops that only move elements work on integers, next to an op that does."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from tfx_opt.dialects.quant.fusion import put_in_place, quantized_twin
from tfx_opt.dialects.quant.target import Target, is_real, uniform_type_of, with_element
from tfx_opt.ir import Operation


def quantize_neighbours(quantized: Iterable[Operation], target: Target) -> None:
    """Of the same-scale ops with casts on all sides, those that are connected to one of `quantized`."""
    pending = list(quantized)
    while pending:
        for op in list(_neighbours(pending.pop(), target)):
            if op.block is not None and (twin := _same_scale_twin(op, target)):
                put_in_place(twin, op, target)
                op.erase()
                pending.append(twin)


def _neighbours(op: Operation, target: Target) -> Iterator[Operation]:
    """The ops on the far side of the casts around it."""
    for operand in op.operands:
        if (cast := operand.defined_by(target.quantize)) and (producer := cast.operands[0].op):
            yield producer
    for user in op.users:
        if user.name == target.dequantize:
            yield from user.users


def _same_scale_twin(op: Operation, target: Target) -> Operation | None:
    how = target.quantization_of(op)
    if how is None or not how.same_scale or not is_real(op.result):
        return None
    sides = [target.sink_of(op.result), *[target.source_of(each) for each in op.operands if is_real(each)]]
    types = {uniform_type_of(side) if side else None for side in sides}
    type = types.pop()
    if types or type is None or type.axis is not None:
        return None
    twin = quantized_twin(op, how, target)
    for region in twin.regions if twin else ():
        for value in (*region.entry.arguments, *[result for inner in region.entry for result in inner.results]):
            value.set_type(with_element(value.type, type))
    return twin
