"""Whether TFLite has a kernel for a new op, and if not, why, in a user's words."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.dialects.tfl.ops.constraints import type_constraint
from tfx_opt.dialects.tfl.ops.table import facts_of
from tfx_opt.dialects.tfl.rules.legalize.limits import LIMITS
from tfx_opt.dialects.tfl.verifiers.conditions import RULES
from tfx_opt.ir import DiagnosticError, Operation, Value
from tfx_opt.rewrite.expressions import Decline

_SPELLINGS = {"index": "i32, i64", "i1": "bool", "c64": "complex<f32>", "c128": "complex<f64>"}
_SPELLINGS |= {f"u{width}": f"ui{width}" for width in (8, 16, 32, 64)}


def require_kernel(op: Operation) -> None:
    """What `tfl-runtime-verify` checks, and the limits that it does not know."""
    if op.spec.dialect == "tfl" and not op.name.startswith("tfl.pseudo_"):
        facts = facts_of(op.name)
        _require_types(op, "take", op.operand_groups(), facts.get("runtime_in", ()))
        _require_types(op, "give", op.result_groups(), facts.get("runtime_out", ()))
        require_valid(op)
        _require_conditions(op, "runtime_checks")
        for limit in LIMITS.of(op.name):
            if need := limit(op):
                raise Decline(f"{_builtin(op)} needs {need}")


def require_valid(op: Operation) -> None:
    """What the verifier checks, beyond the op's signature."""
    _require_conditions(op, "checks")
    try:
        for verify in filter(None, (op.spec.verify_types, op.spec.verify)):
            verify(op)
    except DiagnosticError as error:
        raise Decline(f"{_builtin(op)} would be invalid: {error.diagnostics[0].message.partition(' op ')[2]}") from None


def _require_types(op: Operation, verb: str, groups: list[Sequence[Value]], allowed: Sequence[str]) -> None:
    for group, names in zip(groups, allowed):
        for value in group:
            if not type_constraint(names).accepts(value.type):
                plain = [_SPELLINGS.get(name, name) for name in names.split() if name[0] != "q"]
                only = f", only {', '.join(plain)}" if plain else ""
                raise Decline(f"{_builtin(op)} does not {verb} {_element_name(value)}{only}")


def _require_conditions(op: Operation, kind: str) -> None:
    for says, rule, *arguments in facts_of(op.name).get(kind, ()):
        if not RULES[rule](op, *arguments):
            given = ", ".join(map(str, op.operand_types))
            raise Decline(f"{_builtin(op)} requires that {says}, but would get {given}")


def _builtin(op: Operation) -> str:
    return f"TFLite's {op.name.removeprefix('tfl.').upper()}"


def _element_name(value: Value) -> str:
    name = str(value.type.element).removeprefix("!tf_type.")
    return _SPELLINGS.get(name, name)
