"""Moves each spot of StableHLO ops into a function, which a `tf.XlaCallModule` calls."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Sequence
from typing import NamedTuple

from tfx_opt.analysis.constants import constant_of
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.hlo.transforms.call_module import ORIGINAL_ENTRY, build_call
from tfx_opt.dialects.hlo.transforms.quantization.methods import METHOD, Method
from tfx_opt.dialects.hlo.transforms.quantization.products import GATHER, PRODUCTS
from tfx_opt.dialects.hlo.transforms.quantization.spots import ADD, spot_from
from tfx_opt.dialects.quant.lifting import FULLY_QUANTIZABLE, TRAIT, Lifter, functions_to_lift_from
from tfx_opt.dialects.quant.marks import is_kept_float
from tfx_opt.dialects.quant.target import is_real, uniform_type_of
from tfx_opt.ir import Builder, Operation, Value

MethodFor = Callable[[Operation], Method | None]
"""Chooses the method of a spot by its main op: a product, a gather or a sum."""


class _Found(NamedTuple):
    name: str
    main: Operation
    inputs: Sequence[Value]


def lift_spots(module: Operation, method_for: MethodFor) -> None:
    lifter = Lifter(module, _build_call)
    for function in functions_to_lift_from(module):
        ops = [op for block in function.regions[0].blocks for op in block.ops if _can_lift(op)]
        spots = _spots_by_last_op(ops)
        for last in sorted(spots, key=_positions(function).__getitem__, reverse=True):
            name, main, inputs = spots[last]
            method = method_for(main)
            _, call = lifter.lift(_ops_between(inputs, last), inputs, f"composite_{name}_fn")
            if method:
                call.set_attr(METHOD, method.spell())


def _positions(function: Func) -> dict[Operation, int]:
    return {op: position for position, op in enumerate(function.walk())}


def _can_lift(op: Operation) -> bool:
    if is_kept_float(op):
        return False
    if op.name == GATHER:
        return not uniform_type_of(op.result)
    return op.name in (*PRODUCTS, ADD) and all(map(is_real, (*op.operands, *op.results)))


def _spots_by_last_op(ops: Sequence[Operation]) -> dict[Operation, _Found]:
    fused = [spot_from(op, is_bias=constant_of) for op in ops if op.name in PRODUCTS]
    found = {spot.last: _Found(spot.name, spot.product, spot.inputs) for spot in fused}
    taken = {op for spot in fused for op in (spot.product, spot.addition)}
    for op in ops:
        if op not in taken:
            found[op] = _Found(op.name.removeprefix("stablehlo."), op, list(op.operands))
    return found


def _ops_between(inputs: Sequence[Value], last: Operation) -> list[Operation]:
    """In TensorFlow's order: the farther an op is from the last, the earlier it comes."""
    seen, pending = [], deque([last])
    while pending:
        op = pending.popleft()
        seen.append(op)
        pending += [each.op for each in op.operands if each.op and each not in inputs]
    return list(dict.fromkeys(reversed(seen)))


def _build_call(build: Builder, function: Func, inputs: Sequence[Value]) -> Operation:
    call = build_call(build, function, inputs)
    call.set_attr(ORIGINAL_ENTRY, function.symbol)
    call.set_attr(TRAIT, FULLY_QUANTIZABLE)
    return call
