"""How ops are shown to people. Traits and interfaces say most of it, and a dialect may declare the rest."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from fnmatch import fnmatchcase
from typing import Literal, NamedTuple

from tfx_opt.dialects.func import Func
from tfx_opt.ir import Operation
from tfx_opt.ir.interfaces import ControlFlow, Jump
from tfx_opt.ir.spec import COMMUTATIVE, CONSTANT, FEED, SAME_TYPE, STATEFUL, TERMINATOR, OpSpec
from tfx_opt.support.registry import Registry

Kind = Literal[
    "boundary", "constant", "layer", "activation", "normalization", "reduction", "arithmetic", "layout",
    "quantizing", "control", "state", "other",
]  # fmt: skip


class Appearance(NamedTuple):
    kinds: Mapping[Kind, str] = {}
    """Ops without their dialect's prefix, with spaces between and `*` for any text. The first that matches counts."""
    notes: Mapping[str, str] = {}
    """The attributes that say as much as an op's name does, each with a short title. "NONE" is not worth saying."""
    back_edge: str | None = None
    """The op that ends an iteration. Its first operand comes from the op that begins the next."""
    device: str | None = None
    """The attribute that says where an op runs."""
    boundary_names: Callable[[Func], tuple[list[str], list[str]]] | None = None
    """What this dialect's attributes call each argument and each result of a function. No name is an empty one."""
    carried_module: Callable[[Operation], Operation | None] | None = None
    """The module that an op holds in an attribute, which is shown inside it."""


APPEARANCES = Registry[Appearance]("appearance")
"""By dialect."""

_PLAIN = Appearance()


def appearance_of(dialect: str) -> Appearance:
    return APPEARANCES.get(dialect) or _PLAIN


def kind_of(spec: OpSpec) -> Kind:
    if CONSTANT in spec.traits:
        return "constant"
    if any(isinstance(interface, ControlFlow | Jump) for interface in spec.interfaces):
        return "control"
    if FEED in spec.traits or TERMINATOR in spec.traits:
        return "boundary"
    name = spec.name.partition(".")[2]
    for kind, patterns in appearance_of(spec.dialect).kinds.items():
        if any(fnmatchcase(name, pattern) for pattern in patterns.split()):
            return kind
    if STATEFUL in spec.traits or spec.effects or any(port.effects for port in (*spec.operands, *spec.results)):
        return "state"
    return "arithmetic" if spec.traits & {COMMUTATIVE, SAME_TYPE} else "other"


def boundary_names(op: Operation) -> tuple[list[str], list[str]]:
    """The names of a function's arguments and results, from the first dialect whose attributes on it give any."""
    if isinstance(op, Func):
        attributes = [name for each in (op.attributes, *op.argument_attrs(), *op.result_attrs()) for name in each]
        for dialect in dict.fromkeys(name.partition(".")[0] for name in attributes):
            if names := appearance_of(dialect).boundary_names:
                return names(op)
    return [], []
