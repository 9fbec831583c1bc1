"""Conditions that the checks of many ops share."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.analysis.constants import constant_ints
from tfx_opt.dialects.tf.ops.tf_type import are_cast_compatible
from tfx_opt.ir import DYNAMIC, DiagnosticError, Operation, Type, Value


def require_rank(op: Operation, value: Value, rank: int, message: str) -> None:
    """An unranked tensor may have any rank."""
    if value.type.rank not in (None, rank):
        raise op.error(message)


def require_rank_at_least(op: Operation, value: Value, rank: int, message: str) -> None:
    if value.type.rank is not None and value.type.rank < rank:
        raise op.error(message)


def require_rank_at_most(op: Operation, value: Value, rank: int, message: str) -> None:
    if (value.type.rank or 0) > rank:
        raise op.error(message)


def size_of(value: Value, axis: int) -> int:
    """A dimension, or `DYNAMIC` if the value has no such dimension."""
    shape = value.type.shape
    return shape[axis] if shape is not None and -len(shape) <= axis < len(shape) else DYNAMIC


def differ(left: int, right: int) -> bool:
    """Whether two sizes are both known, and not equal."""
    return left != right and DYNAMIC not in (left, right)


def constant_int(value: Value) -> int | None:
    """The first element of an integer constant."""
    values = constant_ints(value)
    return values[0] if values else None


def inference_failure(op: Operation, cause: DiagnosticError) -> DiagnosticError:
    """An op that computes its own result types reports the cause, and then that it could not."""
    return DiagnosticError(*cause.diagnostics, *op.error("failed to infer returned types").diagnostics)


def require_results(op: Operation, inferred: Sequence[Type]) -> None:
    if not all(map(are_cast_compatible, inferred, op.result_types)):
        raise result_mismatch(op, inferred)


def result_mismatch(op: Operation, inferred: Sequence[Type]) -> DiagnosticError:
    ours, theirs = [", ".join([f"'{type}'" for type in types]) for types in (inferred, op.result_types)]
    problem = f"inferred type(s) {ours} are incompatible with return type(s) of operation {theirs}"
    return inference_failure(op, op.error(problem))
