"""The conversion to which the other files here add their rules."""

from __future__ import annotations

from collections.abc import Callable

from tfx_opt.dialects.hlo.rules.building import lowers
from tfx_opt.dialects.hlo.rules.building.conversion import Legalization
from tfx_opt.rewrite.conversion import Function

LOWER_CHLO = Legalization(legal=["stablehlo", "shape", "tensor"], illegal=["chlo"], partial=True)


def lowers_chlo(*names: str) -> Callable[[Function], Function]:
    return lowers(*[f"chlo.{name}" for name in names], any_operand=True, into=LOWER_CHLO)
