"""Replaces ops that have casts on all sides by quantized ones, and can keep the originals to check them against."""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import NamedTuple

from tfx_opt.analysis.effects import is_effect_free
from tfx_opt.dialects.quant.constants import real_constant
from tfx_opt.dialects.quant.fusion import cancel_casts, put_in_place, quantized_twin
from tfx_opt.dialects.quant.target import uniform_type_of
from tfx_opt.dialects.tfl.transforms.quantization.exactness import steering_ops
from tfx_opt.dialects.tfl.transforms.quantization.limits import has_kernel
from tfx_opt.dialects.tfl.transforms.quantization.target import DEQUANTIZE, LITE, QUANTIZE
from tfx_opt.ir import F32, Builder, FloatAttr, Operation, Value
from tfx_opt.ir.locations import NameLoc, own_node_names


class Verification(NamedTuple):
    """How each quantized result is compared with a float one as the model runs."""

    tolerance: float
    log_if_failed: bool
    whole_model: bool
    """Whether the float ops read one another's results, so that errors add up, and not the quantized ones."""


def blocked_by(ops: Collection[str], nodes: Collection[str]) -> Callable[[Operation], bool]:
    """The test whether an op has one of these names, or stands for one of these nodes."""
    op_names, node_names = frozenset(ops), frozenset(nodes)

    def is_blocked(op: Operation) -> bool:
        if op.name in op_names or (isinstance(op.location, NameLoc) and op.location.name in node_names):
            return True
        return bool(node_names) and not node_names.isdisjoint(own_node_names(op.location))

    return is_blocked


def quantize_ops(
    function: Operation, is_blocked: Callable[[Operation], bool], verification: Verification | None = None
) -> None:
    cancel_casts(function, LITE)
    in_float: dict[Value, Value] = {}
    ops = LITE.ops_in(function)
    steering = steering_ops(ops)
    for op in ops:
        if op.block is None:
            continue
        if twin := None if op in steering or is_blocked(op) else _runnable_twin(op):
            put_in_place(twin, op, LITE)
            if verification and not op.regions:
                _verify_against(op, twin, verification, in_float)
            else:
                op.erase()
        elif in_float and not in_float.keys().isdisjoint(op.operands):
            _continue_in_float(op, in_float)


def _runnable_twin(op: Operation) -> Operation | None:
    how = LITE.quantization_of(op)
    twin = how and quantized_twin(op, how, LITE)
    if how and twin and not has_kernel(twin, how):
        twin.erase()
        return None
    return twin


def _verify_against(op: Operation, twin: Operation, verification: Verification, in_float: dict[Value, Value]) -> None:
    op.set_operands([in_float.get(operand) or _unrounded(operand) for operand in op.operands])
    tolerance = FloatAttr(F32.format.encode(verification.tolerance), F32)
    for reference, result in zip(op.results, twin.results):
        if reference.type is not result.type and uniform_type_of(result):
            Builder.after(twin)(
                "tfl.NumericVerify",
                result,
                reference,
                type=reference.type,
                tolerance=tolerance,
                log_if_failed=verification.log_if_failed,
            )
            if verification.whole_model:
                in_float[result] = reference


def _unrounded(value: Value) -> Value:
    """The constant behind a pair of casts; any other value as it is."""
    source = LITE.source_of(value)
    cast = source and source.defined_by(QUANTIZE)
    return cast.operands[0] if cast and real_constant(cast.operands[0]) is not None else value


def _continue_in_float(op: Operation, in_float: dict[Value, Value]) -> None:
    """Extend the float model over an op that is not quantized."""
    if op.name in (QUANTIZE, DEQUANTIZE):
        in_float[op.result] = in_float[op.operands[0]]
    elif op.results and not op.regions and is_effect_free(op) and not any(map(uniform_type_of, op.operands)):
        Builder.before(op).insert(op.clone(in_float))
