"""Rewrite rules, indexed by the name of their root op."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from tfx_opt.ir import Attribute, DiagnosticError, Operation, Value
from tfx_opt.ir.dialect import require_op_name
from tfx_opt.rewrite.watching import is_ours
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

    def add(self, name: str, item: Rule) -> None:
        """Add a rule for the op `name`."""
        if not is_ours(item):
            from tfx_opt.rewrite.plugin_checks import checked_rule

            item = checked_rule(require_callable(name, item))
        super().add(name, item)


def require_callable(name: object, item: Any) -> Any:
    if not isinstance(name, str) or "." not in name or not callable(item):
        raise TypeError(f"a rule or a fold is a function, for an op with its dialect; got {name!r} and {item!r}")
    from tfx_opt.ir.declarations import check_takes

    require_op_name(name)
    check_takes(item, 2, f"'{name_of_rule(item)}' must take the op, and then a rule's builder or a fold's constants")
    return item


def name_of_rule(rule: object) -> str:
    return getattr(rule, "__name__", type(rule).__name__)


def blame(op: Operation, rule: object, fault: str) -> DiagnosticError:
    """The error for a rule or a fold that broke its contract at `op`."""
    code = getattr(getattr(rule, "__wrapped__", rule), "__code__", None)
    place = f" ({code.co_filename}:{code.co_firstlineno})" if code else ""
    return op.plain_error(f"at this '{op.name}', the rule '{name_of_rule(rule)}'{place} {fault}")
