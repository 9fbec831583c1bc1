"""Makes the driver's rules say why they do not apply, for `--explain-pattern`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any

from tfx_opt.ir import Operation
from tfx_opt.rewrite.expressions import Decline
from tfx_opt.rewrite.patterns import Pattern
from tfx_opt.rewrite.rule_set import Rule
from tfx_opt.rewrite.watching import Explanations
from tfx_opt.rewrite.worklist import Rewriter


class Explainer:
    def __init__(self, explanations: Explanations, rules_for: Callable[[str], Sequence[Rule]]) -> None:
        self._explanations = explanations
        self._rules_for = rules_for

    def rules_for(self, name: str) -> Sequence[Rule]:
        rules = self._rules_for(name)
        if not any(rule.__name__ in self._explanations.names for rule in rules):
            return rules
        return [self._explained(rule, rules[index + 1 :]) for index, rule in enumerate(rules)]

    def skip(self, op: Operation, reason: str) -> None:
        self._say(self._rules_for(op.name), op, reason)

    def _say(self, rules: Sequence[Rule], op: Operation, reason: str | None) -> None:
        for rule in rules:
            if rule.__name__ in self._explanations.names:
                self._explanations.say(rule.__name__, op, reason)

    def _explained(self, rule: Rule, later: Sequence[Rule]) -> Rule:
        bare = getattr(rule, "__wrapped__", rule)

        @wraps(bare, updated=())
        def run(op: Operation, build: Rewriter) -> Any:
            reason = "it declined; only a @pattern can say why"
            try:
                outcome = bare.apply(op, build) if isinstance(bare, Pattern) else rule(op, build)
            except Decline as decline:
                outcome, reason = None, str(decline)
            if outcome is None or outcome is False:
                self._say([rule], op, reason)
            else:
                self._say([rule], op, None)
                self._say(later, op, f"'{rule.__name__}' came first")
            return outcome

        return run
