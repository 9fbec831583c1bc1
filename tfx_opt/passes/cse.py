from __future__ import annotations

from collections.abc import Hashable

from tfx_opt.analysis.callee_effects import hidden_change, hidden_effect, warn_if_change_is_erased, warn_of_pure_call
from tfx_opt.analysis.effects import is_effect_free, is_trivially_dead, may_write, only_reads
from tfx_opt.ir import UNKNOWN_LOC, Block, Operation, Region, Value, erase_all
from tfx_opt.ir.attribute_access import Attributes
from tfx_opt.ir.dominance import dominator_tree
from tfx_opt.ir.spec import ASSUMED_PURE, COMMUTATIVE, FEED, GRAPH_REGIONS, ISOLATED, TERMINATOR
from tfx_opt.pipeline import any_op_pass
from tfx_opt.rewrite.constant_pool import is_elided
from tfx_opt.rewrite.lost_uses import LostUses

Known = dict[Hashable, Operation]
"""The ops that dominate the current point, by what they compute. The newest are last."""


@any_op_pass("cse")
def eliminate_common_subexpressions(root: Operation) -> None:
    """Replace each op with an equal one that dominates it, and erase unused ops that have no effects.

    Two reads are merged only within a block, and if nothing between them may write. Placeholders and
    elided constants are never merged: they look alike, but stand for different values.
    """
    search = _Search()
    for region in root.regions:
        search.visit_region(region, {})
    # Erased last, as in MLIR: an op whose only user dies here is left for the next run.
    erase_all(search.merged)
    lost_uses = LostUses()
    for op in search.dead:
        warn_if_change_is_erased(op)
        with lost_uses.removing(op):
            op.erase()


class _Search:
    def __init__(self) -> None:
        self.merged: list[Operation] = []
        self.dead: list[Operation] = []
        self._contents: dict[int, tuple[Attributes, Hashable]] = {}

    def visit_region(self, region: Region, known: Known) -> None:
        if not region.blocks:
            return
        if len(region.blocks) > 1 and not _is_ordered(region):
            return
        children = dominator_tree(region) if len(region.blocks) > 1 else {region.entry: []}
        outer = len(known)
        pending = [(region.entry, outer)]
        while pending:
            block, inherited = pending.pop()
            _forget_after(known, inherited)
            self._visit_block(block, known)
            pending += [(child, len(known)) for child in reversed(children[block])]
        _forget_after(known, outer)

    def _visit_block(self, block: Block, known: Known) -> None:
        reads: Known = {}
        last_write: Operation | None = None
        for op in block.ops:
            for region in op.regions:
                self.visit_region(region, known if op.spec.registered and ISOLATED not in op.spec.traits else {})
            if TERMINATOR in op.spec.traits:
                continue
            if is_trivially_dead(op):
                self.dead.append(op)
            elif is_effect_free(op):
                first = self._merge(op, known)
                if ASSUMED_PURE in op.spec.traits:
                    if first is not op and (hidden_change(op) or _may_differ(first, op, last_write)):
                        warn_of_pure_call(op, hidden_effect(op), "it is merged with an earlier call")
                    last_write = op if hidden_change(op) else last_write
            elif only_reads(op):
                first = self._merge(op, reads)
                if first is not op and last_write and _may_differ(first, op, last_write):
                    warn_of_pure_call(last_write, hidden_change(last_write), "reads are merged across it")
            elif may_write(op):
                reads.clear()
                last_write = op

    def _merge(self, op: Operation, known: Known) -> Operation:
        """Return the op that computes these results from now on."""
        if op.regions or op.successors or FEED in op.spec.traits or is_elided(op.attributes.get("value")):
            return op
        operands: list[Value] = sorted(op.operands, key=id) if COMMUTATIVE in op.spec.traits else list(op.operands)
        key = (op.spec, self._content(op.attributes), op.properties, *operands, *op.result_types)
        first = known.setdefault(key, op)
        if first is not op:
            for result, kept in zip(op.results, first.results):
                result.replace_uses(kept)
            if first.location is UNKNOWN_LOC:
                first.set_location(op.location)
            self.merged.append(op)
        return first

    def _content(self, attributes: Attributes) -> Hashable:
        """Many ops share one mapping, so each is hashed once. Holding on to it keeps its `id` from being reused."""
        if id(attributes) not in self._contents:
            self._contents[id(attributes)] = attributes, frozenset(attributes.items())
        return self._contents[id(attributes)][1]


def _may_differ(first: Operation, second: Operation, last_write: Operation | None) -> bool:
    """Whether state may change between two ops, given the last write in the second one's block."""
    return first.block is not second.block or (last_write is not None and first.is_before(last_write))


def _is_ordered(region: Region) -> bool:
    return region.op is None or GRAPH_REGIONS not in region.op.spec.traits


def _forget_after(known: Known, count: int) -> None:
    while len(known) > count:
        known.popitem()
