"""The types that a format does not write, because they follow from something that it does."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from tfx_opt.ir import Type
from tfx_opt.ir.spec import OpSpec


class Derivation(NamedTuple):
    """`compute` takes, for each of `sources`, a port's type, a variadic port's list of them, or an attribute."""

    sources: Sequence[str]
    compute: Callable[..., Type | Sequence[Type]]


NO_TYPES = Derivation((), tuple)


def derivation(spec: OpSpec, port: str, rule: Any) -> Derivation:
    """From an entry of `types` in `Dialect.syntax`."""
    ports = [each.name for each in (*spec.operands, *spec.results)]
    if isinstance(rule, Type):
        made = Derivation((), lambda: rule)
    elif isinstance(rule, str):
        made = Derivation([rule], (lambda types: types) if rule in ports else (lambda constant: constant.type))
    elif callable(rule):
        made = Derivation(list(inspect.signature(rule).parameters), rule)
    else:
        raise ValueError(f"the type of '{port}' must be given as a type, a name or a function, not {rule!r}")
    if port not in ports:
        raise ValueError(f"'{port}' in types is no operand or result")
    for source in made.sources:
        if source not in ports and source not in spec.attributes:
            raise ValueError(f"the type of '{port}' is to follow from '{source}', which the op does not have")
    return made
