"""Inlines every call, since a function may be called with other sizes each time."""

from __future__ import annotations

from tfx_opt.analysis.calls import CallGraph, callee_of
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.hlo.transforms.composites import call_decomposition
from tfx_opt.ir import Operation
from tfx_opt.rewrite.inlining import can_inline, inline_call

MAX_INLINED_OPS = 1_000_000


def flatten(module: Module, main: Func) -> None:
    """What cannot be inlined stays a call."""
    for composite in module.walk("stablehlo.composite"):
        call_decomposition(composite)
    graph = CallGraph(module)
    if recursive := graph.recursive_functions():
        raise recursive[0].plain_error(f"@{recursive[0].symbol} calls itself, so its sizes cannot be fixed")
    reached = set(graph.reachable_from([main]))
    calls = {function: _calls_in(function, graph) for function in graph.bottom_up() if function in reached}
    sizes: dict[Func, int] = {}
    for function, made in calls.items():
        sizes[function] = len(list(function.walk())) + sum([sizes[callee] for _, callee in made])
    if sizes[main] > MAX_INLINED_OPS:
        raise main.plain_error(f"with its calls inlined, @{main.symbol} passes the limit of {MAX_INLINED_OPS} ops")
    for made in calls.values():
        for call, callee in made:
            if can_inline(call, callee, copy=True):
                inline_call(call, callee, copy=True)


def _calls_in(function: Func, graph: CallGraph) -> list[tuple[Operation, Func]]:
    return [(call, callee) for call in function.walk("func.call") if (callee := callee_of(call, graph.symbols))]


def drop_unreached(module: Module, main: Func) -> None:
    graph = CallGraph(module)
    reached = set(graph.reachable_from([main]))
    for function in graph.functions:
        if function not in reached:
            function.erase()
