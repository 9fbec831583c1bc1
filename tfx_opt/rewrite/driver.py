"""Erases dead ops, folds, and applies rules, until nothing changes.

The order in which ops are visited decides which of two rules wins and where constants end up, so it is
that of MLIR's greedy driver. Only ops with very many operands or results wait longer for a second visit.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from tfx_opt.analysis.callee_effects import warn_if_change_is_erased
from tfx_opt.analysis.constants import constant_of
from tfx_opt.analysis.effects import is_dead_if_unused
from tfx_opt.ir import Operation, Region, Value
from tfx_opt.ir.spec import COMMUTATIVE, CONSTANT
from tfx_opt.ir.value import EDITS
from tfx_opt.rewrite.constant_pool import ConstantPool, materialize
from tfx_opt.rewrite.pins import is_pinned, pinning_attribute
from tfx_opt.rewrite.rule_set import Constants, Folded, Rule, blame
from tfx_opt.rewrite.watching import EXPLANATIONS
from tfx_opt.rewrite.worklist import Rewriter, Worklist, can_replace

NO_LIMIT = -1
_REWRITES_PER_OP = 1000
"""No sound set of rules comes near this. It turns two rules that undo each other into an error, not a hang."""


class Strategy(NamedTuple):
    """How the driver goes about it. The defaults are those of MLIR's `applyPatternsGreedily`."""

    top_down: bool = False
    max_iterations: int = 10
    max_rewrites: int = NO_LIMIT
    """In one iteration."""
    simplify_regions: bool = True
    merge_blocks: bool = True
    merge_constants: bool = True


