"""Why one node must run before another."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TypedDict

from tfx_opt.analysis.nodes import Place, describe, place_of
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.analysis.aliases import UNKNOWN
from tfx_opt.dialects.tf.analysis.side_effects import SideEffects
from tfx_opt.dialects.tf.ops.tf_executor import CONTROL, Graph
from tfx_opt.ir import Operation
from tfx_opt.rewrite.regions import used_values


class Link(TypedDict):
    """`kind` is "data", "control" or "resource", or "nesting" for a step into or out of a region."""

    before: Place
    after: Place
    kind: str
    reason: str


class Explanation(TypedDict):
    ordered: bool
    """Whether the first node must run before the second."""
    verdict: str
    chain: list[Link]
    """The shortest chain. If the order is the other way round, it is the chain for that."""


def explain(module: Operation, first: Operation, second: Operation) -> Explanation:
    a, b = describe(place_of(first)), describe(place_of(second))
    if first.contains(second) or second.contains(first):
        return {"ordered": False, "verdict": f"{a} and {b} are one node, or one is inside the other", "chain": []}
    if first.enclosing(Func) is not second.enclosing(Func):
        verdict = f"nothing orders {a} and {b} directly: they are in different functions, so ask about the calls"
        return {"ordered": False, "verdict": verdict, "chain": []}
    effects = SideEffects(module)
    if chain := _chain(effects, first, second):
        return {"ordered": True, "verdict": f"{a} must run before {b}", "chain": chain}
    if chain := _chain(effects, second, first):
        return {"ordered": False, "verdict": f"it is the other way round: {b} must run before {a}", "chain": chain}
    race = next((f"; they may race, as {conflict}" for conflict in _conflicts(effects, first, second)), "")
    return {"ordered": False, "verdict": f"nothing orders {a} and {b}{race}", "chain": []}


def _chain(effects: SideEffects, first: Operation, second: Operation) -> list[Link]:
    """Search where the two meet: in the innermost region that holds both."""
    regions = [op.block.region for op in (second, *second.ancestors()) if op.block and op.block.region]
    region = next(region for region in regions if region.contains(first))

    def lift(op: Operation | None) -> Operation | None:
        while op is not None and (op.block is None or op.block.region is not region):
            op = op.parent
        return op

    start, end = lift(first), lift(second)
    assert start is not None and end is not None
    onward: dict[Operation, tuple[Operation, str, str]] = {}
    pending = [end]
    for op in pending:
        for source, kind, reason in _waits_for(effects, op):
            if (earlier := lift(source)) is not None and earlier is not end and earlier not in onward:
                onward[earlier] = op, kind, reason
                pending.append(earlier)
    if start not in onward:
        return []
    chain = [_link(first, start, "nesting", "is inside")] if start is not first else []
    while start is not end:
        chain.append(_link(start, *onward[start]))
        start = onward[start][0]
    return chain + ([_link(end, second, "nesting", "holds")] if end is not second else [])


def _waits_for(effects: SideEffects, op: Operation) -> Iterator[tuple[Operation | None, str, str]]:
    for value in used_values(op):
        if value.type is CONTROL:
            yield value.op, "control", "control edge"
        else:
            yield value.op, "data", f"result {value.index}, a {value.type}"
    if not isinstance(op.parent, Graph):  # In a graph, only edges give an order.
        for earlier in effects.predecessors(op):
            yield earlier, "resource", str(effects.reasons(earlier, op)[0])


def _conflicts(effects: SideEffects, first: Operation, second: Operation) -> Iterator[str]:
    for ours in effects.accesses(first):
        for theirs in effects.accesses(second):
            is_shared = ours.resource == theirs.resource or UNKNOWN in (ours.resource, theirs.resource)
            if is_shared and (ours.writes or theirs.writes):
                yield f"the first {ours} and the second {theirs}"


def _link(before: Operation, after: Operation, kind: str, reason: str) -> Link:
    return {"before": place_of(before), "after": place_of(after), "kind": kind, "reason": reason}
