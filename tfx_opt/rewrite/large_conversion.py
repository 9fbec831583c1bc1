"""A conversion with hundreds of rules, of which a model needs a few."""

from __future__ import annotations

from _thread import RLock
from collections.abc import Callable, Mapping
from functools import cached_property, partial

from tfx_opt.rewrite.conversion import Conversion, ConversionRule, Function
from tfx_opt.rewrite.expressions import OpExpression

_lock = RLock()
"""Another thread would find the rules of an op neither waiting nor declared."""


class LargeConversion(Conversion):
    """A rule is checked and bound when its op is first met, so a test must ask for the rules of all `waiting`."""

    @cached_property
    def waiting(self) -> dict[str, list[Callable[[], object]]]:
        """The declarations that are not made yet, by op or dialect."""
        return {}

    def rename(self, names: Mapping[str, str | OpExpression]) -> None:
        for old, new in names.items():
            self.waiting.setdefault(old, []).append(partial(Conversion.rename, self, {old: new}))

    def op(self, *names: str) -> Callable[[Function], Function]:
        def put_off(function: Function) -> Function:
            for name in names:
                self.waiting.setdefault(name, []).append(partial(self._declare, name, function))
            return function

        return put_off

    def _declare(self, name: str, function: Callable[..., object]) -> None:
        super().op(name)(function)

    def rules_for(self, name: str) -> list[ConversionRule]:
        with _lock:
            for key in (name, name.partition(".")[0]):
                for declare in self.waiting.pop(key, ()):
                    declare()
        return super().rules_for(name)
