"""A function whose attributes say what it computes, and the means to give it a new body."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from tfx_opt.dialects.func import Func
from tfx_opt.ir import UNIT, Attribute, Block, Builder, DenseElementsAttr, Region, TensorType, Type, Value
from tfx_opt.ir.types import NoneType

Options = Mapping[str, Attribute]

Body = Callable[[Builder, Sequence[Value]], Sequence[Value]]
"""Builds the results from the arguments."""


class Unfit(Exception):
    """The function cannot be fused. The reason, if there is one, becomes a warning."""


class Fusion(NamedTuple):
    plan: Callable[[Func, Options], Body]
    """Raises `Unfit`, and changes nothing."""
    hazard: str = ""
    new_name: str = ""
    """What the function then says that it implements."""


def require(condition: object, reason: str = "") -> None:
    if not condition:
        raise Unfit(reason)


def require_counts(function: Func, name: str, *, arguments: int, results: int) -> None:
    given, returned = len(function.type.inputs), len(function.type.results)
    require(given == arguments, f"Invalid number of arguments to {name}: it takes {arguments}, not {given}")
    require(returned == results, f"Invalid number of results from {name}: it gives {results}, not {returned}")


def replace_body(function: Func, body: Body) -> None:
    block = Block(function.type.inputs, function.location)
    build = Builder(block, location=function.location)
    build.op("func.return", body(build, block.arguments))
    for old in reversed(function.regions[0].blocks):
        for op in reversed(old.ops):
            op.erase()
    function.set_regions([Region(block)])


def constant(build: Builder, numbers: Sequence[float], element: Type, shape: Sequence[int] | None = None) -> Value:
    """An `arith.constant`: a vector, or with a `shape` a splat."""
    type = TensorType((len(numbers),) if shape is None else tuple(shape), element)
    return build("arith.constant", type=type, value=DenseElementsAttr.of(type, numbers if type.size else []))


def absent(build: Builder) -> Value:
    return build("tfl.no_value", type=NoneType(), value=UNIT)
