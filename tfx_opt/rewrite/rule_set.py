"""Rewrite rules, indexed by the name of their root op."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from typing import Any, Generic, TypeVar

from tfx_opt.ir import Attribute, Value
from tfx_opt.rewrite.worklist import Rewriter

Rule = Callable[[Any, Rewriter], Value | Sequence[Value] | bool | None]
"""Given its root op, returns the values that replace it, True if it edited the IR itself, or else None or False.

A rule that does not apply must leave the IR as it found it.
"""

Constants = Sequence[Attribute | None]
"""The value of each operand of an op, where it is known."""

Folded = Sequence[Value | Attribute]
"""For each result of an op, an existing value or a constant."""

Function = TypeVar("Function", bound=Callable[..., object])


class Registry(Generic[Function]):
    """Functions by op name. An instance is a decorator: `@rules("tf.Add", "tf.AddV2")`.

    `families` maps a module to the names of the ops that it has functions for. It is imported when one is asked for.
    """

    def __init__(self, families: Mapping[str, str] | None = None) -> None:
        self._unloaded = {name: module for module, names in (families or {}).items() for name in names.split()}
        self.functions: dict[str, list[Function]] = {}

    def __call__(self, *names: str) -> Callable[[Function], Function]:
        def register(function: Function) -> Function:
            for name in names:
                self.functions.setdefault(name, []).append(function)
            return function

        return register

    def of(self, name: str) -> Sequence[Function]:
        """The functions for an op, in the order in which they were defined, which is the order to try them in."""
        if name in self._unloaded:
            import_module(self._unloaded[name])
            self._unloaded.pop(name, None)
        return self.functions.get(name, ())


class RuleSet(Registry[Rule]):
    """The rules of one pass."""
