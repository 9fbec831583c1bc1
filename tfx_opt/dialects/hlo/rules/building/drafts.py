"""Builds ops into the draft of the rule that is running, so that a rule need not pass it around."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

from tfx_opt.dialects.hlo.rules.building.origins import Origins
from tfx_opt.ir import Builder, Operation, Region, SymbolTables, Type, Value
from tfx_opt.rewrite.drafting import Draft, Target
from tfx_opt.rewrite.expressions import OpExpression


@dataclass
class Run:
    """One application of the rules to a module."""

    imitates: bool = False
    """Whether to give what TensorFlow's patterns do: their forms, with ops of `shape` and `tensor`, and their gaps."""
    origins: Origins = field(default_factory=Origins)
    symbols: SymbolTables = field(default_factory=SymbolTables)


RUN: ContextVar[Run] = ContextVar("the run of the rules")
DRAFT: ContextVar[Draft] = ContextVar("the draft that takes new ops")


@contextmanager
def setting(variable: ContextVar[Any], value: object) -> Iterator[None]:
    token = variable.set(value)
    try:
        yield
    finally:
        variable.reset(token)


@contextmanager
def drafting(op: Operation) -> Iterator[None]:
    """For building outside a conversion. The new ops go in front of `op`, unless an exception is raised."""
    draft = Draft(op, {}, op.location, Target())
    try:
        with setting(DRAFT, draft):
            yield
    except Exception:
        draft.discard()
        raise
    draft.commit(Builder.before(op))


def imitating() -> bool:
    return RUN.get().imitates


class Eager:
    """A dialect's ops, as functions that give their result: `hlo.add(x, y)`, or `hlo.reshape(x, type=...)`.

    Operands are positional, with a list for a run of them. Attributes and `regions` are keywords.
    """

    def __init__(self, dialect: str) -> None:
        self._dialect = dialect

    def results(self, name: str, /, *operands: Any, types: Sequence[Type] | None = None, **named: Any) -> list[Value]:
        """Build an op that has any number of results: `values, indices = chlo.results("top_k", x, k=3)`."""
        expression = OpExpression(f"{self._dialect}.{name}", operands, named)
        return list(DRAFT.get().results(expression if types is None else expression.typed(*types)))

    def __getitem__(self, name: str) -> Callable[..., Value]:
        def build(*operands: Any, type: Type | None = None, **named: Any) -> Value:
            return self.results(name, *operands, types=[type] if type else None, **named)[0]

        return build

    def __getattr__(self, name: str) -> Callable[..., Value]:
        if name.startswith("__"):
            raise AttributeError(name)
        return self[name.removesuffix("_")]


hlo, chlo, tf = Eager("stablehlo"), Eager("chlo"), Eager("tf")


def body(
    types: Sequence[Type], compute: Callable[..., Value | Sequence[Value]], end: str = "stablehlo.return"
) -> Region:
    """A region that takes arguments of these types, and returns what `compute` builds from them."""
    region, draft = DRAFT.get().region(types)
    with setting(DRAFT, draft):
        results = compute(*region.entry.arguments)
    draft.results(OpExpression(end, [results] if isinstance(results, Value) else list(results), {}).typed())
    return region
