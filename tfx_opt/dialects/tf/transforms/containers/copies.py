"""Copies of functions, made for the containers that they are given."""

from __future__ import annotations

from collections.abc import Collection

from tfx_opt.analysis.calls import CallGraph
from tfx_opt.dialects.func import Func
from tfx_opt.ir import SymbolTable
from tfx_opt.ir.attribute_access import SYMBOL_NAME
from tfx_opt.ir.hazards import take_hazard
from tfx_opt.ir.symbols import rename_references, set_visibility, visibility


class Copies:
    """An original stays as it is until `retire_originals`, as another user may pass it something else."""

    def __init__(self, table: SymbolTable, suffix: str) -> None:
        self._table = table
        self._suffix = suffix
        self._first: dict[Func, Func] = {}

    def make(self, function: Func) -> Func:
        copy = function.clone()
        copy.set_attr(SYMBOL_NAME, function.symbol + self._suffix)
        set_visibility(copy, "private")
        self._table.insert(copy)
        self._first.setdefault(function, copy)
        return copy

    def retire_originals(self, branches: Collection[Func]) -> None:
        """Where nothing uses an original any more, its first copy takes its name and place.

        A public one stays, unless it is among `branches`.
        """
        if not self._first:
            return
        spare = {
            function
            for function in self._first
            if not function.is_public
            or (function in branches and take_hazard(function, "the signature of this public function changes"))
        }
        graph = CallGraph(self._table.op)
        needed = set(graph.reachable_from([function for function in graph.functions if function not in spare]))
        retired = {old: new for old, new in self._first.items() if old not in needed}
        rename_references(self._table.op, {new.symbol: old.symbol for old, new in retired.items()})
        for original, copy in retired.items():
            copy.move_before(original)
            copy.set_attr(SYMBOL_NAME, original.symbol)
            set_visibility(copy, visibility(original))
            original.erase()
