"""The layers of a float model, which are its ops that compute floats, and what became of each in a quantized copy."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from tfx_opt.converter.quantization.calibration import is_activation
from tfx_opt.dialects.tf.analysis.layers import has_part, names_in
from tfx_opt.dialects.tf.transforms.ports import unknown_name
from tfx_opt.interpreter.control_flow import handler_of
from tfx_opt.ir import Location, Operation, Value
from tfx_opt.ir.locations import own_node_names
from tfx_opt.ir.spec import CONSTANT, TERMINATOR
from tfx_opt.ir.storage import quantization_of
from tfx_opt.support.walks import reachable


def layers_of(module: Operation) -> list[Operation]:
    """A loop, a branch or a call is none, though what is in it may be. Nor is an op that is quantized already."""
    return [
        op
        for op in module.walk()
        if op.results
        and op.operands
        and (any(map(is_activation, op.results)) or any(map(is_activation, op.operands)))
        and not any(quantization_of(value.type) for value in (*op.operands, *op.results))
        and TERMINATOR not in op.spec.traits
        and handler_of(op) is None
    ]


def nodes_of(layer: Operation) -> list[str]:
    """Those of the source that were fused into it. A file that was converted before has them joined by semicolons."""
    return [node for names in own_node_names(layer.location) for node in names.split(";") if node]


def layer_name(layer: Operation) -> str:
    if nodes := nodes_of(layer):
        return nodes[0]
    return f"line {layer.origin.resolved().line}" if layer.origin else "unnamed"


def layers_named(module: Operation, layers: Sequence[Operation], names: Iterable[str]) -> list[Operation]:
    """A name is a node's, or whole steps of it: `dense` for `model/dense/MatMul`."""
    found: dict[Operation, None] = {}
    for name in names:
        named = [layer for layer in layers if any(has_part(node, name) for node in nodes_of(layer))]
        if not named:
            known = [each for layer in layers for node in nodes_of(layer) for each in names_in(node)]
            raise unknown_name(module, "layer or node that computes in floating point", name, known)
        found |= dict.fromkeys(named)
    return list(found)


def with_followers(kept: Sequence[Operation], movers: Collection[Operation]) -> list[Operation]:
    """The `kept` layers, and the `movers` that their results go through, which would otherwise round for nothing."""
    return list(reachable(kept, lambda layer: [user for user in layer.users if user in movers]))


class Twins:
    """Pairs the ops of a float module with those of its quantized copy, by name, location and order.

    The casts that quantization adds have no twin, nor have constants, nor the ops that it fused.
    """

    def __init__(self, original: Operation, quantized: Operation) -> None:
        others = _by_place(quantized)
        self.ops: dict[Operation, Operation] = {}
        self.values: dict[Value, Value] = {}
        for place, ops in _by_place(original).items():
            if len(ops) == len(others.get(place, ())):
                self.ops.update(zip(ops, others[place]))
        for op, twin in self.ops.items():
            if len(own := _defined_by(op)) == len(theirs := _defined_by(twin)):
                self.values.update(zip(own, theirs))
        self._originals = {twin: value for value, twin in self.values.items()}

    def is_quantized(self, layer: Operation) -> bool:
        """Whether the layer computes on narrower numbers than it did, or has narrower weights."""
        twin = self.ops.get(layer)
        if twin is None:
            return False
        pairs = zip((*layer.operands, *layer.results), (*twin.operands, *twin.results))
        return any(old.type.element is not new.type.element for old, new in pairs) or self.rounds(layer)

    def rounds(self, layer: Operation) -> bool:
        """Whether it adds error of its own. One that only moves quantized numbers about does not."""
        twin = self.ops[layer]
        for old, new in zip(layer.operands, twin.operands):
            source = self._before_casts(new)
            stored = new if source in self._originals else source  # A tensor as it is cast, a constant as it is kept.
            if stored not in self._originals and stored.type.element is not old.type.element:
                return True
        grids = {operand.type.element for operand in twin.operands}
        return any(quantization_of(each.type) and each.type.element not in grids for each in twin.results)

    def only_moves(self, layer: Operation) -> bool:
        return self.is_quantized(layer) and not self.rounds(layer)

    def _before_casts(self, value: Value) -> Value:
        while value not in self._originals and value.op is not None and len(value.op.operands) == 1:
            value = value.op.operands[0]
        return value


def _by_place(module: Operation) -> dict[tuple[str, Location], list[Operation]]:
    places = defaultdict(list)
    for op in module.walk():
        if CONSTANT not in op.spec.traits and (op.operands or op.regions):
            places[op.name, op.location.resolved()].append(op)
    return places


def _defined_by(op: Operation) -> list[Value]:
    return [*op.results, *[each for region in op.regions for block in region.blocks for each in block.arguments]]
