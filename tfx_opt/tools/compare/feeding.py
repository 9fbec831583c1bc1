"""The same inputs for two functions, under the names that each has for them."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tfx_opt.interpreter.conversion import Given, with_tuples
from tfx_opt.interpreter.input_names import stray_arrays
from tfx_opt.interpreter.inputs import Input, Inputs
from tfx_opt.interpreter.seeding import Recipe, make_up, make_up_inputs
from tfx_opt.ir import DYNAMIC, TensorType
from tfx_opt.ir.types import shapes_are_compatible
from tfx_opt.tools.compare.pairing import Port, pair_ports

_NUMBERED = re.compile(r"in\d+")


class Feeds(NamedTuple):
    first: dict[str, Given]
    second: dict[str, Given]
    pairs: list[tuple[Input | None, Input | None]]
    """The inputs that have a value on either side."""


def feeds_for(first: Inputs, second: Inputs, signature: str, given: Mapping[str, Given] | None, seed: int) -> Feeds:
    """An array may be given under either side's name. With none given, they are made up."""
    ours, theirs = _fed_by_callers(first), _fed_by_callers(second)
    partners = pair_ports(list(map(_port, ours)), list(map(_port, theirs)), signature)
    pairs: list[tuple[Input | None, Input | None]] = [
        (input, theirs[partners[index]] if index in partners else None) for index, input in enumerate(ours)
    ]
    taken = set(partners.values())
    pairs += [(None, input) for index, input in enumerate(theirs) if index not in taken]
    if given is None:
        recipe = Recipe(seed, integers=min(first.safe_indices, second.safe_indices, key=len), words=first.likely_words)
        made = make_up_inputs(first, recipe)
        values = [_made_up(one, other, made, recipe) for one, other in pairs]
    else:
        both = [_merged(one, other) for one, other in pairs]
        given = with_tuples(given, both)
        values = [None if (name := input.name_in(given)) is None else given[name] for input in both]
    fed = [(one, other, value) for (one, other), value in zip(pairs, values) if value is not None]
    return Feeds(
        {one.name: value for one, _, value in fed if one},
        {other.name: value for _, other, value in fed if other},
        [(one, other) for one, other, _ in fed],
    )


def require_known(given: Mapping[str, Given], functions: Sequence[Inputs]) -> None:
    """An array may be meant for any of the functions, so they are asked together."""
    inputs = [input for each in functions for input in each]
    results = [name for each in functions for name in each.result_names]
    used = {name for input in inputs for name in input.names if name in given}
    # Of two inputs that stand for each other, only one needs an array by its own name.
    asked = [input for input in inputs if not used or input.name_in(given) or input.is_optional]
    if warning := stray_arrays(with_tuples(given, inputs), asked, functions[0].function, results):
        functions[0].function.advise(warning)


def _fed_by_callers(inputs: Inputs) -> list[Input]:
    """What a model stores is a part of it, and so of what is compared."""
    own = {input.name: input for input in inputs if not input.is_token and (input.stored is None or input.is_optional)}
    return list(own.values())


def _port(input: Input) -> Port:
    names = [name for name in input.names if not _NUMBERED.fullmatch(name)]
    return Port(input.label, names, input.type, has_position=input.is_required)


def _merged(one: Input | None, other: Input | None) -> Input:
    """An input that answers to the names of both, and has the sizes that either fixes. `in0` is the first model's."""
    if one is None or other is None:
        only = one or other
        assert only is not None
        return only if one else only._replace(names=tuple(_port(only).names) or only.names)
    type = one.type or other.type
    if isinstance(type, TensorType) and isinstance(other.type, TensorType) and other.type.shape is not None:
        if type.shape is None:
            type = type.with_shape(other.type.shape)
        elif shapes_are_compatible(type.shape, other.type.shape):
            type = type.with_shape(tuple([b if a == DYNAMIC else a for a, b in zip(type.shape, other.type.shape)]))
    return one._replace(names=(*one.names, *_port(other).names), type=type)


def _made_up(one: Input | None, other: Input | None, made: Mapping[str, Given], recipe: Recipe) -> Given | None:
    """An optional input keeps its default, and a variable what its initializer gives it."""
    if one and other and (one.is_required or other.is_required):
        return make_up(_merged(one, other), recipe)
    if one is None and other is not None:
        return None
    return made.get(one.name) if one else None
