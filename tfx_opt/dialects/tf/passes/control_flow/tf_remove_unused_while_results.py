from __future__ import annotations

from tfx_opt.analysis.callee_effects import warn_if_change_is_erased
from tfx_opt.analysis.effects import may_have_side_effects
from tfx_opt.dialects.func import Func
from tfx_opt.ir import Operation
from tfx_opt.pipeline import function_pass
from tfx_opt.rewrite.greedy import apply_rules
from tfx_opt.rewrite.registry import canonical
from tfx_opt.rewrite.rule_set import RuleSet

_LOOP = "tf.WhileRegion"


@function_pass("tf-remove-unused-while-results")
def remove_unused_results(function: Func) -> None:
    """Remove the values that a `tf.WhileRegion` carries for nobody, with the stateless op that updates each.

    Like `canonicalize`, it also folds constants and erases dead ops.
    """
    rules = RuleSet()
    loops = list(function.walk(_LOOP, post_order=True))
    for rule in canonical.of(_LOOP) if loops else ():
        rules.add(_LOOP, rule)
    for loop in loops:
        for result in loop.results:
            if not result.is_used:
                _erase_update(loop, result.index)
    apply_rules(function, rules)


def _erase_update(loop: Operation, index: int) -> None:
    """Pass the value through unchanged if nothing else sees it. The canonical form of the loop then drops it."""
    condition, body = [region.entry for region in loop.regions]
    argument, updated = body.arguments[index], body.terminator.operands[index]
    update = updated.op
    if update is None or may_have_side_effects(update) or condition.arguments[index].is_used:
        return
    if sum([result.use_count for result in update.results]) == 1 and set(argument.users) <= {update}:
        body.terminator.set_operand(index, argument)
        warn_if_change_is_erased(update)
        update.erase()
