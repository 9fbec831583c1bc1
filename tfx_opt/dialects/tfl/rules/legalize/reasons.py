"""Why a `tf` op is left after the conversion."""

from __future__ import annotations

from tfx_opt.dialects.tfl.rules.legalize import tables
from tfx_opt.dialects.tfl.rules.legalize.legalizer import LEGALIZE
from tfx_opt.dialects.tfl.rules.legalize.runtime import require_kernel
from tfx_opt.dialects.tfl.rules.legalize.variables import VARIABLES, is_foreign_use
from tfx_opt.ir import Operation
from tfx_opt.ir.hazards import avoiding_hazards


def why_not_legal(op: Operation) -> str:
    """What keeps the op from being a builtin: that there is none, or a type, a rank, or an operand that varies."""
    if tables.is_table_op(op):
        return tables.obstacle(op) or "another op on tables has none, and TFLite cannot share a table with it"
    if VARIABLES.rules_for(op.name):
        reasons = VARIABLES.why_not(op)
        return reasons[0] if reasons else "another op on variables has none, and TFLite cannot share a variable with it"
    if is_foreign_use(op):
        return "TFLite can only read and assign a variable"
    with avoiding_hazards():
        reasons = LEGALIZE.why_not(op, require_kernel)
    return reasons[0] if reasons else "it appeared only after tfl-legalize-tf had run"
