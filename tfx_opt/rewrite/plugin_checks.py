"""Wraps the rules and folds of plugins, so that a mistake is reported where it is made. Ours run bare."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import nullcontext
from functools import wraps
from typing import Any

from tfx_opt.ir import Attribute, Operation, TensorType, Type, Value
from tfx_opt.ir.types import shapes_are_compatible
from tfx_opt.ir.value import EDITS
from tfx_opt.rewrite.rule_set import blame, name_of_rule
from tfx_opt.rewrite.watching import WRAPPED_PRODUCERS


def checked_rule(rule: Callable[..., Any]) -> Callable[..., Any]:
    author = f"the rule '{name_of_rule(rule)}'"

    @wraps(rule, updated=())
    def run(op: Operation, build: Any) -> Any:
        watcher, edits = WRAPPED_PRODUCERS.get(), EDITS.count
        with watcher.watching(author, op) if watcher else nullcontext():
            outcome = rule(op, build)
        if outcome is None or outcome is False:
            if EDITS.count == edits:
                build.move_to(op)
            return None
        if watcher:
            watcher.matched(author)
        return outcome if outcome is True else checked_values(op, rule, outcome)

    run.__name__ = name_of_rule(rule)
    return run


def checked_values(op: Operation, rule: object, outcome: object) -> list[Value]:
    """The values that a rule gave for the results of `op`."""
    values = _one_each(op, rule, outcome, (Value,), "a value")
    for value in values:
        if value.op is op:
            raise blame(op, rule, "returned the op's own result").hint("after an edit in place, return True")
        if value.block is None:
            raise blame(op, rule, "returned a value that is not in the IR")
    return values


def checked_fold(fold: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(fold, updated=())
    def run(op: Operation, constants: Any) -> Any:
        edits = EDITS.count
        outcome = fold(op, constants)
        if EDITS.count != edits:
            raise blame(op, fold, "changed the IR, which a fold may not")
        if outcome is None:
            return None
        items = _one_each(op, fold, outcome, (Value, Attribute), "a value or an attribute")
        for item, result in zip(items, op.results):
            if isinstance(item, Attribute) and _contradicts(op, getattr(item, "type", None), result.type):
                raise blame(op, fold, f"returned a constant of type '{item.type}' for a '{result.type}'")  # type: ignore[attr-defined]
        return items

    return run


def _one_each(op: Operation, rule: object, outcome: Any, kinds: tuple[type, ...], wanted: str) -> list[Any]:
    is_several = isinstance(outcome, Iterable) and not isinstance(outcome, (*kinds, str))
    items = list(outcome) if is_several and not hasattr(outcome, "where") else [outcome]
    for item in items:
        if not isinstance(item, kinds):
            error = blame(op, rule, f"returned an object of type {type(item).__name__}, not {wanted}")
            raise error.hint("return its .results") if isinstance(item, Operation) else error
    if len(items) != len(op.results):
        raise blame(op, rule, f"returned {len(items)} values for {len(op.results)} results")
    return items


def _contradicts(op: Operation, given: Type | None, declared: Type) -> bool:
    if not isinstance(given, TensorType) or not isinstance(declared, TensorType):
        return False
    is_compatible = given.element is declared.element and shapes_are_compatible(given.shape, declared.shape)
    return not is_compatible and not op.spec.owner.tolerates(given, declared)
