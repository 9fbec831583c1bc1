"""A `stablehlo.composite` means what its decomposition does."""

from __future__ import annotations

from tfx_opt.ir import Builder, Operation


def call_decomposition(composite: Operation) -> None:
    """Replace the op with a call."""
    callee = {"callee": composite.attributes["decomposition"]}
    composite.replace_with(
        Builder.before(composite).op("func.call", composite.operands, composite.result_types, callee)
    )
