"""Making the islands and functions that take the place of v1 control flow."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from tfx_opt.analysis.effects import may_have_side_effects
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.markers import device_and_markers
from tfx_opt.dialects.tf.ops.tf_executor import CONTROL, Graph, Island
from tfx_opt.ir import (
    Attribute,
    AttributeLike,
    Block,
    Builder,
    DiagnosticError,
    Location,
    Operation,
    Region,
    SymbolRefAttr,
    SymbolTable,
    Type,
    Value,
)

_OF_ONE_NODE = ("_class", "_output_shapes", "_handle_dtypes", "_handle_shapes")


def refusal(node: Operation, reason: str) -> DiagnosticError:
    return node.error(f"cannot be functionalized: {reason}")


def add_island(
    build: Builder,
    name: str,
    operands: Iterable[Value] = (),
    result_types: Sequence[Type] = (),
    attributes: Mapping[str, AttributeLike] = {},
    controls: Iterable[Value] = (),
) -> Island:
    op = Operation.create(name, operands, result_types, attributes, location=build.location)
    return build.insert(Island.build([op], op.results, dict.fromkeys(controls), build.location))


def placement(node: Operation) -> dict[str, Attribute]:
    """The device and the cluster marks of a node, for the op that replaces it."""
    return {key: value for key, value in device_and_markers(node).items() if key not in _OF_ONE_NODE}


def has_effects(node: Operation) -> bool:
    return isinstance(node, Island) and any(map(may_have_side_effects, node.body.without_terminator()))


class GraphFunction:
    """A function that is being filled with islands. `scope` maps the old graph's values to its own."""

    def __init__(self, inputs: Sequence[Value], location: Location) -> None:
        self.entry = Block([value.type for value in inputs], location)
        self.scope: dict[Value, Value] = dict(zip(inputs, self.entry.arguments))
        self.build = Builder(Block(), location=location)

    @property
    def is_stateless(self) -> bool:
        return not any(map(has_effects, self.build.block))

    def finish(self, symbol: str, results: Sequence[Value]) -> Func:
        """Return `results`, once every island has run."""
        location, nodes = self.build.location, self.build.block.ops
        fetch = self.build.op("tf_executor.fetch", results)
        fetch.add_operands([node.results[-1] for node in nodes if not node.is_used])
        outside = Builder(self.entry, location=location)
        graph = outside.insert(Graph.around(self.build.block, location))
        outside.op("func.return", graph.results)
        return Func.build(
            symbol, self.entry.argument_types, graph.result_types, body=Region(self.entry), location=location
        )


class Library:
    """Adds the new functions to a module, under the names that TensorFlow gives them."""

    def __init__(self, table: SymbolTable) -> None:
        self._table = table
        self._counts: Counter[str] = Counter()

    def add(self, role: str, function: GraphFunction, results: Sequence[Value]) -> SymbolRefAttr:
        self._counts[role] += 1
        return SymbolRefAttr(
            self._table.insert(function.finish(f"_functionalize_{role}_{self._counts[role]}", results))
        )


def data_only(values: Iterable[Value]) -> list[Value]:
    return [value for value in values if value.type is not CONTROL]
