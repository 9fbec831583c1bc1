"""The rewrite driver, set up with the folds."""

from __future__ import annotations

from tfx_opt.ir import Operation
from tfx_opt.rewrite.driver import Driver, Strategy
from tfx_opt.rewrite.folding import fold_op
from tfx_opt.rewrite.rule_set import RuleSet

BOTTOM_UP = Strategy()


def apply_rules(root: Operation, rules: RuleSet, strategy: Strategy = BOTTOM_UP) -> bool:
    """Erase, fold and rewrite what is inside `root`. Return whether that reached a fixed point."""
    return Driver(rules.of, fold_op, strategy).run(root)
