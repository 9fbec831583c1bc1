"""Lowers `chlo` to StableHLO. The functions are written from their definitions, and each polynomial is fitted here."""

from __future__ import annotations

from tfx_opt.dialects.hlo.rules.building.drafts import RUN, Run, setting
from tfx_opt.dialects.hlo.rules.chlo import broadcasting, elementary, gamma, other_ops, special  # noqa: F401
from tfx_opt.dialects.hlo.rules.chlo.conversion import LOWER_CHLO
from tfx_opt.ir import Operation


def lower_chlo(root: Operation, *, imitate: bool = False) -> None:
    """Lower the `chlo` ops inside `root` that a rule can. `imitate` finds dynamic sizes with ops of `shape`."""
    with setting(RUN, Run(imitate)):
        LOWER_CHLO.apply(root, sweep=False)


def require_lowered(root: Operation, *, imitate: bool = False) -> None:
    """The same, and an op that stays is an error."""
    lower_chlo(root, imitate=imitate)
    for op in root.walk():
        if op.spec.dialect == "chlo":
            with setting(RUN, Run(imitate)):
                reasons = LOWER_CHLO.why_not(op) or ["there is no rule for it"]
            raise op.plain_error(f"failed to legalize operation '{op.name}': {reasons[0]}")
