"""Says where shape inference must leave a value's type alone, because an op ties it to some other type."""

from __future__ import annotations

from tfx_opt.dialects.hlo.ops.table import short_name
from tfx_opt.ir import DiagnosticError, Operation, Type, Value


def would_be_invalid(user: Operation, operand: Value, type: Type) -> bool:
    """Any other op that an exact type makes invalid could never have run, and the verifier is left to say so."""
    if short_name(user) in ("composite", "optimization_barrier"):
        return True
    if short_name(user) not in ("return", "while", "custom_call"):
        return False
    tied = user.parent if short_name(user) == "return" else user
    if tied is None:
        return False
    old = operand.type
    operand.set_type(type)
    try:
        for check in filter(None, (tied.spec.verify_types, tied.spec.verify)):
            check(tied)
    except DiagnosticError:
        return True
    finally:
        operand.set_type(old)
    return False
