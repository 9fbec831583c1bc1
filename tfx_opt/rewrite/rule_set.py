"""Rewrite rules, indexed by the name of their root op."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from tfx_opt.ir import Attribute, Value
from tfx_opt.rewrite.worklist import Rewriter
from tfx_opt.support.registry import Registry

Rule = Callable[[Any, Rewriter], Value | Sequence[Value] | bool | None]
"""Given its root op, returns the values that replace it, True if it edited the IR itself, or else None or False.

A rule that does not apply must leave the IR as it found it.
"""

Constants = Sequence[Attribute | None]
"""The value of each operand of an op, where it is known."""

Folded = Sequence[Value | Attribute]
"""For each result of an op, an existing value or a constant."""


class RuleSet(Registry[Rule]):
    """The rules of one pass, by the name of their root op. They are tried in the order in which they were defined."""
