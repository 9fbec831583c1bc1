"""Run-time values as the ops with regions and functions need them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np

from tfx_opt.interpreter.errors import RunError, kernel_failure
from tfx_opt.interpreter.missing import MaybeValue, Missing, present
from tfx_opt.ir import FunctionType, Operation, Value
from tfx_opt.ir.storage import is_reference
from tfx_opt.kernels import KernelError
from tfx_opt.kernels.values import RunValue, Variable, dereference, has_type, type_of

Environment: TypeAlias = dict[Value, MaybeValue]
"""The values of one call of a function."""


def conform(op: Operation, value: MaybeValue, target: Value) -> MaybeValue:
    """`value` as `op` hands it to `target`, whose type it must have."""
    if isinstance(value, Missing):
        return value
    try:
        if isinstance(value, Variable) and not is_reference(target.type):
            value = dereference(value)
        if isinstance(target.type, FunctionType) or has_type(value, target.type):
            return value
    except KernelError as error:
        raise kernel_failure(op, error) from None
    role = "result" if target.op else "argument"
    raise RunError(op, f"gives '{type_of(value)}' to {role} #{target.index}, of type '{target.type}'")


def conform_all(op: Operation, values: Sequence[MaybeValue], targets: Sequence[Value]) -> list[MaybeValue]:
    if len(values) != len(targets):
        raise RunError(op, f"passes on {len(values)} values where {len(targets)} are expected")
    return [conform(op, value, target) for value, target in zip(values, targets)]


def _read(op: Operation, value: MaybeValue) -> RunValue:
    try:
        return dereference(present(value))
    except KernelError as error:
        raise kernel_failure(op, error) from None


def truth(op: Operation, condition: MaybeValue) -> bool:
    value = _read(op, condition)
    if not isinstance(value, np.ndarray):
        raise RunError(op, "needs a tensor as a condition, but got a handle")
    try:
        return op.spec.owner.is_true(value)
    except ValueError:
        raise RunError(op, f"needs a condition with one element, but got '{type_of(value)}'") from None


def scalar(op: Operation, value: MaybeValue, role: str) -> int:
    value = _read(op, value)
    if not isinstance(value, np.ndarray) or value.size != 1 or value.dtype.kind not in "biu":
        raise RunError(op, f"needs {role} with one element, but got '{type_of(value)}'")
    return int(value.item())
