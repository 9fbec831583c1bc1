from __future__ import annotations

from collections.abc import Iterable

from tfx_opt.analysis.cache import analysis_of
from tfx_opt.analysis.calls import CallGraph
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func
from tfx_opt.ir import Operation, SymbolRefAttr, SymbolTable
from tfx_opt.ir.spec import SYMBOL_TABLE
from tfx_opt.ir.symbols import map_references, references_of, set_visibility, symbol_uses
from tfx_opt.pipeline import module_pass

MOST_NEW_OPS = 5_000_000


@module_pass("tf-guarantee-all-funcs-one-use")
def give_each_user_a_copy(module: Module) -> None:
    """Copy functions until no two ops refer to the same one, so that each can be specialised for its user.

    Recursion is an error, because the copying would never end. So is a need for more than 5 million new ops,
    which a few dozen functions reach if each calls the next twice.
    """
    graph = analysis_of(module, CallGraph)
    if recursive := graph.recursive_functions():
        names = ", ".join([f"@{function.symbol}" for function in recursive])
        raise module.plain_error(f"A recursive call graph cannot be transformed to one use for all functions: {names}")
    if _count_new_ops(module, graph) > MOST_NEW_OPS:
        raise module.plain_error(f"a copy of each function for each of its users takes over {MOST_NEW_OPS:,} new ops")
    if any(len(graph.users(function)) > 1 for function in graph.functions):
        _Copier(module).run()


def _count_new_ops(module: Module, graph: CallGraph) -> int:
    instances: dict[Operation | None, int] = {}
    for function in reversed(graph.bottom_up()):
        needed = sum(instances.get(module.body.ancestor_of(user), 1) for user in graph.users(function))
        instances[function] = min(max(needed, 1), MOST_NEW_OPS + 2)
    copied = [function for function in graph.functions if instances[function] > 1]
    return sum((instances[function] - 1) * len(list(function.walk())) for function in copied)


class _Copier:
    """Works in rounds, since a copy adds users to the functions that it refers to. A round reads only the new ones."""

    def __init__(self, module: Module) -> None:
        self._table = SymbolTable(module)
        self._unread = module.body.ops
        self._positions: dict[Operation, int] = {}
        self._users: dict[Func, list[Operation]] = {}

    def run(self) -> None:
        while shared := self._read_new_symbols():
            for function in shared:
                first, *others = sorted(self._users[function], key=self._positions.__getitem__)
                self._users[function] = [first]
                for user in others:
                    self._redirect_to_copy(user, function)

    def _read_new_symbols(self) -> list[Func]:
        """The functions that now have several users, in the module's order."""
        used: set[Func] = set()
        for symbol in self._unread:
            for op in _in_mlir_order(symbol):
                self._positions[op] = len(self._positions)
            uses = [*[(symbol, reference) for reference in references_of(symbol)], *_uses_inside(symbol)]
            for user, name in dict.fromkeys((user, reference.name) for user, reference in uses):
                if isinstance(function := self._table.get(name), Func):
                    self._users.setdefault(function, []).append(user)
                    used.add(function)
        self._unread = []
        shared = [function for function in used if len(self._users[function]) > 1]
        return sorted(shared, key=self._positions.__getitem__)

    def _redirect_to_copy(self, user: Operation, function: Func) -> None:
        copy = function.clone()
        set_visibility(copy, "private")
        old, new = SymbolRefAttr(function.symbol), SymbolRefAttr(self._table.insert(copy))
        map_references(user, lambda reference: new if reference is old else reference)
        self._users[copy] = [user]
        self._unread.append(copy)


def _uses_inside(symbol: Operation) -> Iterable[tuple[Operation, SymbolRefAttr]]:
    return () if SYMBOL_TABLE in symbol.spec.traits else symbol_uses(symbol)


def _in_mlir_order(symbol: Operation) -> list[Operation]:
    """The order in which MLIR meets users, which decides who keeps the original: a region, then its last op's."""
    order, regions = [symbol], list(symbol.regions)
    while regions:
        ops = [op for block in regions.pop().blocks for op in block.ops]
        order += ops
        regions += [region for op in ops for region in op.regions]
    return order
