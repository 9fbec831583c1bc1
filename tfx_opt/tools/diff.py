"""Compares two modules as graphs: value names, locations and the order of independent nodes do not count."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple, TypedDict

from tfx_opt.analysis.nodes import Place, as_node, control_inputs, data_inputs, nodes_in, payload, place_of
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.tf.analysis.side_effects import SideEffects
from tfx_opt.dialects.tf.ops.tf_executor import Graph
from tfx_opt.ir import Attribute, Block, ElementsAttr, Operation, Value
from tfx_opt.ir.spelling import Speller

Edge = tuple[Hashable, Operation]
"""The role that another node plays for a node, and that other node."""
Colours = dict[Operation, int]

_ROUNDS = 8
_MOST_SPELLED = 16
"""Of a tensor's elements."""


class Difference(TypedDict):
    """`kind` is "removed", "added" or "changed"."""

    kind: str
    before: Place | None
    after: Place | None
    details: list[str]


class Change(NamedTuple):
    """A difference, with the nodes themselves."""

    before: Operation | None
    after: Operation | None
    details: Sequence[str] = ()

    @property
    def kind(self) -> str:
        return "added" if self.before is None else "removed" if self.after is None else "changed"


class _Structure:
    """A module's nodes, each with a label for what it is and edges to all that it depends on."""

    def __init__(self, module: Module) -> None:
        self.module = module
        self.nodes = [module, *nodes_in(module)]
        self._effects = SideEffects(module)
        regions = [region for op in module.walk() for region in op.regions]
        self._places = {
            block: (region.op.regions.index(region), number)
            for region in regions
            if region.op is not None
            for number, block in enumerate(region.blocks)
        }
        self.labels = {node: self._label(node) for node in self.nodes}
        self.inputs = {node: self._edges(node) for node in self.nodes}
        self.users: dict[Operation, list[Edge]] = {node: [] for node in self.nodes}
        for node, edges in self.inputs.items():
            for role, source in edges:
                self.users[source].append((role, node))

    def _label(self, node: Operation) -> Hashable:
        op = payload(node)
        blocks = [tuple(block.argument_types) for region in op.regions for block in region.blocks]
        attributes = frozenset(op.attributes.items()), frozenset(node.attributes.items()), op.properties
        return op.name, attributes, tuple(node.result_types), tuple(blocks), tuple(map(self._places.get, op.successors))

    def _edges(self, node: Operation) -> list[Edge]:
        parent = node.parent
        if parent is None or node.block is None:
            return []
        edges: list[Edge] = [(("position", self._places[node.block]), as_node(parent))]
        edges += [self._edge(f"operand {index}", value) for index, value in enumerate(data_inputs(node))]
        edges += [self._edge("control inputs", value) for value in dict.fromkeys(control_inputs(node))]
        if not isinstance(parent, Graph | Module):
            edges += [(("order of effects",), earlier) for earlier in self._effects.predecessors(node)]
        return edges

    def _edge(self, role: str, value: Value) -> Edge:
        if value.op is not None:
            return (role, value.index), as_node(value.op)
        assert isinstance(value.block, Block) and value.block.parent is not None
        return (role, value.index, self._places[value.block]), as_node(value.block.parent)


def diff(before: Module, after: Module) -> list[Difference]:
    """Empty if the modules are the same graph."""
    changes = compare(before, after)
    if before.metadata.get("dialect_resources") != after.metadata.get("dialect_resources"):
        changes.append(Change(before, after, ["the contents of resources"]))
    return [
        {
            "kind": change.kind,
            "before": None if change.before is None else place_of(change.before),
            "after": None if change.after is None else place_of(change.after),
            "details": list(change.details),
        }
        for change in changes
    ]


def compare(before: Module, after: Module) -> list[Change]:
    """Nodes are told apart by colour refinement, which cannot separate a few very symmetric graphs."""
    old, new = _Structure(before), _Structure(after)
    palette: dict[Hashable, int] = {}
    plain = {node: palette.setdefault(side.labels[node], len(palette)) for side in (old, new) for node in side.nodes}

    def spread(colours: Colours, forwards: bool) -> Colours:
        """Give each node a colour that also stands for everything upstream, or downstream, of it."""
        colours = dict(colours)
        for side in (old, new):
            for node in side.nodes if forwards else reversed(side.nodes):
                edges = Counter(
                    (role, colours[other]) for role, other in (side.inputs if forwards else side.users)[node]
                )
                colours[node] = palette.setdefault((colours[node], forwards, frozenset(edges.items())), len(palette))
        return colours

    upstream = exact = spread(plain, forwards=True)
    for _ in range(_ROUNDS):
        count, exact = len(set(exact.values())), spread(spread(exact, forwards=False), forwards=True)
        if len(set(exact.values())) == count:
            break
    if Counter(exact[node] for node in old.nodes) == Counter(exact[node] for node in new.nodes):
        return []
    return _align(old, new, [upstream, spread(plain, forwards=False)], plain)


