"""Which signature, input and output of one model stands for which of the other."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from tfx_opt.dialects.func import Func
from tfx_opt.interpreter.entries import entries_of, find_entry, main_entry
from tfx_opt.interpreter.errors import InputError
from tfx_opt.interpreter.inputs import Inputs
from tfx_opt.interpreter.program import Program
from tfx_opt.ir import Type
from tfx_opt.ir.storage import array_type
from tfx_opt.ir.types import shapes_are_compatible


class Port(NamedTuple):
    """An input or an output."""

    key: str
    names: Collection[str]
    """Its other names, such as its node's."""
    type: Type | None
    has_position: bool = True


class SignaturePair(NamedTuple):
    name: str
    first: Func
    second: Func
    merged: Func | None = None
    """The one of the two that may hold other signatures as well."""


def pair_signatures(first: Program, second: Program, chosen: Sequence[str] = ()) -> list[SignaturePair]:
    """By name. A model that is one graph stands for each signature whose outputs it has, or else for the main one."""
    ours, theirs = entries_of(first), entries_of(second)
    if chosen:
        return [_chosen_pair(name, first, second) for name in dict.fromkeys(chosen)]
    shared: dict[tuple[Func, Func], str] = {}
    for name in ours:
        if name in theirs:
            shared.setdefault((ours[name], theirs[name]), name)
    pairs = [SignaturePair(name, *functions) for functions, name in shared.items()]
    if not pairs and len(ours) > 1 == len(theirs):
        (graph,) = theirs.values()
        pairs = [SignaturePair(name, ours[name], graph, graph) for name in _signatures_in(graph, second, first)]
    elif not pairs and len(theirs) > 1 == len(ours):
        (graph,) = ours.values()
        pairs = [SignaturePair(name, graph, theirs[name], graph) for name in _signatures_in(graph, first, second)]
    if pairs:
        return pairs
    one, other = main_entry(first), main_entry(second)
    if one is None or other is None:
        found = f"the first has {', '.join(ours) or 'none'}, and the second {', '.join(theirs) or 'none'}"
        raise InputError(first.module, f"the models share no signature: {found}").hint("choose one with --entry")
    return [SignaturePair(next((name for name in ours if ours[name] is one), one.symbol), one, other)]


def _chosen_pair(name: str, first: Program, second: Program) -> SignaturePair:
    """One of the models must have it. The other may instead have just one function to offer."""
    name, programs = name.removeprefix("@"), (first, second)
    offered = [entries_of(program) for program in programs]
    is_known = any(name in own for own in offered)
    one, other = [
        find_entry(program, None if is_known and name not in own and len(own) == 1 else name)
        for program, own in zip(programs, offered)
    ]
    stand_ins = [function for function, own in zip((one, other), offered) if name not in own]
    return SignaturePair(name, one, other, stand_ins[0] if len(stand_ins) == 1 else None)


def _signatures_in(graph: Func, its_program: Program, model: Program) -> list[str]:
    fetched = {_plain(name) for name in Inputs(graph, its_program).result_names}
    keys = {name: Inputs(function, model).result_names for name, function in entries_of(model).items()}
    prefixed = [name for name, own in keys.items() if own and all(_plain(f"{name}/{key}") in fetched for key in own)]
    plain = [name for name, own in keys.items() if own and all(_plain(key) in fetched for key in own)]
    # Signatures that share a key cannot all be what the graph's one output of that name is.
    claimed = [key for name in plain for key in keys[name]]
    is_clear = len(set(claimed)) == len(claimed)
    return [name for name in keys if name in prefixed or (is_clear and name in plain)]


def pair_ports(first: Sequence[Port], second: Sequence[Port], signature: str) -> dict[int, int]:
    """By key, then by any name, and then by position if equally many are left, each with the next that fits."""
    partners: dict[int, int] = {}

    def pair_by(names: Callable[[Port], Collection[str]]) -> None:
        taken = set(partners.values())
        free = {name: at for at, port in reversed(list(enumerate(second))) if at not in taken for name in names(port)}
        for index, port in enumerate(first):
            found = [free[name] for name in names(port) if name in free and free[name] not in taken]
            if index not in partners and found:
                partners[index] = found[0]
                taken.add(found[0])

    pair_by(lambda port: [port.key])
    pair_by(lambda port: [_plain(port.key).removeprefix(_plain(f"{signature}/"))])
    pair_by(lambda port: [_plain(name) for name in (port.key, *port.names)])
    taken = set(partners.values())
    ours = [index for index, port in enumerate(first) if port.has_position and index not in partners]
    theirs = [index for index, port in enumerate(second) if port.has_position and index not in taken]
    if len(ours) == len(theirs):
        for index in ours:
            partners[index] = next((at for at in theirs if _fits(first[index].type, second[at].type)), theirs[0])
            theirs.remove(partners[index])
    return dict(sorted(partners.items()))


def _plain(name: str) -> str:
    """A format may respell the punctuation in a key to make a node's name of it."""
    return "".join([each if each.isalnum() else "_" for each in name.removesuffix(":0")])


def _fits(first: Type | None, second: Type | None) -> bool:
    one, other = first and array_type(first), second and array_type(second)
    return not (one and other) or (one.element is other.element and shapes_are_compatible(one.shape, other.shape))
