"""Dropping the mark that lets the variables of a loop change their shapes."""

from __future__ import annotations

from tfx_opt.ir import Operation
from tfx_opt.ir.interfaces import Loop


def drop_shape_invariants(root: Operation) -> None:
    for op in root.walk():
        if op.interface(Loop):
            op.remove_attr("shape_invariant")
