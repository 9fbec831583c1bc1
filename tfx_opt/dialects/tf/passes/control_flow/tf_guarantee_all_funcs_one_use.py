from __future__ import annotations

from tfx_opt.analysis.cache import analysis_of
from tfx_opt.analysis.calls import CallGraph
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func
from tfx_opt.ir import Operation, SymbolRefAttr, SymbolTable
from tfx_opt.ir.symbols import map_references, set_visibility
from tfx_opt.pipeline import module_pass


@module_pass("tf-guarantee-all-funcs-one-use")
def give_each_user_a_copy(module: Module) -> None:
    """Copy functions until no two ops refer to the same one, so that each can be specialised for its user.

    Recursion is an error, because the copying would never end.
    """
    graph = analysis_of(module, CallGraph)
    if recursive := graph.recursive_functions():
        names = ", ".join([f"@{function.symbol}" for function in recursive])
        raise module.plain_error(f"A recursive call graph cannot be transformed to one use for all functions: {names}")
    table = SymbolTable(module)
    # A copy adds users to the functions that it refers to, so each round may call for another.
    while shared := [function for function in graph.functions if len(graph.users(function)) > 1]:
        position = _positions(module)
        for function in shared:
            for user in sorted(graph.users(function), key=position.__getitem__)[1:]:
                _redirect_to_copy(user, function, table)
        graph = CallGraph(module)


def _positions(module: Module) -> dict[Operation, int]:
    """The order in which MLIR meets users, which decides who keeps the original: a region, then its last op's."""
    order: list[Operation] = []
    for symbol in module.body.ops:
        order.append(symbol)
        regions = list(symbol.regions)
        while regions:
            ops = [op for block in regions.pop().blocks for op in block.ops]
            order += ops
            regions += [region for op in ops for region in op.regions]
    return {op: position for position, op in enumerate(order)}


def _redirect_to_copy(user: Operation, function: Func, table: SymbolTable) -> None:
    copy = function.clone()
    set_visibility(copy, "private")
    old, new = SymbolRefAttr(function.symbol), SymbolRefAttr(table.insert(copy))
    map_references(user, lambda reference: new if reference is old else reference)
