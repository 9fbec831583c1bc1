"""Why a `tf` op is left after the conversion."""

from __future__ import annotations

from tfx_opt.dialects.tfl.rules.legalize.legalizer import LEGALIZE
from tfx_opt.dialects.tfl.rules.legalize.runtime import require_kernel
from tfx_opt.ir import Operation


def why_not_legal(op: Operation) -> str:
    """What keeps the op from being a builtin: that there is none, or a type, a rank, or an operand that varies."""
    reasons = LEGALIZE.why_not(op, require_kernel)
    if reasons is None:
        return "it appeared only after tfl-legalize-tf had run"
    return reasons[0] if reasons else "it is not an op of TensorFlow's"
