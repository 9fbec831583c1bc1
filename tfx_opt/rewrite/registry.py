"""The decorators `@canonical` and `@fold`. Plugins use them as the built-in families do."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from tfx_opt.ir import Attribute, Value
from tfx_opt.rewrite.rule_set import Constants, Folded, RuleSet
from tfx_opt.support.registry import Registry

Fold = Callable[[Any, Constants], Value | Attribute | Folded | None]
"""Given an op and its constant operands, returns what its results are, or None. It never changes the IR."""

canonical = RuleSet("canonical")
"""The rules of `canonicalize`."""

fold = Registry[Fold]("fold")
"""The folds, which every pass that uses the driver applies, as do `sccp` and shape inference."""
