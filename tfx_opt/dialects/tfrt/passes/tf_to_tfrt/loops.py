"""The functions through which a `tfrt.while` runs a loop's condition and its body."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tfrt import CHAIN, RETURN
from tfx_opt.dialects.tfrt.fallback.ops import TENSOR
from tfx_opt.ir import I1, Builder, Location, SymbolRefAttr, Type, Value
from tfx_opt.support.naming import UniqueNames


def with_chain(count: int) -> list[Type]:
    """The types of what a lowered function takes or gives."""
    return [CHAIN, *[TENSOR] * count]


def build_predicate(build: Builder, condition: Value) -> Value:
    return build("tfrt_fallback_async.predicate", condition, type=I1)


def build_call(build: Builder, callee: str, arguments: Sequence[Value], types: Sequence[Type]) -> Sequence[Value]:
    return build.op("tfrt.call", arguments, types, {"callee": SymbolRefAttr(callee)}).results


class LoopFunctions:
    """Loops share them. Each is put just after the function that first needs it."""

    def __init__(self, names: UniqueNames) -> None:
        self._names = names
        self._predicates: dict[str, str] = {}
        self._bodies: dict[tuple[str, str, int], str] = {}

    def predicate(self, user: Func, condition: str, count: int, location: Location) -> str:
        """It gives the condition of `count` variables as an `i1`."""
        if condition not in self._predicates:
            function = self._add(user, f"{condition}/tfrt_predicate", count, [CHAIN, I1], location)
            build = Builder(function.body, location=location)
            chain, verdict = build_call(build, condition, function.arguments, with_chain(1))
            build.op(RETURN, [chain, build_predicate(build, verdict)])
            self._predicates[condition] = function.symbol
        return self._predicates[condition]

    def body(self, user: Func, body: str, predicate: str, count: int, parallel: int, location: Location) -> str:
        """It runs one iteration, and then the predicate."""
        key = body, predicate, parallel
        if key not in self._bodies:
            types = with_chain(count)
            function = self._add(user, f"{body}/tfrt_body_{parallel}", count, [*types, I1], location)
            build = Builder(function.body, location=location)
            variables = build_call(build, body, function.arguments, types)
            chain, verdict = build_call(build, predicate, variables, [CHAIN, I1])
            build.op(RETURN, [chain, *variables[1:], verdict])
            self._bodies[key] = function.symbol
        return self._bodies[key]

    def _add(self, user: Func, name: str, count: int, results: Sequence[Type], location: Location) -> Func:
        function = Func.build(
            self._names.claim(name, "_"), with_chain(count), results, private=False, location=location
        )
        return Builder.after(user).insert(function)