def _align(old: _Structure, new: _Structure, deep: list[Colours], plain: Colours) -> list[Change]:
    """Pair nodes by ever weaker likeness, so that one change does not show in all that follows from it."""
    partner: dict[Operation, Operation] = {}

    def pair_by(key: Callable[[Operation], Hashable], *, guess: bool = False) -> None:
        """Pair the nodes that share a key, in order. If the two sides have unequal numbers, that is a guess."""
        groups: dict[Hashable, tuple[list[Operation], list[Operation]]] = {}
        for number, side in enumerate((old, new)):
            for node in side.nodes:
                if node not in partner:
                    groups.setdefault(key(node), ([], []))[number].append(node)
        for ours, theirs in groups.values():
            if guess or len(ours) == len(theirs):
                partner.update([*zip(ours, theirs), *zip(theirs, ours)])

    def wiring(node: Operation, *, to_users: bool = False) -> frozenset[Edge]:
        """A node's edges, with those of the new module led to their partners in the old."""
        if node in old.inputs:
            return frozenset((old.users if to_users else old.inputs)[node])
        edges = (new.users if to_users else new.inputs)[node]
        return frozenset((role, partner.get(other, other)) for role, other in edges)

    def name(node: Operation) -> str | None:
        return place_of(node)["name"]

    pair_by(lambda node: (payload(node).name, name(node)) if name(node) else node)
    for colours in deep:
        pair_by(colours.__getitem__)
    pair_by(lambda node: (plain[node], wiring(node, to_users=True)))
    pair_by(lambda node: (plain[node], wiring(node)))
    pair_by(lambda node: (payload(node).name, name(node), wiring(node)))
    pair_by(lambda node: (plain[node], wiring(node)), guess=True)
    pair_by(plain.__getitem__, guess=True)
    pair_by(lambda node: (payload(node).name, name(node)), guess=True)
    found = [Change(node, None) for node in old.nodes if node not in partner]
    for node in new.nodes:
        if node not in partner:
            found.append(Change(None, node))
        elif plain[node] != plain[partner[node]] or wiring(node) != wiring(partner[node]):
            details = _changes(partner[node], node, wiring(node) ^ wiring(partner[node]))
            found.append(Change(partner[node], node, details))
    return found


def _changes(before: Operation, after: Operation, rewired: Iterable[Edge]) -> list[str]:
    show = Speller(elide_above=_MOST_SPELLED)

    def spell(node: Operation, name: str) -> str:
        attribute = payload(node).attributes.get(name)
        return "nothing" if attribute is None else show(attribute)[:200]

    def change(name: str) -> str:
        figures = _how_far(old.get(name), new.get(name))
        return f"{name}: {figures}" if figures else f"{name}: {spell(before, name)} -> {spell(after, name)}"

    old, new = payload(before).attributes, payload(after).attributes
    names = [name for name in sorted({*old, *new}) if old.get(name) is not new.get(name)]
    details = [change(name) for name in names]
    if before.result_types != after.result_types:
        details.append(f"results: ({show.join(before.result_types)}) -> ({show.join(after.result_types)})")
    details += sorted({f"different {role[0]}" for role, _ in rewired if isinstance(role, tuple)})
    return details or ["different properties or blocks"]


def _how_far(before: Attribute | None, after: Attribute | None) -> str | None:
    """For two tensors of one shape that are too large to show."""
    if not (isinstance(before, ElementsAttr) and isinstance(after, ElementsAttr)):
        return None
    if before.type.shape != after.type.shape or before.size <= _MOST_SPELLED:
        return None
    from tfx_opt.interpreter.conversion import meant
    from tfx_opt.numerics.constants import to_array
    from tfx_opt.numerics.errors import KernelError
    from tfx_opt.tools.distance import describe_distance, distance

    try:
        found = distance(meant(to_array(before), before.type), meant(to_array(after), after.type))
    except KernelError:  # One was elided.
        return None
    types = str(before.type) if before.type is after.type else f"{before.type} -> {after.type}"
    return f"{types}, " + (describe_distance(found) if found["unequal"] else "equal numbers in other bits")
