"""The decorators `@canonical` and `@fold`. Plugins use them as the built-in families do."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from tfx_opt.ir import Attribute, Value
from tfx_opt.rewrite.rule_set import Constants, Folded, RuleSet, require_callable
from tfx_opt.rewrite.watching import is_ours
from tfx_opt.support.registry import Registry

Fold = Callable[[Any, Constants], Value | Attribute | Folded | None]
"""Given an op and its constant operands, returns what its results are, or None. It never changes the IR."""


class _Folds(Registry[Fold]):
    def add(self, name: str, item: Fold) -> None:
        if not is_ours(item):
            from tfx_opt.rewrite.plugin_checks import checked_fold

            item = checked_fold(require_callable(name, item))
        super().add(name, item)


canonical = RuleSet("canonical")
"""The rules of `canonicalize`."""

fold = _Folds("fold")
"""The folds, which every pass that uses the driver applies, as do `sccp` and shape inference."""

evaluator = Registry[Callable[[Any, Constants], Folded | None]]("evaluator")
"""By dialect: folds the ops that have only constant operands, where the dialect has limits of its own for that."""
