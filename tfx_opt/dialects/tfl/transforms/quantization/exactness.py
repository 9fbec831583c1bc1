"""Finds the float ops whose results steer a model, so that rounding them would do more than add an error."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.analysis.constants import constant_of
from tfx_opt.analysis.effects import is_effect_free
from tfx_opt.dialects.quant.marks import STATS
from tfx_opt.dialects.quant.target import is_real
from tfx_opt.dialects.tfl.transforms.quantization.target import DEQUANTIZE, QUANTIZE
from tfx_opt.ir import Operation, Value

_READ_SHAPES = ("tfl.shape", "tfl.rank")


def steering_ops(ops: Sequence[Operation]) -> set[Operation]:
    found = _arithmetic_on_sizes(ops)
    for op in ops:
        if op.name == "tfl.while":
            found |= _ops_that_end(op)
    return found


def _arithmetic_on_sizes(ops: Sequence[Operation]) -> set[Operation]:
    """Such as the size to which a picture is scaled. Calibration may have seen only one."""
    sizes: set[Value] = set()
    constants: set[Value] = set()
    found = set()
    for op in ops:
        if op.name in _READ_SHAPES:
            sizes.update(op.results)
        elif not op.results or op.regions or op.name in ("tfl.fill", "tfl.broadcast_to", "tfl.tile"):
            continue  # The last three make data of a size, which is no size itself.
        elif constant_of(op.results[0]) or (op.name in (QUANTIZE, DEQUANTIZE, STATS) and op.operands[0] in constants):
            constants.update(op.results)
        elif not sizes.isdisjoint(op.operands) and all(each in sizes or each in constants for each in op.operands):
            sizes.update(op.results)
            found.add(op)
    return found


def _ops_that_end(loop: Operation) -> set[Operation]:
    """A step smaller than a scale would never reach its bound. That is no danger if integers also end the loop."""
    found: set[Operation] = set()
    for test in _conjuncts(loop.body.terminator.operands[0]):
        deciding = _ops_behind(test, loop)
        if not any(is_real(value) for op in deciding for value in op.operands):
            return set()
        found |= deciding
    return found


def _conjuncts(flag: Value) -> list[Value]:
    pending, tests = [flag], {}
    while pending:
        if (value := pending.pop()) not in tests:
            tests[value] = both = value.defined_by("tfl.logical_and")
            pending += both.operands if both else ()
    return [value for value, both in tests.items() if both is None]


def _ops_behind(value: Value, loop: Operation) -> set[Operation]:
    """The ops in the loop on which a value depends, in this turn or an earlier one."""
    condition, body = [region.entry for region in loop.regions]
    found: set[Operation] = set()
    pending, seen = [value], set()
    while pending:
        if (value := pending.pop()) in seen:
            continue
        seen.add(value)
        op = value.op
        if op is None and value.block in (condition, body):
            pending += body.terminator.operands[value.index : value.index + 1]
        elif op is not None and op not in found and op.name not in _READ_SHAPES and loop.contains(op):
            if is_real(value) and not op.regions and not is_effect_free(op):  # Any op may have written it.
                return set(loop.walk())
            for inner in op.walk():
                found.add(inner)
                pending += inner.operands
    return found
