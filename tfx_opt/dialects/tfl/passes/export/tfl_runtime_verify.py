from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tfl.ops.constraints import type_constraint
from tfx_opt.dialects.tfl.ops.table import facts_of
from tfx_opt.dialects.tfl.verifiers.conditions import check_conditions
from tfx_opt.ir import Diagnostic, DiagnosticError, Operation, Value
from tfx_opt.ir.signature import check_types
from tfx_opt.ir.spec import Port
from tfx_opt.pipeline import function_pass


@function_pass("tfl-runtime-verify")
def runtime_verify(function: Func) -> None:
    """Report each `tfl` op that TFLite's runtime has no kernel for, given its element types and ranks.

    Such an op is valid IR, since a later pass may still lower it. Nothing is changed.
    """
    errors: list[Diagnostic] = []
    for op in function.walk():
        # A constant is only a buffer, of any type.
        if op.spec.dialect == "tfl" and op.spec.registered and not op.name.startswith("tfl.pseudo_"):
            try:
                _check(op)
            except DiagnosticError as error:
                errors += error.diagnostics
    if errors:
        raise DiagnosticError(*errors)


def _check(op: Operation) -> None:
    facts = facts_of(op.name)
    _check_side(op, "operand", op.spec.operands, op.operand_groups(), facts.get("runtime_in", ()))
    _check_side(op, "result", op.spec.results, op.result_groups(), facts.get("runtime_out", ()))
    check_conditions(facts.get("runtime_checks", ()), op)


def _check_side(
    op: Operation, noun: str, ports: Sequence[Port], groups: list[Sequence[Value]], allowed: Sequence[str]
) -> None:
    narrowed = [port._replace(constraint=type_constraint(types)) for port, types in zip(ports, allowed)]
    check_types(op, noun, narrowed, groups)
