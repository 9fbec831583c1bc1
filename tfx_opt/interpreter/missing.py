"""Values that could not be had. They travel like any other, and stop a run only where something needs them."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypeAlias

from tfx_opt.analysis.effects import is_dead_if_unused, may_have_side_effects
from tfx_opt.interpreter.errors import RunError
from tfx_opt.ir import Operation
from tfx_opt.ir.spec import STATEFUL
from tfx_opt.ir.storage import is_handle, is_reference
from tfx_opt.kernels.values import RunValue


@dataclass(frozen=True, slots=True)
class Missing:
    """In place of an input that was not fed, or of the result of an op that could not run."""

    error: RunError


MaybeValue: TypeAlias = RunValue | Missing


def present(value: MaybeValue) -> RunValue:
    if isinstance(value, Missing):
        raise value.error
    return value


def matters_only_for_results(op: Operation) -> bool:
    """An op that nothing is known of counts too, if it has results and is given no variable."""
    if not op.results or any(map(is_reference, op.operand_types)):
        return False
    if is_dead_if_unused(op) or not may_have_side_effects(op):
        return True
    is_unknown = not op.spec.registered and STATEFUL not in op.spec.traits
    return is_unknown and not op.regions and not any(map(is_handle, op.operand_types))
