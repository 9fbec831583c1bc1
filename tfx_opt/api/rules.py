"""The public function that applies rules."""

from __future__ import annotations

from tfx_opt.api.checked import checked
from tfx_opt.ir import Operation
from tfx_opt.rewrite import greedy
from tfx_opt.rewrite.rule_set import RuleSet

apply_rules = checked(greedy.apply_rules, root=Operation, rules=RuleSet)