class Driver:
    """`rules_for` gives the rules for an op's name. `fold` is `rules.folding.fold_op`, or None not to fold."""

    def __init__(
        self,
        rules_for: Callable[[str], Sequence[Rule]],
        fold: Callable[[Operation, Constants], Folded | None] | None,
        strategy: Strategy,
    ) -> None:
        self._rules_for = rules_for
        self._explainer = None
        if explanations := EXPLANATIONS.get():
            from tfx_opt.rewrite.explaining import Explainer

            self._explainer = Explainer(explanations, rules_for)
            self._rules_for = self._explainer.rules_for
        self._fold = fold
        self._strategy = strategy
        self._rules: dict[str, Sequence[Rule]] = {}
        self._pins = frozenset(pinning_attribute.names())
        self._pinned: set[Operation] = set()
        self._branching: list[Region] = []
        self._vetoes: set[Callable[[Operation], bool]] = set()

    def run(self, root: Operation) -> bool:
        """Rewrite what is inside `root`, and return whether that reached a fixed point."""
        converged = [self._converge(region) for region in root.regions if region.blocks]
        return all(converged)

    def _converge(self, region: Region) -> bool:
        iteration = 0
        while iteration != self._strategy.max_iterations:
            iteration += 1
            rewriter = Rewriter(Worklist(region), region.entry)
            self._branching = []
            self._seed(region, rewriter, ConstantPool())
            changed = self._drain(rewriter)
            if self._strategy.simplify_regions and self._branching:
                from tfx_opt.rewrite.blocks import simplify_blocks

                for branching in self._branching:
                    changed |= simplify_blocks(branching, merge=self._strategy.merge_blocks)
            if not changed:
                return True
        return False

    def _seed(self, region: Region, rewriter: Rewriter, pool: ConstantPool) -> None:
        """Queue every op, merging and hoisting constants on the way."""
        add, top_down, merge_constants = rewriter.worklist.add, self._strategy.top_down, self._strategy.merge_constants
        if len(region.blocks) > 1:
            self._branching.append(region)
        for block in region.blocks:
            for op in block.ops:
                if not self._pins.isdisjoint(op.attributes) and is_pinned(op, at=op):
                    self._pinned.add(op)
                if op.regions:
                    if top_down:
                        add(op)
                    for inner in op.regions:
                        self._seed(inner, rewriter, pool)
                elif merge_constants and CONSTANT in op.spec.traits and (known := pool.add(op)) is not op:
                    rewriter.replace(op, known.results)
                    continue
                elif veto := op.spec.owner.rewrite_veto(op):
                    self._vetoes.add(veto)
                add(op)

    def _drain(self, rewriter: Rewriter) -> bool:
        changed, rewrites, limit = False, 0, self._strategy.max_rewrites
        runaway = _REWRITES_PER_OP * (len(rewriter.worklist) + 10)
        for op in rewriter.worklist.drain(oldest_first=self._strategy.top_down):
            if rewrites == limit:
                break
            for result in op.results:
                if result.is_used:
                    break
            else:
                if is_dead_if_unused(op):
                    warn_if_change_is_erased(op)
                    rewriter.erase(op)
                    changed = True
                    continue
            if self._pinned and self._is_near_pinned_op(op):
                self._explain_skip(op, "a rewrite would lose an attribute of it or a neighbour, such as a gradient")
                continue
            if self._vetoes and any(veto(op) for veto in self._vetoes):
                self._explain_skip(op, "another op makes it unsafe to rewrite")
                continue
            if op.results and CONSTANT not in op.spec.traits and self._try_fold(op, rewriter):
                changed = True
                continue
            rules = self._rules.get(op.name)
            if rules is None:
                rules = self._rules[op.name] = self._rules_for(op.name)
            if rules and (rule := _try_rules(op, rules, rewriter)):
                changed = True
                rewrites += 1
                if rewrites > runaway:
                    raise op.error(f"is rewritten without end, last by the rule '{rule.__name__}'")
        return changed

    def _explain_skip(self, op: Operation, reason: str) -> None:
        if self._explainer:
            self._explainer.skip(op, reason)

    def _is_near_pinned_op(self, op: Operation) -> bool:
        """A rule may absorb a producer or a user of its op."""
        return not self._pinned.isdisjoint([op, *op.users, *[value.op for value in op.operands]])

    def _try_fold(self, op: Operation, rewriter: Rewriter) -> bool:
        if self._fold is None:
            return False
        constants = list(map(constant_of, op.operands))
        folded = self._fold(op, constants)
        if folded is not None and _replace_with_folded(op, folded, rewriter):
            return True
        if COMMUTATIVE in op.spec.traits and any(constants[:-1]):
            ordered = sorted(op.operands, key=lambda operand: constant_of(operand) is not None)
            if ordered != op.operands:
                op.set_operands(ordered)
                rewriter.changed(op)
                return True
        return False


def _replace_with_folded(op: Operation, folded: Folded, rewriter: Rewriter) -> bool:
    dialect, pairs = op.spec.owner, list(zip(folded, op.results, strict=True))
    for item, result in pairs:
        if isinstance(item, Value):
            if item is result or not can_replace(result, item.type):
                return False
        elif not dialect.constant_op(item, result.type):
            if dialect.constant is None:
                op.advise(f"'{op.name}' folds to a constant, but its Dialect names no `constant` op to hold one")
            return False
    rewriter.move_to(op)
    values = [item if isinstance(item, Value) else materialize(rewriter, dialect, item, x.type) for item, x in pairs]
    rewriter.replace(op, filter(None, values))
    return True


def _try_rules(op: Operation, rules: Sequence[Rule], rewriter: Rewriter) -> Rule | None:
    """Apply the first rule that matches, and return it."""
    rewriter.move_to(op)
    edits = EDITS.count
    for rule in rules:
        outcome = rule(op, rewriter)
        if outcome is None or outcome is False:
            if EDITS.count != edits:
                raise blame(op, rule, "changed the IR and then declined").hint("decide first, and build after")
            continue
        if outcome is not True:
            rewriter.replace(op, [outcome] if isinstance(outcome, Value) else outcome)
        return rule
    return None
