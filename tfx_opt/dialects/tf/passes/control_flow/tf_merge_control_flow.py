from __future__ import annotations

from itertools import pairwise

from tfx_opt.analysis.cache import analysis_of
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.tf.analysis.side_effects import SideEffects
from tfx_opt.dialects.tf.transforms.wrapping import CLUSTER, region_of
from tfx_opt.ir import AttributeLike, Builder, Operation, Value
from tfx_opt.pipeline import module_pass
from tfx_opt.rewrite.regions import captures_of, substitute, used_values

_NAMES = ("_then_func_name", "_else_func_name")


@module_pass("tf-merge-control-flow")
def merge_control_flow(module: Module) -> None:
    """Merge the `tf.IfRegion`s of a cluster that have the same predicate, so that the host hears of it only once.

    Two are kept apart if an op between them must run after the first and before the second.
    """
    for cluster in module.walk(CLUSTER, post_order=True):
        by_predicate: dict[Value, list[Operation]] = {}
        for op in cluster.walk("tf.IfRegion", post_order=True):
            by_predicate.setdefault(op.operands[0], []).append(op)
        if candidates := [ifs for ifs in by_predicate.values() if len(ifs) > 1]:
            order = _Order(analysis_of(module, SideEffects), cluster)
            for ifs in candidates:
                while ifs:
                    run, dependents = _longest_run(ifs, order)
                    del ifs[: len(run)]
                    if len(run) > 1:
                        order.replace(run, _merge(run, dependents))


class _Order:
    """What each op must wait for. It stays true as ifs are merged."""

    def __init__(self, effects: SideEffects, cluster: Operation) -> None:
        self._predecessors = {op: effects.predecessors(op) for op in cluster.body.walk()}
        self._merged_into: dict[Operation, Operation] = {}

    def before(self, op: Operation) -> list[Operation | None]:
        earlier = [self._merged_into.get(other, other) for other in self._predecessors.get(op, ())]
        return [*earlier, *[value.op for value in used_values(op)]]

    def replace(self, ifs: list[Operation], merged: Operation) -> None:
        self._predecessors[merged] = [other for op in ifs for other in self._predecessors[op]]
        self._merged_into.update(dict.fromkeys(ifs, merged))


def _longest_run(ifs: list[Operation], order: _Order) -> tuple[list[Operation], list[Operation]]:
    """The leading ifs that can be merged, and the ops between them that depend on one of them."""
    run = {ifs[0]: None}
    dependents: dict[Operation, None] = {}
    for previous, candidate in pairwise(ifs):
        if candidate.block is not previous.block or not _put_behind(candidate, previous, order):
            break
        count, op = len(dependents), previous.next
        while op is not None and op is not candidate:
            if any(other in run or other in dependents for other in order.before(op)):
                dependents[op] = None
            op = op.next
        if any(other in dependents for other in order.before(candidate)) or _nests_use_of(run, candidate):
            return list(run), list(dependents)[:count]
        run[candidate] = None
    return list(run), list(dependents)


def _put_behind(op: Operation, other: Operation, order: _Order) -> bool:
    """An earlier merge may have moved `other` past `op`. Restore their order, if nothing in between waits for `op`."""
    if op.is_before(other):
        between = op
        while between is not other and between.next is not None:
            between = between.next
            if op in order.before(between):
                return False
        op.move_after(other)
    return True


def _nests_use_of(run: dict[Operation, None], candidate: Operation) -> bool:
    """TensorFlow does not merge through a use inside further control flow."""
    nested = [op for region in candidate.regions for op in region.entry if op.regions and op.is_used]
    return any(value.op in run for op in nested for value in captures_of(op.regions))


def _merge(ifs: list[Operation], dependents: list[Operation]) -> Operation:
    """Replace the ifs with one in the place of the last, and move their dependents behind it."""
    first = ifs[0]
    branches = [_concatenate(ifs, side) for side in range(len(first.regions))]
    kept = [result for op in ifs for result in op.results if result.is_used]
    regions = [
        region_of(ops, [yielded[value] for value in kept], first.location, "tf.Yield") for ops, yielded in branches
    ]
    attributes: dict[str, AttributeLike] = {name: value for name, value in first.attributes.items() if name in _NAMES}
    attributes["is_stateless"] = all(op.get_flag("is_stateless") for op in ifs)
    build = Builder.before(ifs[-1])
    merged = build.op(first.name, first.operands, (), attributes, regions=regions, location=first.location)
    merged.set_results(kept)
    for op in dependents:
        build.insert(op)
    for op in ifs:
        op.erase()
    return merged


def _concatenate(ifs: list[Operation], side: int) -> tuple[list[Operation], dict[Value, Value]]:
    """The ops of one branch of all the ifs, and the value that this branch gives each of their results."""
    ops: list[Operation] = []
    yielded: dict[Value, Value] = {}
    for op in ifs:
        branch = op.regions[side].entry
        substitute(branch.walk(), yielded)
        ops += branch.without_terminator()
        yielded.update(zip(op.results, branch.terminator.operands))
    return ops, yielded
