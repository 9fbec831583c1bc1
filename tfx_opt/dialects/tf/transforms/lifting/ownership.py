"""Gives an op functions of its own, so that their signatures can change."""

from __future__ import annotations

from collections import Counter

from tfx_opt.analysis.calls import branches_of
from tfx_opt.dialects.func import Func
from tfx_opt.ir import Operation, SymbolRefAttr, SymbolTables
from tfx_opt.ir.interfaces import ControlFlow
from tfx_opt.ir.symbols import set_visibility, symbol_uses


class Functions:
    """The functions of a module, with a count of the references to each."""

    def __init__(self, module: Operation) -> None:
        self.symbols = SymbolTables()
        self._module = module
        self._counts: Counter[str] | None = None

    def copy(self, function: Func, suffix: str) -> Func:
        """A private copy, at the end of the module."""
        counts = self._reference_counts()
        copy = function.clone()
        copy.set_attr("sym_name", function.symbol + suffix)
        set_visibility(copy, "private")
        self.symbols.of(function.parent or self._module).insert(copy)
        counts.update([reference.name for _, reference in symbol_uses(copy)])
        return copy

    def own_branches(self, op: Operation) -> list[Func]:
        """The functions of a branch or a loop, after copying those that have other uses."""
        counts, owned = self._reference_counts(), []
        for function in branches_of(op, self.symbols):
            if counts[function.symbol] > 1:
                counts[function.symbol] -= 1
                function = self.copy(function, "_lifted")
                counts[function.symbol] = 1
            owned.append(function)
        if control_flow := op.interface(ControlFlow):
            control_flow.set_references([SymbolRefAttr(function.symbol) for function in owned])
        return owned

    def _reference_counts(self) -> Counter[str]:
        if self._counts is None:
            self._counts = Counter([reference.name for _, reference in symbol_uses(self._module)])
        return self._counts
